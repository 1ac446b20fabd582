// /healthz follows the workers. One thread of the server is frozen as a debugger would, and the rest run on.

#include "freeze.h"
#include "scrape.h"

#include <signal.h>
#include <time.h>

// The other worker's world paces the requests.
static void await_health(test_server *test, wire *clock, const char *status) {
    const int snapshots = 10;
    bool reached = false;
    for (time_t began = time(NULL); !reached;) {
        require(time(NULL) - began < PATIENCE_MS / 1000, "/healthz never said %s", status);
        reached = strstr(scrape_fetch(test, "GET /healthz HTTP/1.1\r\n"), status);
        for (int i = 0; i < snapshots; i++)
            wire_await(clock, "'snapshot': {}");
    }
}

static void it_fails_while_one_worker_is_stopped_and_then_recovers(void **state) {
    test_server *test = *state;
    assert_int_equal(test_server_create(test, "clock"), 1);
    wire *clock = test_server_join(test, "clock", "");
    wire_ask(clock, "'resume': {}");
    wire_ask(test->backend, "'world': 'yard', 'step': {}");
    assert_contains(scrape_fetch(test, "GET /healthz HTTP/1.1\r\n"), "200 OK");

    pid_t thread = freeze_thread(&test->server.process, "worker-0");
    await_health(test, clock, "503 Service Unavailable");
    const char *metrics = scrape_metrics(test);
    child_await_error(&test->server.process, "error: worker 0 has not ticked for 5 s");
    freeze_end(thread);
    assert_near(scrape_value(metrics, "detent_worker_stalled{worker=\"0\"}"), 1, 0);
    assert_near(scrape_value(metrics, "detent_worker_stalled{worker=\"1\"}"), 0, 0);

    await_health(test, clock, "200 OK");
    child_await_error(&test->server.process, "info: worker 0 is ticking again");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST_WITH(it_fails_while_one_worker_is_stopped_and_then_recovers, "--workers", "2",
                         "--idle-timeout", "300"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
