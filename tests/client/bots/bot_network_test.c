// How bots reach a server: with tokens, over WebSocket and TLS, through a bad network, and again and again.

#include "alloc.h"
#include "auth_server.h"
#include "certificates.h"
#include "cli.h"
#include "mock_server.h"

#include <signal.h>
#include <stdio.h>

typedef struct {
    char text[128];
} url;

static url url_of(const char *scheme, const server_process *server, const char *path) {
    url made;
    snprintf(made.text, sizeof made.text, "%s://localhost:%u%s", scheme, server->port, path);
    return made;
}

static auth_server *start(void **state, const char *const options[]) {
    auth_server *test = *state = alloc(sizeof *test);
    auth_server_start(test, options);
    reply_to(test->backend, detent_resume(test->backend, &(detent_route){.world = "yard"}));
    return test;
}

static json_t *finish_with_report(child *bots, int status) {
    outcome result = child_finish(bots);
    outcome_expect(&result, status);
    json_t *report = parse_json(result.out);
    outcome_free(&result);
    return report;
}

// Runs bots for twice as long each time, until an input has had its effect.
static json_t *play(const char *address, const char *const options[]) {
    for (int tenths = 5;; tenths *= 2) {
        require(tenths < PATIENCE_MS / 100, "the bots get too few snapshots");
        char text[16];
        snprintf(text, sizeof text, "%de-1", tenths);
        child bots;
        child_start(
            &bots,
            ARGS(DETENT_PATH, "--server", address, "bots", "--json", "--players", "2", "--seconds", text),
            options);
        json_t *report = finish_with_report(&bots, 0);
        if (number_at(report, "snapshots") >= 12)
            return report;
        json_decref(report);
    }
}

static void with_the_secret_a_bot_sees_only_what_a_player_does(void **state) {
    const auth_server *test = start(state, NULL);
#define BALL_AT(x) "\"position\": {\"x\": " #x "}, \"shapes\": [{\"circle\": {\"radius\": 0.5}}]}"
    scratch scene = scratch_create("hidden.json",
                                   "{\"bodies\": [{\"seat\": true, " BALL_AT(0) ", {\"seat\": true, " BALL_AT(
                                       2) ", {\"visibility\": \"nobody\", " BALL_AT(4) "]}");
    json_t *players =
        play(test->server.address, ARGS("--scene", scene.path, "--secret-file", test->secret.path));
    assert_near(number_at(players, "bodiesSeen"), 2, 0);
    json_decref(players);
    scratch_remove(&scene);
}

static void each_bot_has_its_own_sub_and_the_wrong_secret_is_named(void **state) {
    const auth_server *test = start(state, ARGS("--max-connections-per-sub", "1"));
    EXPECT(0, "\"clients\": 5, \"errors\": 0", "bots", "--secret-file", test->secret.path, "--players", "3",
           "--spectators", "2", "--seconds", "0.01", "--json");
    scratch wrong = scratch_create("wrong", "a secret that the server has never heard of");
    EXPECT(1, "check that --secret-file and --audience are the server's", "bots", "--secret-file",
           wrong.path);
    scratch_remove(&wrong);
    EXPECT(2, "--secret-file: ", "bots", "--secret-file", wrong.path);
}

static void the_limit_by_address_holds_for_players_and_the_report_says_so(void **state) {
    const auth_server *test = start(state, ARGS("--max-connections-per-address", "2"));
    child bots;
    cli_start(
        &bots, test->server.address,
        ARGS("bots", "--secret-file", test->secret.path, "--players", "5", "--seconds", "0.01", "--json"));
    json_t *report = finish_with_report(&bots, 1);
    assert_near(number_at(report, "refusedByAddress"), 3, 0);
    assert_near(number_at(report, "setupErrorsByKind.limitExceeded"), 3, 0);
    assert_contains(string_at(report, "notes.0"),
                    "refused 3 of the bots because too many players came from one address");
    json_decref(report);
    EXPECT(0, "\"clients\": 5", "bots", "--token", test->backend_token.text, "--players", "5", "--seconds",
           "0.01", "--json");
}

static void churn_brings_new_players_who_are_still_timed(void **state) {
    const auth_server *test = start(state, ARGS("--max-seat-changes", "1"));
    EXPECT(0, "created", "--token", test->backend_token.text, "create", "arena", "arena");
    reply_to(test->backend, detent_subscribe(test->backend, "arena",
                                             &(detent_subscription){.topics = DETENT_TOPIC_PLAYERS}));
    child bots;
    cli_start(&bots, url_of("ws", &test->server, "").text,
              ARGS("bots", "--secret-file", test->secret.path, "--world", "arena", "--players", "4",
                   "--behaviour", "chase", "--churn", "5", "--seconds", "3600", "--json"));
    for (int i = 0; i < 6; i++) // so two have come back
        assert_int_equal(next_of_kind(test->backend, DETENT_MESSAGE_PLAYER_LEFT)->leave_reason,
                         DETENT_LEAVE_LEFT);
    child_signal(&bots, SIGINT);
    json_t *report = finish_with_report(&bots, 0);
    assert_in_range(number_at(report, "reconnects"), 2, 5 * number_at(report, "seconds") + 1);
    assert_near(number_at(report, "clients"), 4, 0);
    assert_true(number_at(report, "latencyMs.max") > 0);
    json_decref(report);
}

static void a_bad_network_delays_the_bots_and_they_still_give_up_their_seats(void **state) {
    const auth_server *test = start(state, NULL);
    reply_to(test->backend,
             detent_subscribe(test->backend, "yard", &(detent_subscription){.topics = DETENT_TOPIC_PLAYERS}));
    json_t *report = play(test->server.address, ARGS("--secret-file", test->secret.path, "--world", "yard",
                                                     "--delay", "120", "--jitter", "10"));
    assert_true(number_at(report, "latencyMs.p50") >= 110);
    assert_true(number_at(report, "effectMs.p50") >= number_at(report, "latencyMs.p50"));
    for (int i = 0; i < 2; i++)
        assert_int_equal(next_of_kind(test->backend, DETENT_MESSAGE_PLAYER_LEFT)->leave_reason,
                         DETENT_LEAVE_LEFT);
    json_decref(report);
}

static void a_websocket_carries_any_verb_and_its_refusals_are_explained(void **state) {
    const auth_server *test = start(state, NULL);
    const char *key = test->backend_token.text;
    cli_expect(url_of("ws", &test->server, "/ws").text, ARGS("--token", key, "worlds"), 0, "yard");
    cli_expect(url_of("ws", &test->server, "").text, ARGS("worlds"), 1, "give a token");
    cli_expect(url_of("ws", &test->server, "/other").text, ARGS("worlds"), 1,
               "refused the WebSocket with 404 Not Found");
    cli_expect("ws://", ARGS("worlds"), 2, "must be HOST:PORT");
}

static void bots_play_over_tls_and_wss_through_a_bad_network(void **state) {
    (void)state;
    certificates files = certificates_create("DNS:localhost", 1);
    server_process server;
    server_process_start(&server, ARGS("--tls-cert", files.certificate.path, "--tls-key", files.key.path));
    const char *const schemes[] = {"tls", "wss"};
    for (size_t i = 0; i < COUNT_OF(schemes); i++) {
        json_t *report = play(url_of(schemes[i], &server, "").text,
                              ARGS("--tls-ca", files.authority.path, "--plain", "--delay", "10"));
        assert_near(number_at(report, "bodiesSeen"), 104, 0);
        json_decref(report);
    }
    cli_expect(url_of("wss", &server, "").text, ARGS("worlds"), 1, "is not trusted");
    cli_expect(url_of("ws", &server, "").text, ARGS("worlds"), 1, "use https:// or wss://");
    server_process_stop(&server);
    certificates_remove(&files);
}

static void what_is_no_websocket_server_is_named(void **state) {
    (void)state;
    const struct {
        const char *answer, *complaint;
    } cases[] = {{"SSH-2.0\r\n", "did not answer in HTTP"},
                 {"HTTP/1.1 101 OK\r\nSec-WebSocket-Accept: AAAA\r\n\r\n", "the wrong Sec-WebSocket-Accept"},
                 {"HTTP/1.1 502 \033[31m\r\n\r\n", "with 502 ?[31m"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mock_server mock = mock_server_reserve();
        mock_server_listen(&mock);
        url address;
        snprintf(address.text, sizeof address.text, "ws://%s", mock.address);
        child client;
        cli_start(&client, address.text, ARGS("worlds"));
        mock_server_accept(&mock);
        mock_server_send_bytes(&mock, cases[i].answer, strlen(cases[i].answer));
        cli_finish(&client, 1, cases[i].complaint);
        mock_server_close(&mock);
    }
}

#define AUTH_TEST(name) cmocka_unit_test_teardown(name, auth_server_teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        AUTH_TEST(with_the_secret_a_bot_sees_only_what_a_player_does),
        AUTH_TEST(each_bot_has_its_own_sub_and_the_wrong_secret_is_named),
        AUTH_TEST(the_limit_by_address_holds_for_players_and_the_report_says_so),
        AUTH_TEST(churn_brings_new_players_who_are_still_timed),
        AUTH_TEST(a_bad_network_delays_the_bots_and_they_still_give_up_their_seats),
        AUTH_TEST(a_websocket_carries_any_verb_and_its_refusals_are_explained),
        cmocka_unit_test(bots_play_over_tls_and_wss_through_a_bad_network),
        cmocka_unit_test(what_is_no_websocket_server_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
