// Sockets never take the descriptors that files need, nor silent ones the room of those that speak.

#include "durable_server.h"
#include "scrape.h"

static void silent_sockets_stop_no_checkpoint_recording_probe_or_backend(void **state) {
    durable_server *test = *state;
    server_process_start_with_descriptors(&test->base.server, "256",
                                          ARGS("--data-dir", durable_server_path(test, ""), "--record",
                                               "--workers", "2", "--handshake-timeout", "3600",
                                               "--idle-timeout", "3600"));
    test->base.stopped = false;
    wire *oldest = test_server_open(&test->base, 0);
    for (int i = 1; i < 300; i++)
        test_server_open(&test->base, 0);
    assert_contains(wire_expect(oldest, "'goodbye': {'code': 'limitExceeded'}")->goodbye->message,
                    "the limit on descriptors");

    assert_contains(scrape_fetch(&test->base, "GET /healthz HTTP/1.1\r\n"), "200 OK");
    test->base.backend = test_server_connect(&test->base);
    test_server_create(&test->base, "yard"); // which is answered once it is on the disk
    wire_ask(test->base.backend, "'world': 'yard', 'step': {}");
    durable_server_await_metric(test, "detent_recording_bytes", 1);

    const char *metrics = scrape_metrics(&test->base);
    assert_near(scrape_value(metrics, "detent_storage_errors_total{kind=\"checkpoint\"}"), 0, 0);
    assert_near(scrape_value(metrics, "detent_storage_errors_total{kind=\"recording\"}"), 0, 0);
    assert_true(scrape_value(metrics, "detent_limit_hits_total{limit=\"sockets\"}") >= 300 - 256);
    assert_true(scrape_value(metrics, "process_open_fds") <= 256 - 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DURABLE_TEST(silent_sockets_stop_no_checkpoint_recording_probe_or_backend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
