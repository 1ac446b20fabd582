#include "server_process.h"

#include "alloc.h"
#include "check.h"

#include <signal.h>
#include <stdio.h>

void server_process_start_command(server_process *server, const char *const command[],
                                  const char *const more[]) {
    child_start(&server->process, command, more);
    const char *line = child_read_line(&server->process);
    require(sscanf(line, "listening on %63s", server->address) == 1, "the server said: %s", line);
    const char *colon = strrchr(server->address, ':');
    require(colon, "no port in: %s", line);
    server->port = (uint16_t)strtoul(colon + 1, NULL, 10);
}

void server_process_start_under(server_process *server, const char *const command[],
                                const char *const arguments[]) {
    const char *const *parts[] = {
        command, ARGS("--listen", "127.0.0.1:0", "--max-load", "1000", "--idle-timeout", "3600")};
    ARRAY(const char *) words = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        for (const char *const *word = parts[i]; *word; word++)
            *ARRAY_PUSH(&words) = *word;
    }
    *ARRAY_PUSH(&words) = NULL;
    server_process_start_command(server, words.items, arguments);
    free(words.items);
}

void server_process_start(server_process *server, const char *const arguments[]) {
    server_process_start_under(server, ARGS(DETENTD_PATH), arguments);
}

void server_process_start_with_defaults(server_process *server, const char *const arguments[]) {
    server_process_start_command(server, ARGS(DETENTD_PATH, "--listen", "127.0.0.1:0"), arguments);
}

void server_process_start_with_descriptors(server_process *server, const char *limit,
                                           const char *const arguments[]) {
    server_process_start_command(
        server,
        ARGS("/bin/sh", "-c", "ulimit -n $0 && exec \"$@\"", limit, DETENTD_PATH, "--listen", "127.0.0.1:0"),
        arguments);
}

void server_process_replay(server_process *server, const char *recording) {
    server_process_start_command(server, ARGS(DETENTD_PATH, "replay", recording, "--listen", "127.0.0.1:0"),
                                 NULL);
}

void server_process_stop(server_process *server) {
    child_signal(&server->process, SIGTERM);
    outcome result = child_finish(&server->process);
    outcome_expect(&result, 0);
    outcome_free(&result);
}
