// Sockets never take the descriptors that files need, nor silent ones the room of those that speak.

#include "durable_server.h"
#include "scrape.h"

#include <stdio.h>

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

static bool admits_player(test_server *test, int number) {
    char subject[16];
    snprintf(subject, sizeof subject, "p%d", number);
    wire *client = test_server_open(test, 0);
    wire_send(client, "'hello': {'protocolVersion': 1, 'token': '%s'}",
              token_for("player", subject, "yard").text);
    return wire_next(client)->kind_case == PB_SERVER_MESSAGE_KIND_REPLY;
}

static void nor_when_players_have_filled_the_server(void **state) {
    durable_server *test = *state;
    test->base.secret = scratch_create("secret", SERVER_SECRET);
    server_process_start_with_descriptors(&test->base.server, "256",
                                          ARGS("--data-dir", durable_server_path(test, ""), "--secret-file",
                                               test->base.secret.path, "--workers", "2", "--idle-timeout",
                                               "3600"));
    test->base.stopped = false;
    int players = 0;
    while (admits_player(&test->base, players))
        players++;
    assert_in_range(players, 256 / 2, 256);
    for (int i = 0; i < 300; i++)
        test_server_open(&test->base, 0);

    assert_contains(scrape_fetch(&test->base, "GET /healthz HTTP/1.1\r\n"), "200 OK");
    test->base.backend = test_server_connect(&test->base);
    test_server_create(&test->base, "yard");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DURABLE_TEST(silent_sockets_stop_no_checkpoint_recording_probe_or_backend),
        DURABLE_TEST(nor_when_players_have_filled_the_server),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
