// `detent bots` against a real server. How fast anything runs is for the benchmark to say.

#include "alloc.h"
#include "cli.h"
#include "live.h"
#include "scratch.h"

#include <signal.h>

static size_t count_worlds(const live *test) {
    return reply_to(test->client, detent_list_worlds(test->client))->world_count;
}

static void bots_report_consistent_figures_and_destroy_their_worlds(void **state) {
    live *test = *state;
    json_t *report = cli_json(test->server.address, ARGS("bots", "--scene", "arena", "--worlds", "2",
                                                         "--players", "3", "--seconds", "1"));
    assert_near(number_at(report, "clients"), 6, 0);
    assert_near(number_at(report, "errors"), 0, 0);
    assert_true(number_at(report, "tickHz") > 0);
    assert_true(number_at(report, "skippedTicks") >= 0);
    double seconds = number_at(report, "seconds");
    assert_true(seconds >= 1);
    assert_in_range(number_at(report, "inputs"), 1, 6 * (20 * seconds + 2));
    assert_true(number_at(report, "bytesPerMovingBody") > 0);
    assert_true(number_at(report, "bytesPerClientSecond") > 0);
    json_decref(report);
    assert_int_equal(count_worlds(test), 1);
}

static void bytes_leave_out_joining(void **state) {
    live *test = *state;
    json_t *report = cli_json(test->server.address,
                              ARGS("bots", "--world", "yard", "--players", "1", "--seconds", "0.000001"));
    assert_near(number_at(report, "clients"), 1, 0);
    assert_near(number_at(report, "bytesPerClientSecond"), 0, 0);
    assert_near(number_at(report, "tickHz"), 0, 0);
    json_decref(report);
}

static void bots_in_an_existing_world_run_at_6_m_s_facing_forwards_and_leave_it_standing(void **state) {
    live *test = *state;
    reply_to(test->client, detent_resume(test->client, NULL));
    child bots;
    cli_start(&bots, test->server.address,
              ARGS("bots", "--world", "yard", "--players", "1", "--seconds", "60"));
    for (const detent_body *red = live_body(test, RED);
         hypot(red->velocity.x - 6 * cos(red->angle), red->velocity.y - 6 * sin(red->angle)) > 0.02;
         red = live_body(test, RED))
        live_await_snapshot(test);
    child_signal(&bots, SIGINT);
    cli_finish(&bots, 0, "bots that joined");
    assert_int_equal(count_worlds(test), 1);
}

// A car that merely rolls has no gear.
static bool has_driven_off(const detent_body *car, detent_vec2 start) {
    return car->vehicle->gear != DETENT_GEAR_NEUTRAL &&
           hypot(car->position.x - start.x, car->position.y - start.y) > 0.5;
}

static void expect_bots_to_drive(const live *test, const char *scene) {
    reply_to(test->client, detent_leave(test->client));
    reply_to(test->client,
             detent_create_world(test->client, scene, &(detent_create_options){.builtin_scene = scene}));
    reply_to(test->client, detent_join(test->client, scene, NULL));
    static const char *const cars[] = {"car1", "car8", "car16"};
    detent_vec2 starts[COUNT_OF(cars)];
    for (size_t i = 0; i < COUNT_OF(cars); i++)
        starts[i] = detent_body_by_name(test->client, cars[i])->position;

    child bots;
    cli_start(&bots, test->server.address,
              ARGS("bots", "--world", scene, "--players", "16", "--seconds", "60", "--json"));
    for (size_t i = 0; i < COUNT_OF(cars); i++) {
        while (!has_driven_off(detent_body_by_name(test->client, cars[i]), starts[i]))
            live_await_snapshot(test);
    }
    child_signal(&bots, SIGINT);
    cli_finish(&bots, 0, "\"errors\": 0");
}

static void bots_drive_the_cars_of_track_and_hills(void **state) {
    expect_bots_to_drive(*state, "track");
    expect_bots_to_drive(*state, "hills");
}

static void ctrl_c_destroys_the_bots_worlds(void **state) {
    live *test = *state;
    child bots;
    cli_start(&bots, test->server.address,
              ARGS("bots", "--worlds", "2", "--players", "1", "--seconds", "60", "--json"));
    reply_to(test->client, detent_resume(test->client, NULL));
    while (count_worlds(test) == 1)
        live_await_snapshot(test);
    child_signal(&bots, SIGINT);
    cli_finish(&bots, 0, "\"errors\": 0");
    assert_int_equal(count_worlds(test), 1);
}

static void bots_without_a_seat_are_errors(void **state) {
    live *test = *state;
    scratch scene = scratch_create(
        "solo.json", "{\"bodies\": [{\"seat\": true, \"shapes\": [{\"circle\": {\"radius\": 1}}]}]}");
    outcome result = child_run(ARGS(DETENT_PATH, "--server", test->server.address, "--json"),
                               ARGS("bots", "--scene", scene.path, "--players", "3", "--seconds", "0.1"));
    outcome_expect(&result, 1);
    assert_contains(result.out, "\"clients\": 1, \"errors\": 2");
    assert_contains(result.err, "seat");
    outcome_free(&result);
    scratch_remove(&scene);
}

static void bots_stop_at_once_when_none_can_join(void **state) {
    live *test = *state;
    cli_expect(test->server.address, ARGS("bots", "--world", "nowhere", "--seconds", "600"), 1, "nowhere");
    cli_expect(test->server.address, ARGS("bots", "--scene", "nothing"), 2, "nothing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LIVE_TEST(bots_report_consistent_figures_and_destroy_their_worlds),
        LIVE_TEST(bytes_leave_out_joining),
        LIVE_TEST(bots_in_an_existing_world_run_at_6_m_s_facing_forwards_and_leave_it_standing),
        LIVE_TEST(bots_drive_the_cars_of_track_and_hills),
        LIVE_TEST(ctrl_c_destroys_the_bots_worlds),
        LIVE_TEST(bots_without_a_seat_are_errors),
        LIVE_TEST(bots_stop_at_once_when_none_can_join),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
