// Programs that are started with their standard streams closed.

#include "test_server.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>

static void expect_no_socket_or_file(const child *process, int fd) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", process->pid, fd);
    struct stat held, null;
    require(stat(path, &held) == 0 && stat("/dev/null", &null) == 0, "descriptor %d is free to be taken", fd);
    require(held.st_dev == null.st_dev && held.st_ino == null.st_ino, "descriptor %d is in use", fd);
}

static void the_server_keeps_their_descriptors_and_stops_cleanly(void **state) {
    (void)state;
    child server;
    child_start(&server, ARGS("/bin/sh", "-c", "exec \"$0\" --listen 127.0.0.1:0 <&- 2>&-", DETENTD_PATH),
                NULL);
    assert_contains(child_read_line(&server), "listening on");
    expect_no_socket_or_file(&server, 0);
    expect_no_socket_or_file(&server, 2);
    child_signal(&server, SIGTERM);
    outcome result = child_finish(&server);
    outcome_expect(&result, 0);
    outcome_free(&result);
}

static void the_command_line_prints_nothing_into_its_connection(void **state) {
    test_server *test = *state;
    child watcher;
    child_start(&watcher, ARGS("/bin/sh", "-c", "exec \"$0\" \"$@\" <&- 2>&-", DETENT_PATH),
                ARGS("--server", test->server.address, "watch", "yard", "--json"));
    child_read_line(&watcher);
    expect_no_socket_or_file(&watcher, 0);
    expect_no_socket_or_file(&watcher, 2);
    child_signal(&watcher, SIGKILL);
    outcome result = child_finish(&watcher);
    outcome_free(&result);

    result = child_run(ARGS("/bin/sh", "-c", "exec \"$0\" \"$@\" >&-", DETENT_PATH),
                       ARGS("--server", test->server.address, "worlds"));
    assert_int_not_equal(result.status, 0);
    assert_contains(result.err, "cannot write the output");
    outcome_free(&result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_server_keeps_their_descriptors_and_stops_cleanly),
        SERVER_TEST(the_command_line_prints_nothing_into_its_connection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
