// What each kind of bot does, as another client sees it.

#include "alloc.h"
#include "cli.h"
#include "test_client.h"

#include <signal.h>

static void move_to_new_world(const test_client *test, const char *name,
                              const detent_create_options *options) {
    reply_to(test->client, detent_leave(test->client));
    reply_to(test->client, detent_create_world(test->client, name, options));
    reply_to(test->client, detent_join(test->client, name, NULL));
}

static void start_bots(child *bots, const test_client *test, const char *players, const char *behaviour) {
    cli_start(bots, test->server.address,
              ARGS("bots", "--world", detent_world_of(test->client)->name, "--players", players,
                   "--behaviour", behaviour, "--seconds", "60", "--json"));
}

// Returns their report.
static json_t *stop_bots(child *bots) {
    child_signal(bots, SIGINT);
    outcome result = child_finish(bots);
    outcome_expect(&result, 0);
    json_t *report = parse_json(result.out);
    outcome_free(&result);
    return report;
}

static const detent_world_info *describe_yard(const test_client *test) {
    return reply_to(test->client, detent_list_worlds(test->client))->worlds;
}

static void await_players(const test_client *test, uint32_t count) {
    while (describe_yard(test)->players != count)
        test_client_await_snapshot(test);
}

static void a_wanderer_runs_at_6_m_s_facing_forwards_and_leaves_the_world_standing(void **state) {
    test_client *test = *state;
    reply_to(test->client, detent_resume(test->client, NULL));
    child bots;
    cli_start(&bots, test->server.address,
              ARGS("bots", "--world", "yard", "--players", "1", "--seconds", "60"));
    for (const detent_body *red = test_client_body(test, RED);
         hypot(red->velocity.x - 6 * cos(red->angle), red->velocity.y - 6 * sin(red->angle)) > 0.02;
         red = test_client_body(test, RED))
        test_client_await_snapshot(test);
    child_signal(&bots, SIGINT);
    cli_finish(&bots, 0, "bots that joined");
    assert_string_equal(describe_yard(test)->name, "yard");
}

static void a_chaser_passes_over_a_nearer_body_to_catch_a_player(void **state) {
    static const char scene[] =
        "{\"bodies\": ["
        "  {\"name\": \"hound\", \"seat\": true, \"shapes\": [{\"circle\": {\"radius\": 0.5}}]},"
        "  {\"name\": \"hare\", \"seat\": true, \"position\": {\"x\": -15}, \"velocity\": {\"y\": 1},"
        "   \"shapes\": [{\"circle\": {\"radius\": 0.5}}]},"
        "  {\"position\": {\"x\": 3}, \"angularVelocity\": 1, \"shapes\": [{\"circle\": {\"radius\": "
        "0.5}}]}]}";
    test_client *test = *state;
    move_to_new_world(test, "field", &(detent_create_options){.scene_json = scene});
    child bots;
    start_bots(&bots, test, "1", "chase");
    while (detent_body_by_name(test->client, "hare")->velocity.x == 0)
        test_client_await_snapshot(test);
    assert_near(test_client_body(test, 3)->position.x, 3, 0);
    json_decref(stop_bots(&bots));
}

// A car that merely rolls has no gear.
static bool has_driven_off(const detent_body *car, detent_vec2 start) {
    return car->vehicle->gear != DETENT_GEAR_NEUTRAL &&
           hypot(car->position.x - start.x, car->position.y - start.y) > 0.5;
}

static void expect_bots_to_drive(const test_client *test, const char *scene) {
    move_to_new_world(test, scene, &(detent_create_options){.builtin_scene = scene});
    static const char *const cars[] = {"car1", "car2", "car7", "car8", "car15", "car16"};
    detent_vec2 starts[COUNT_OF(cars)];
    for (size_t i = 0; i < COUNT_OF(cars); i++)
        starts[i] = detent_body_by_name(test->client, cars[i])->position;

    child bots;
    start_bots(&bots, test, "16", "wander,drive");
    for (size_t i = 0; i < COUNT_OF(cars); i++) {
        while (!has_driven_off(detent_body_by_name(test->client, cars[i]), starts[i]))
            test_client_await_snapshot(test);
    }
    json_decref(stop_bots(&bots));
}

static void wanderers_and_drivers_drive_the_cars_of_track_and_hills(void **state) {
    expect_bots_to_drive(*state, "track");
    expect_bots_to_drive(*state, "hills");
}

static void a_driver_backs_a_stuck_car_off_a_wall_and_drives_on(void **state) {
    // A dead end, too narrow to turn in and too slippery to hold the car.
    static const char scene[] =
        "{\"bodies\": [{\"type\": \"static\", \"shapes\": ["
        "  {\"box\": {\"width\": 1, \"height\": 4, \"center\": {\"x\": 4}}},"
        "  {\"box\": {\"width\": 200, \"height\": 1, \"center\": {\"y\": 1.6}}, \"friction\": 0},"
        "  {\"box\": {\"width\": 200, \"height\": 1, \"center\": {\"y\": -1.6}}, \"friction\": 0}]}],"
        " \"vehicles\": [{\"name\": \"car\", \"seat\": true}]}";
    test_client *test = *state;
    move_to_new_world(test, "alley", &(detent_create_options){.scene_json = scene});
    child bots;
    start_bots(&bots, test, "1", "drive");
    while (detent_body_by_name(test->client, "car")->position.x < 1)
        test_client_await_snapshot(test);
    while (detent_body_by_name(test->client, "car")->position.x > -1)
        test_client_await_snapshot(test);
    assert_int_equal(detent_body_by_name(test->client, "car")->vehicle->gear, DETENT_GEAR_REVERSE);
    while (detent_body_by_name(test->client, "car")->velocity.x < 1)
        test_client_await_snapshot(test);
    json_decref(stop_bots(&bots));
}

static void a_mix_is_dealt_by_weight_and_a_driver_needs_a_vehicle(void **state) {
    test_client *test = *state;
    outcome result = child_run(ARGS(DETENT_PATH, "--server", test->server.address, "--json"),
                               ARGS("bots", "--behaviour", "idle=75,drive=25", "--seconds", "0.1"));
    outcome_expect(&result, 1);
    assert_contains(result.out, "\"clients\": 12, ");
    assert_contains(result.out, "{\"notAVehicle\": 4}");
    assert_contains(result.err, "--behaviour drive needs a vehicle, and the seat \"player");
    outcome_free(&result);
}

static void idlers_take_seats_and_spectators_do_not_and_neither_sends_inputs(void **state) {
    test_client *test = *state;
    reply_to(test->client, detent_resume(test->client, NULL));
    child bots;
    cli_start(&bots, test->server.address,
              ARGS("bots", "--world", "yard", "--players", "1", "--spectators", "3", "--behaviour", "idle",
                   "--seconds", "60", "--json"));
    while (describe_yard(test)->clients < 1 + 4)
        test_client_await_snapshot(test);
    assert_int_equal(describe_yard(test)->players, 1);
    for (int i = 0; i < 4; i++)
        test_client_await_snapshot(test);
    json_t *report = stop_bots(&bots);
    assert_near(number_at(report, "inputs"), 0, 0);
    json_decref(report);
}

static void expect_inputs_but_no_timings(json_t *report) {
    assert_true(number_at(report, "inputs") > 0);
    assert_near(number_at(report, "latencyMs.max"), 0, 0);
    assert_near(number_at(report, "snapshotGapMs.max"), 0, 0);
}

static void a_churner_leaves_and_comes_back_and_is_not_timed(void **state) {
    test_client *test = *state;
    reply_to(test->client, detent_resume(test->client, NULL));
    child bots;
    start_bots(&bots, test, "1", "churn");
    for (int visit = 0; visit < 2; visit++) {
        await_players(test, 1);
        await_players(test, 0);
    }
    json_t *report = stop_bots(&bots);
    assert_near(number_at(report, "clients"), 1, 0);
    assert_true(number_at(report, "reconnects") >= 1);
    expect_inputs_but_no_timings(report);
    json_decref(report);
}

// Its first spell is over within 0.75 s, and its first lapse lasts until 1.75 s at the earliest.
static void a_slow_reader_sends_without_reading_and_is_not_timed(void **state) {
    test_client *test = *state;
    json_t *report =
        JSON_OF("bots", "--players", "1", "--behaviour", "slow", "--warmup", "0.9", "--seconds", "0.3");
    assert_near(number_at(report, "snapshots"), 0, 0);
    expect_inputs_but_no_timings(report);
    json_decref(report);
    EXPECT(1, "input latency in ms could not be measured", "bots", "--players", "1", "--behaviour", "slow",
           "--seconds", "0.2", "--max-latency", "60000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(a_wanderer_runs_at_6_m_s_facing_forwards_and_leaves_the_world_standing),
        CLIENT_TEST(a_chaser_passes_over_a_nearer_body_to_catch_a_player),
        CLIENT_TEST(wanderers_and_drivers_drive_the_cars_of_track_and_hills),
        CLIENT_TEST(a_driver_backs_a_stuck_car_off_a_wall_and_drives_on),
        CLIENT_TEST(a_mix_is_dealt_by_weight_and_a_driver_needs_a_vehicle),
        CLIENT_TEST(idlers_take_seats_and_spectators_do_not_and_neither_sends_inputs),
        CLIENT_TEST(a_churner_leaves_and_comes_back_and_is_not_timed),
        CLIENT_TEST(a_slow_reader_sends_without_reading_and_is_not_timed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
