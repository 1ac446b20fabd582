// How near a prediction comes to what the server then does, for each kind of seat.

#include "predicted_world.h"
#include "scenes.h"

#define ROUND_TRIP 0.1 // s

static predicted_world *open_built_in(const char *scene, const char *seat) {
    fault why;
    sim *world = scenes_build(scene, &sim_default_limits, &why);
    require(world, "%s", fault_describe(&why).text);
    return predicted_world_open(world, seat, ROUND_TRIP);
}

static void expect_errors(predicted_world *game, double median, double p95) {
    const predictor_stats *stats = predictor_read_stats(game->predictor);
    assert_near(predicted_world_error(game, 0.5), 0, median);
    assert_near(predicted_world_error(game, 0.95), 0, p95);
    assert_true(stats->inputs > 0);
    assert_int_equal(stats->late_inputs, 0);
    predicted_world_close(game);
}

#define RUN                                                                                                  \
    "'targetVelocity': {'velocity': {'x': %g, 'y': %g}, 'maxAcceleration': 30}, "                            \
    "'targetAngle': {'angle': %g, 'maxSpeed': 10, 'maxAcceleration': 60}"

static void a_steered_body_among_fifteen_others(void **state) {
    (void)state;
    predicted_world *game = open_built_in("arena", "player1");
    uint64_t random = 5;
    for (int tick = 0; tick < 3600; tick++) {
        for (int player = 1; player <= 16; player++) {
            if (tick > 0 && prng_below(&random, 60) != 0)
                continue;
            double heading = prng_uniform(&random, -M_PI, M_PI), x = 6 * cos(heading), y = 6 * sin(heading);
            if (player == 1)
                predicted_world_input(game, "{" RUN "}", x, y, heading);
            else
                test_world_do(game->world, "{'input': {'body': 'player%d', " RUN "}}", player, x, y, heading);
        }
        predicted_world_play(game, 1);
    }
    expect_errors(game, 0.003, 0.02);
}

static void walk_about(predicted_world *game, int ticks, uint64_t random) {
    for (double speed = 8; ticks > 0; ticks -= 10) {
        speed = prng_below(&random, 8) == 0 ? -speed : speed;
        predicted_world_input(game, "{'walk': {'speed': %g, 'jump': %s, 'drop': %s}}", speed,
                              prng_below(&random, 2) ? "true" : "false",
                              prng_below(&random, 10) ? "false" : "true");
        predicted_world_play(game, 10);
    }
}

static void a_character_all_over_the_platformer(void **state) {
    (void)state;
    predicted_world *game = open_built_in("platformer", "player1");
    for (int x = 6; x < 70; x += 6) {
        test_world_do(game->world, "{'teleport': {'body': 'player1', 'position': {'x': %d, 'y': -3}}}", x);
        size_t before = game->errors.count;
        predicted_world_play(game, 15);
        game->errors.count = before; // Those are of the test's own teleport.
        walk_about(game, 400, (uint64_t)x);
    }
    expect_errors(game, 0.001, 0.01);
}

static void drive_about(predicted_world *game) {
    uint64_t random = 2;
    for (int turn = 0; turn < 90; turn++) {
        bool brakes = prng_below(&random, 6) == 0;
        predicted_world_input(game, "{'drive': {'throttle': %d, 'brake': %d, 'steer': %g}}", !brakes, brakes,
                              prng_uniform(&random, -0.6, 0.6));
        predicted_world_play(game, 20);
    }
    assert_true(predicted_world_named(game, "car1")->has_wheels);
}

static void a_car_on_the_track(void **state) {
    (void)state;
    predicted_world *game = open_built_in("track", "car1");
    drive_about(game);
    expect_errors(game, 0.001, 0.05);
}

static void a_car_on_the_hills(void **state) {
    (void)state;
    predicted_world *game = open_built_in("hills", "car1");
    drive_about(game);
    expect_errors(game, 0.001, 0.05);
}

static void a_rider_stays_on_a_platform_that_a_backend_steers(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{" EARTH ", 'bodies': ["
        "{'name': 'lift', 'type': 'kinematic', 'shapes': [{'box': {'width': 6, 'height': 0.2}}]},"
        "{'name': 'hero', 'seat': true, 'character': {}, 'position': {'y': 0.62}, " SQUARE "}]}");
    predicted_world *game = predicted_world_open(world, "hero", ROUND_TRIP);
    predicted_world_input(game, "{'walk': {}}");
    test_world_do(
        world, "{'setTargetPosition': {'body': 'lift', 'position': {'x': 9, 'y': 9}, 'maxAcceleration': 2}}");
    predicted_world_play(game, 30);
    game->errors.count = 0;
    for (int tick = 0; tick < 300; tick++) {
        predicted_world_play(game, 1);
        vec2 gap = vec2_sub(predicted_world_position(game, "hero"), predicted_world_position(game, "lift"));
        assert_near(vec2_distance(gap, vec2_of(0, 0.615)), 0, 0.02);
    }
    assert_near(test_world_position(world, "lift").x, 9, 0.01);
    expect_errors(game, 0.001, 0.002);
}

static void a_body_tows_its_trailer(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'tug', 'seat': true, " SQUARE "},"
                                   "{'name': 'cart', 'position': {'x': -2}, 'linearDamping': 1, " SQUARE "},"
                                   "{'name': 'tail', 'position': {'x': -4}, 'linearDamping': 1, " SQUARE
                                   "}], 'joints': ["
                                   "{'bodyA': 'tug', 'bodyB': 'cart', 'revolute': {'anchor': {'x': -1}, "
                                   "'limit': {'lower': -1, 'upper': 1}}},"
                                   "{'bodyA': 'cart', 'bodyB': 'tail', 'distance': {}}]}");
    predicted_world *game = predicted_world_open(world, "tug", ROUND_TRIP);
    for (int turn = 0; turn < 20; turn++) {
        predicted_world_input(game, "{" RUN "}", 4 * cos(turn), 4 * sin(turn), (double)turn);
        predicted_world_play(game, 30);
        assert_near(predicted_world_named(game, "tail")->weight, 1, 0);
        assert_near(
            vec2_distance(predicted_world_position(game, "cart"), predicted_world_position(game, "tail")), 2,
            0.02);
    }
    expect_errors(game, 0.003, 0.01);
}

// Snapshots round its angle by enough to move its far end 5 cm.
static void a_long_wall_is_where_it_was_made(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{'bodies': [{'name': 'puck', 'seat': true, 'position': {'x': 70, 'y': 2}, "
        "'shapes': [{'circle': {'radius': 0.5}}]}, "
        "{'type': 'static', 'angle': 0.0007, 'shapes': [{'box': {'width': 200, 'height': 1}}]}]}");
    predicted_world *game = predicted_world_open(world, "puck", ROUND_TRIP);
    predicted_world_input(game, "{" RUN "}", 1.0, -3.0, 0.0);
    predicted_world_play(game, 240);
    expect_errors(game, 0.001, 0.002);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steered_body_among_fifteen_others),
        cmocka_unit_test(a_character_all_over_the_platformer),
        cmocka_unit_test(a_car_on_the_track),
        cmocka_unit_test(a_car_on_the_hills),
        cmocka_unit_test(a_rider_stays_on_a_platform_that_a_backend_steers),
        cmocka_unit_test(a_body_tows_its_trailer),
        cmocka_unit_test(a_long_wall_is_where_it_was_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
