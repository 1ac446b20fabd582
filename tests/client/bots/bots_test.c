// What `detent bots` measures and reports. How fast anything runs is for the benchmark to say.

#include "cli.h"
#include "scratch.h"
#include "test_client.h"

#include <signal.h>
#include <stdio.h>

static size_t count_worlds(const test_client *test) {
    return reply_to(test->client, detent_list_worlds(test->client))->world_count;
}

static void expect_rising_percentiles(json_t *report, const char *key) {
    json_t *times = json_at(report, key);
    assert_true(number_at(times, "p50") <= number_at(times, "p90"));
    assert_true(number_at(times, "p90") <= number_at(times, "p99"));
    assert_true(number_at(times, "p99") <= number_at(times, "max"));
    assert_true(number_at(times, "max") > 0);
}

static json_t *finish_with_report(child *bots, int status) {
    outcome result = child_finish(bots);
    outcome_expect(&result, status);
    json_t *report = parse_json(result.out);
    outcome_free(&result);
    return report;
}

// Of the running yard, from now on.
static void await_ticks(const test_client *test, uint64_t ticks) {
    uint64_t now = reply_to(test->client, detent_ping(test->client, NULL))->tick;
    assert_non_null(detent_wait_tick(test->client, now + ticks, PATIENCE_MS));
}

// Runs bots for twice as long each time, until their report rests on ten snapshots for each.
static json_t *measure(const test_client *test, const char *const options[], int status) {
    for (int seconds = 1;; seconds *= 2) {
        require(seconds < PATIENCE_MS / 1000, "the bots get too few snapshots");
        char text[16];
        snprintf(text, sizeof text, "%d", seconds);
        child bots;
        child_start(&bots,
                    ARGS(DETENT_PATH, "--server", test->server.address, "bots", "--json", "--seconds", text),
                    options);
        json_t *report = finish_with_report(&bots, status);
        if (number_at(report, "snapshots") >= 10 * number_at(report, "clients"))
            return report;
        json_decref(report);
    }
}

// Returns once the one bot is being measured.
static void start_playing(child *bots, const test_client *test) {
    reply_to(test->client, detent_resume(test->client, NULL));
    cli_start(bots, test->server.address,
              ARGS("bots", "--world", "yard", "--players", "1", "--seconds", "60", "--json"));
    while (test_client_body(test, RED)->velocity.x == 0)
        test_client_await_snapshot(test);
    await_ticks(test, 12);
}

static void bots_report_consistent_figures_and_destroy_their_worlds(void **state) {
    test_client *test = *state;
    json_t *report = measure(test, ARGS("--scene", "arena", "--worlds", "2", "--players", "3"), 0);
    assert_near(number_at(report, "clients"), 6, 0);
    assert_near(number_at(report, "errors"), 0, 0);
    assert_true(number_at(report, "tickHz") > 0);
    double seconds = number_at(report, "seconds");
    assert_true(seconds >= 1);
    assert_in_range(number_at(report, "inputs"), 1, 6 * (20 * seconds + 2));
    assert_true(number_at(report, "bytesPerMovingBody") > 0);
    double bytes = number_at(report, "bytesPerClientSecond") * 6 * seconds;
    assert_near(number_at(report, "bytesPerSnapshot") * number_at(report, "snapshots") / bytes, 1, 0.01);
    assert_in_range(number_at(report, "bytesPerInput"), 20, 100);
    assert_near(number_at(report, "bodiesSeen"), 104, 0);
    assert_in_range(number_at(report, "movingBodiesSeen"), 1, 100);
    assert_true(number_at(report, "serverCpuShare") > 0);
    assert_true(number_at(report, "botCpuShare") > 0);
    expect_rising_percentiles(report, "latencyMs");
    expect_rising_percentiles(report, "effectMs");
    expect_rising_percentiles(report, "snapshotGapMs");
    expect_rising_percentiles(report, "tickLatenessMs");
    expect_rising_percentiles(report, "tickTimeMs");
    json_decref(report);
    assert_int_equal(count_worlds(test), 1);
}

// Runs the paused yard through a stall of its server. Returns how many ticks it has ever skipped.
static uint64_t skip_ticks(const test_client *test) {
    reply_to(test->client, detent_resume(test->client, NULL));
    child_stall(&test->server.process, 400); // longer than a world catches up on
    await_ticks(test, 1);
    reply_to(test->client, detent_pause(test->client, NULL));
    return reply_to(test->client, detent_list_worlds(test->client))->worlds->skipped_ticks;
}

static void skipped_ticks_are_those_of_the_bots_own_run(void **state) {
    test_client *test = *state;
    uint64_t before = skip_ticks(test);
    child bots;
    cli_start(&bots, test->server.address,
              ARGS("bots", "--world", "yard", "--players", "1", "--seconds", "3600", "--json"));
    while (reply_to(test->client, detent_list_worlds(test->client))->worlds->players == 0)
        continue;
    uint64_t after = skip_ticks(test);
    assert_true(before > 0 && after > before);
    child_signal(&bots, SIGINT);
    json_t *report = finish_with_report(&bots, 0);
    assert_near(number_at(report, "skippedTicks"), (double)(after - before), 0);
    json_decref(report);
}

static void bytes_leave_out_joining(void **state) {
    test_client *test = *state;
    json_t *report = cli_json(test->server.address, ARGS("bots", "--world", "yard", "--behaviour", "idle",
                                                         "--players", "1", "--seconds", "0.000001"));
    assert_near(number_at(report, "clients"), 1, 0);
    assert_near(number_at(report, "bytesPerClientSecond"), 0, 0);
    assert_near(number_at(report, "tickHz"), 0, 0);
    json_decref(report);
}

static void figures_leave_out_the_ramp_and_the_warmup(void **state) {
    test_client *test = *state;
    uint64_t start = reply_to(test->client, detent_ping(test->client, NULL))->server_time;
    json_t *report = JSON_OF("bots", "--players", "2", "--ramp", "1", "--warmup", "0.5", "--seconds", "0.2");
    double elapsed =
        (double)(reply_to(test->client, detent_ping(test->client, NULL))->server_time - start) / 1e6;
    double seconds = number_at(report, "seconds");
    assert_true(elapsed >= 0.5 + 0.5 + seconds); // The second bot joins half way up the ramp.
    assert_in_range(number_at(report, "inputs"), 1, 2 * (20 * seconds + 2));
    json_decref(report);
}

static void each_option_for_interest_reaches_the_server(void **state) {
    test_client *test = *state;
    json_t *compact = measure(test, NULL, 0), *plain = measure(test, ARGS("--plain"), 0);
    assert_true(number_at(plain, "bytesPerMovingBody") > 2 * number_at(compact, "bytesPerMovingBody"));
    json_t *narrow = measure(test, ARGS("--area", "8x8", "--spectators", "1"), 0);
    assert_in_range(number_at(narrow, "bodiesSeen"), 1, 30);
    json_decref(compact);
    json_decref(plain);
    json_decref(narrow);
    EXPECT(1, "snapshotRate", "bots", "--snapshot-rate", "21");
    EXPECT(1, "byteBudget", "bots", "--byte-budget", "1");
}

// Were only the inputs that were sent counted, one at most would be late.
static void inputs_that_a_stall_kept_back_count_as_late_and_the_bots_take_the_blame(void **state) {
    test_client *test = *state;
    child bots;
    start_playing(&bots, test);
    child_signal(&bots, SIGSTOP);
    await_ticks(test, 135); // 2 s, even if the world has a quarter of one to catch up on
    child_signal(&bots, SIGINT);
    child_signal(&bots, SIGCONT);
    json_t *report = finish_with_report(&bots, 0);
    assert_true(number_at(report, "droppedInputs") >= 20);
    assert_true(number_at(report, "latencyMs.p90") >= 1000);
    assert_true(number_at(report, "botLatenessMs.p90") >= 1000);
    assert_true(number_at(report, "effectMs.p90") >= 1000);
    assert_true(json_is_true(json_at(report, "botsAreBottleneck")));
    json_t *stretches = json_at(report, "bottlenecks");
    assert_string_equal(string_at(json_array_get(stretches, json_array_size(stretches) - 1), "while"),
                        "measuring");
    json_decref(report);
}

static void a_snapshot_that_never_comes_is_a_gap(void **state) {
    test_client *test = *state;
    EXPECT(1, "failed --max-gap: the p99 of snapshot gaps in ms is ", "bots", "--world", "yard", "--players",
           "0", "--spectators", "1", "--seconds", "0.3", "--max-gap", "250");
}

static void each_threshold_that_fails_is_named(void **state) {
    test_client *test = *state;
    json_t *report = measure(test,
                             ARGS("--players", "1", "--min-tick-hz", "1e9", "--max-latency", "0.001",
                                  "--max-gap", "60000", "--max-lateness", "60000", "--max-skipped", "60000"),
                             1);
    assert_int_equal(json_array_size(json_at(report, "failed")), 2);
    assert_string_equal(string_at(report, "failed.0"), "--min-tick-hz");
    assert_string_equal(string_at(report, "failed.1"), "--max-latency");
    json_decref(report);
}

static void errors_while_measuring_are_counted_by_kind(void **state) {
    test_client *test = *state;
    child bots;
    start_playing(&bots, test);
    reply_to(test->client, detent_destroy_world(test->client, "yard"));
    json_t *report = finish_with_report(&bots, 1);
    assert_near(number_at(report, "errorsByKind.worldDestroyed"), 1, 0);
    assert_int_equal(json_object_size(json_at(report, "setupErrorsByKind")), 0);
    json_decref(report);
}

static void a_terminal_gets_a_progress_line_that_fits_and_is_erased(void **state) {
    enum { COLUMNS = 30 };
    test_client *test = *state;
    child bots;
    child_start_on_terminal(&bots,
                            ARGS("/bin/sh", "-c", "exec \"$@\" 2>&1", "sh", DETENT_PATH, "--server",
                                 test->server.address, "bots", "--players", "2", "--seconds", "2", "--json"),
                            24, COLUMNS);
    outcome screen = child_finish(&bots);
    outcome_expect(&screen, 0);
    assert_contains(screen.out, " s: 2/2 bots");
    assert_true(strcspn(strstr(screen.out, "measuring"), "\r") < COLUMNS);
    assert_contains(screen.out, "\r\033[K{\"worlds\"");
    outcome_free(&screen);
}

static void ctrl_c_destroys_the_bots_worlds(void **state) {
    test_client *test = *state;
    child bots;
    cli_start(&bots, test->server.address,
              ARGS("bots", "--worlds", "2", "--players", "1", "--seconds", "60", "--json"));
    reply_to(test->client, detent_resume(test->client, NULL));
    while (count_worlds(test) == 1)
        test_client_await_snapshot(test);
    child_signal(&bots, SIGINT);
    cli_finish(&bots, 0, "\"errors\": 0");
    assert_int_equal(count_worlds(test), 1);
}

static void bots_without_a_seat_are_errors(void **state) {
    test_client *test = *state;
    scratch scene = scratch_create(
        "solo.json", "{\"bodies\": [{\"seat\": true, \"shapes\": [{\"circle\": {\"radius\": 1}}]}]}");
    outcome result = child_run(ARGS(DETENT_PATH, "--server", test->server.address, "--json"),
                               ARGS("bots", "--scene", scene.path, "--players", "3", "--seconds", "0.1"));
    outcome_expect(&result, 1);
    assert_contains(result.out, "\"clients\": 1, \"errors\": 2");
    assert_contains(result.out, "\"setupErrorsByKind\": {\"noSeat\": 2}");
    assert_contains(result.err, "seat");
    outcome_free(&result);
    scratch_remove(&scene);
}

static void a_bot_steers_a_seat_that_cannot_turn(void **state) {
    test_client *test = *state;
    json_t *report = measure(test, ARGS("--scene", "playground", "--players", "1"), 0);
    assert_true(number_at(report, "inputs") > 0);
    assert_near(number_at(report, "errors"), 0, 0);
    json_decref(report);
}

static void bots_stop_at_once_when_none_can_join(void **state) {
    test_client *test = *state;
    cli_expect(test->server.address, ARGS("bots", "--world", "nowhere", "--seconds", "600"), 1, "nowhere");
    cli_expect(test->server.address, ARGS("bots", "--scene", "nothing"), 2, "nothing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(bots_report_consistent_figures_and_destroy_their_worlds),
        CLIENT_TEST(skipped_ticks_are_those_of_the_bots_own_run),
        CLIENT_TEST(bytes_leave_out_joining),
        CLIENT_TEST(figures_leave_out_the_ramp_and_the_warmup),
        CLIENT_TEST(each_option_for_interest_reaches_the_server),
        CLIENT_TEST(inputs_that_a_stall_kept_back_count_as_late_and_the_bots_take_the_blame),
        CLIENT_TEST(a_snapshot_that_never_comes_is_a_gap),
        CLIENT_TEST(each_threshold_that_fails_is_named),
        CLIENT_TEST(errors_while_measuring_are_counted_by_kind),
        CLIENT_TEST(a_terminal_gets_a_progress_line_that_fits_and_is_erased),
        CLIENT_TEST(ctrl_c_destroys_the_bots_worlds),
        CLIENT_TEST(bots_without_a_seat_are_errors),
        CLIENT_TEST(a_bot_steers_a_seat_that_cannot_turn),
        CLIENT_TEST(bots_stop_at_once_when_none_can_join),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
