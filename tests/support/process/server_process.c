#include "server_process.h"

#include "check.h"

#include <signal.h>
#include <stdio.h>

static void await_listening(server_process *server) {
    const char *line = child_read_line(&server->process);
    require(sscanf(line, "listening on %63s", server->address) == 1, "the server said: %s", line);
    const char *colon = strrchr(server->address, ':');
    require(colon, "no port in: %s", line);
    server->port = (uint16_t)strtoul(colon + 1, NULL, 10);
}

void server_process_start(server_process *server, const char *const arguments[]) {
    child_start(&server->process,
                ARGS(DETENTD_PATH, "--listen", "127.0.0.1:0", "--max-load", "1000", "--idle-timeout", "3600"),
                arguments);
    await_listening(server);
}

void server_process_start_with_defaults(server_process *server, const char *const arguments[]) {
    child_start(&server->process, ARGS(DETENTD_PATH, "--listen", "127.0.0.1:0"), arguments);
    await_listening(server);
}

void server_process_start_with_descriptors(server_process *server, const char *limit,
                                           const char *const arguments[]) {
    child_start(
        &server->process,
        ARGS("/bin/sh", "-c", "ulimit -n $0 && exec \"$@\"", limit, DETENTD_PATH, "--listen", "127.0.0.1:0"),
        arguments);
    await_listening(server);
}

void server_process_replay(server_process *server, const char *recording) {
    child_start(&server->process, ARGS(DETENTD_PATH, "replay", recording, "--listen", "127.0.0.1:0"), NULL);
    await_listening(server);
}

void server_process_stop(server_process *server) {
    child_signal(&server->process, SIGTERM);
    outcome result = child_finish(&server->process);
    outcome_expect(&result, 0);
    outcome_free(&result);
}
