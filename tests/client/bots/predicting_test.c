// `detent bots --predict`. How good its figures are is for the benchmark to say.

#include "cli.h"
#include "message.h"
#include "mock_server.h"
#include "relay.h"
#include "test_client.h"

#include <signal.h>
#include <stdio.h>

// Runs bots for twice as long each time, until ten predictions have been checked for each.
static json_t *measure(const char *address, const char *const options[]) {
    for (int seconds = 1;; seconds *= 2) {
        require(seconds < PATIENCE_MS / 1000, "the bots check too few predictions");
        char text[16];
        snprintf(text, sizeof text, "%d", seconds);
        outcome result = child_run(
            ARGS(DETENT_PATH, "--server", address, "bots", "--predict", "--json", "--seconds", text),
            options);
        outcome_expect(&result, 0);
        json_t *report = parse_json(result.out);
        outcome_free(&result);
        if (number_at(report, "predictionErrorSamples") >= 10 * number_at(report, "clients"))
            return report;
        json_decref(report);
    }
}

static void expect_figures(json_t *report) {
    assert_true(number_at(report, "predictionErrorMedian") <= number_at(report, "predictionErrorP95"));
    assert_near(number_at(report, "lateInputShare"), 0.5, 0.5);
    json_decref(report);
}

static void each_behaviour_predicts_through_a_relay(void **state) {
    test_client *test = *state;
    fault why;
    relay *network = relay_start(&(relay_options){test->server.address, .conditions.delay = 0.05}, &why);
    require(network, "%s", why.message);
    const char *address = relay_address(network);
    expect_figures(measure(address, ARGS("--scene", "shooter", "--players", "6", "--spectators", "1",
                                         "--behaviour", "wander,chase,shoot,idle,slow,churn")));
    expect_figures(measure(address, ARGS("--scene", "platformer", "--players", "2", "--behaviour", "walk")));
    expect_figures(measure(address, ARGS("--scene", "track", "--players", "2", "--behaviour", "drive")));
    relay_stop(network);
}

static void a_body_that_nothing_moves_is_predicted_exactly(void **state) {
    test_client *test = *state;
    reply_to(test->client, detent_resume(test->client, NULL));
    json_t *report =
        measure(test->server.address, ARGS("--world", "yard", "--players", "1", "--behaviour", "idle"));
    assert_near(number_at(report, "predictionErrorP95"), 0, 0);
    assert_near(number_at(report, "lateInputShare"), 0, 0);
    json_decref(report);
}

// Each is pushed by others, whose inputs it cannot know.
static void players_in_a_crowd_have_errors(void **state) {
    test_client *test = *state;
    json_t *report =
        measure(test->server.address, ARGS("--scene", "arena", "--behaviour", "chase", "--warmup", "1"));
    assert_true(number_at(report, "predictionErrorP95") > 0);
    expect_figures(report);
}

static void await_ticks(const test_client *test, uint64_t ticks) {
    uint64_t now = reply_to(test->client, detent_ping(test->client, NULL))->tick;
    assert_non_null(detent_wait_tick(test->client, now + ticks, PATIENCE_MS));
}

static void inputs_that_a_stall_holds_up_count_as_late(void **state) {
    test_client *test = *state;
    fault why;
    relay *network = relay_start(&(relay_options){.server = test->server.address}, &why);
    require(network, "%s", why.message);
    reply_to(test->client, detent_resume(test->client, NULL));
    child bots;
    cli_start(&bots, relay_address(network),
              ARGS("bots", "--world", "yard", "--players", "1", "--predict", "--seconds", "600", "--json"));
    while (test_client_body(test, RED)->velocity.x == 0)
        test_client_await_snapshot(test);
    await_ticks(test, 30);
    relay_stall(network, RELAY_TO_SERVER, 0.5);
    await_ticks(test, 90);
    child_signal(&bots, SIGINT);
    outcome result = child_finish(&bots);
    outcome_expect(&result, 0);
    json_t *report = parse_json(result.out);
    assert_true(number_at(report, "lateInputShare") > 0);
    json_decref(report);
    outcome_free(&result);
    relay_stop(network);
}

static void only_bots_that_predict_report_on_it(void **state) {
    test_client *test = *state;
    EXPECT(0, "prediction error in m, p95", "bots", "--players", "1", "--seconds", "0.01", "--predict");
    json_t *report = JSON_OF("bots", "--players", "1", "--seconds", "0.01");
    assert_null(json_object_get(report, "predictionErrorP95"));
    json_decref(report);
    EXPECT(2, "a spectator cannot predict", "bots", "--players", "0", "--spectators", "1", "--predict");
}

static void an_older_server_is_named_as_the_cause(void **state) {
    (void)state;
    mock_server mock = mock_server_reserve();
    mock_server_listen(&mock);
    child bots;
    cli_start(&bots, mock.address, ARGS("bots", "--predict"));
    mock_server_accept(&mock);
    pb_reply *reply = PB_NEW(reply, .result_case = PB_REPLY_RESULT_WELCOME, .welcome = PB_NEW(welcome));
    mock_server_send(&mock, PB_NEW(server_message, .seq = DETENT_HELLO,
                                   .kind_case = PB_SERVER_MESSAGE_KIND_REPLY, .reply = reply));
    cli_finish(&bots, 1, "the server is too old for --predict");
    mock_server_close(&mock);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(each_behaviour_predicts_through_a_relay),
        CLIENT_TEST(a_body_that_nothing_moves_is_predicted_exactly),
        CLIENT_TEST(players_in_a_crowd_have_errors),
        CLIENT_TEST(inputs_that_a_stall_holds_up_count_as_late),
        CLIENT_TEST(only_bots_that_predict_report_on_it),
        cmocka_unit_test(an_older_server_is_named_as_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
