#include "test_world.h"

#define BOX "{'name': 'box', 'shapes': [{'box': {'width': 1, 'height': 1}}]}"

typedef struct {
    double speed, acceleration, effort, damping; // effort is torque over inertia
} ability;

// The least time in which a continuous body could turn by `angle` and stop, found by adding up
// the time and the angle that each small gain of peak speed costs on the way up and down.
static double physical_bound(double angle, ability can) {
    double time = 0, covered = 0, speed = 0;
    double step = lesser(sqrt(angle * lesser(can.acceleration, can.effort)), can.speed) / 20000;
    step = lesser(step, can.effort / can.damping / 20000);
    while (speed + step <= can.speed) {
        double middle = speed + step / 2;
        double up = lesser(can.acceleration, can.effort - can.damping * (speed + step));
        double down = lesser(can.acceleration, can.effort + can.damping * middle);
        if (up <= 0)
            break;
        up = lesser(can.acceleration, can.effort - can.damping * middle);
        double taken = step / up + step / down;
        if (covered + middle * taken > angle)
            break;
        time += taken;
        covered += middle * taken;
        speed += step;
    }
    return time + (angle - covered) / speed;
}

static void check_random_turn(uint64_t seed, bool torque_limited) {
    uint64_t random = seed;
    unsigned rate = 10 + prng_below(&random, 231);
    double size = prng_log_uniform(&random, 0.05, 20), start = prng_uniform(&random, -M_PI, M_PI);
    double target = prng_uniform(&random, -10, 10), offset = size * prng_uniform(&random, -3, 3);
    ability can = {.speed = prng_uniform(&random, 0.5, 15),
                   .acceleration = prng_log_uniform(&random, 0.5, 2000),
                   .effort = torque_limited ? prng_log_uniform(&random, 5, 500) : 1e9,
                   .damping = seed % 3 ? prng_log_uniform(&random, 0.01, 20) : 0};
    const char *shapes[] = {"'box': {'height': 0.05, 'width'", "'circle': {'radius'"};
    sim *world = test_world_create(
        "{'tickRate': %u, 'bodies': [{'name': 'b', 'angle': %.17g, 'angularDamping': %.17g,"
        " 'shapes': [{'density': %g, %s: %g, 'center': {'x': %g}}}]}]}",
        rate, start, can.damping, prng_log_uniform(&random, 0.01, 1e4), shapes[seed % 2], size, offset);
    double torque = can.effort * test_world_weigh(world, "b").inertia;
    test_world_do(
        world,
        "{'setTargetAngle': {'body': 'b', 'angle': %.17g, 'maxSpeed': %.17g, 'maxAcceleration': %.17g, "
        "'maxTorque': %.17g}}",
        target, can.speed, can.acceleration, lesser(torque, 1e15));

    double bound = rate * physical_bound(fabs(angle_wrap(target - start)), can);
    test_world_turn turn = test_world_watch_turn(world, "b", target, (int)bound + 30);
    require(turn.settled <= bound + 2, "seed %ju: settled at tick %d, bound %.1f", (uintmax_t)seed,
            turn.settled, bound);
    require(turn.overshoot < 0.01 * DEGREE, "seed %ju: overshoot %g°", (uintmax_t)seed,
            turn.overshoot / DEGREE);
    require(turn.peak_speed <= can.speed * 1.0001, "seed %ju: speed %g", (uintmax_t)seed, turn.peak_speed);
    require(turn.peak_acceleration <= can.acceleration * 1.002, "seed %ju: acceleration %g", (uintmax_t)seed,
            turn.peak_acceleration);
    sim_destroy(world);
}

static void any_body_settles_within_two_ticks_of_the_bound(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 600; seed++)
        check_random_turn(seed, false);
}

static void so_does_one_whose_torque_is_limited(void **state) {
    (void)state;
    for (uint64_t seed = 1001; seed <= 1600; seed++)
        check_random_turn(seed, true);
}

static void a_quarter_turn_takes_the_known_number_of_ticks(void **state) {
    (void)state;
    const struct {
        double acceleration;
        int ticks;
    } cases[] = {{20, 33}, {60 * DEGREE, 143}}; // Stopping takes 33.6 and 147.0.
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sim *world = test_world_create("{'bodies': [" BOX "]}");
        test_world_do(world, "{'setTargetAngle': {'body': 'box', 'angle': %.17g, 'maxAcceleration': %.17g}}",
                      M_PI / 2, cases[i].acceleration);
        assert_int_equal(test_world_watch_turn(world, "box", M_PI / 2, 200).settled, cases[i].ticks);
        sim_destroy(world);
    }
}

static void it_goes_the_short_way_across_the_wrap(void **state) {
    (void)state;
    sim *world =
        test_world_create("{'bodies': [{'name': 'box', 'angle': 3, 'shapes': [{'circle': {'radius': 1}}]}]}");
    test_world_do(world, "{'setTargetAngle': {'body': 'box', 'angle': -3}}");
    test_world_step(world, 1);
    assert_true(test_world_body(world, "box").angular_velocity > 0);
    test_world_step(world, 20);
    assert_near(test_world_body(world, "box").angle, -3, 1e-5);
    sim_destroy(world);
}

static void the_torque_limit_bounds_the_effort(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [" BOX "]}");
    test_world_do(world, "{'setTargetAngle': {'body': 'box', 'angle': 3, 'maxTorque': 0.5}}");
    assert_near(test_world_watch_turn(world, "box", 3, 200).peak_acceleration, 0.5 * 6, 1e-3);
    sim_destroy(world);
}

static void a_limit_falls_back_to_the_bodys_own_and_then_to_the_default(void **state) {
    (void)state;
    const struct {
        const char *own, *asked;
        double acceleration;
    } cases[] = {{"", "", 100},
                 {"'maxAngularAcceleration': 5", "", 5},
                 {"'maxAngularAcceleration': 5", ", 'maxAcceleration': 9", 9},
                 {"'maxTorque': 50", "", 300}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sim *world = test_world_create(
            "{'bodies': [{'name': 'b', 'limits': {%s}, 'shapes': [{'box': {'width': 1, 'height': 1}}]}]}",
            cases[i].own);
        test_world_do(world, "{'setTargetAngle': {'body': 'b', 'angle': 3%s}}", cases[i].asked);
        assert_near(test_world_watch_turn(world, "b", 3, 5).peak_acceleration, cases[i].acceleration, 1e-2);
        sim_destroy(world);
    }
}

static void it_wakes_a_sleeper_and_lets_it_sleep_on_its_target(void **state) {
    (void)state;
    const char *types[] = {"dynamic", "kinematic"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        sim *world = test_world_create(
            "{'bodies': [{'name': 'b', 'type': '%s', 'shapes': [{'circle': {'radius': 1}}]}]}", types[i]);
        test_world_step(world, 40);
        assert_true(test_world_body(world, "b").asleep);
        // Slower than the speed below which Box2D puts a body to sleep.
        test_world_do(world, "{'setTargetAngle': {'body': 'b', 'angle': 0.05, 'maxSpeed': 0.01}}");
        assert_in_range(test_world_watch_turn(world, "b", 0.05, 400).settled, 289, 291);
        assert_true(test_world_body(world, "b").asleep);
        assert_near(test_world_body(world, "b").angle, 0.05, 1e-5);
        sim_destroy(world);
    }
}

static void it_holds_until_it_is_cleared(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [" BOX "]}");
    test_world_do(world, "{'setTargetAngle': {'body': 'box', 'angle': 1}}");
    test_world_step(world, 100);
    test_world_do(world, "{'applyImpulse': {'body': 'box', 'angularImpulse': 2}}");
    test_world_step(world, 3);
    assert_true(test_world_body(world, "box").angle > 1.3);
    test_world_step(world, 100);
    assert_near(test_world_body(world, "box").angle, 1, 1e-5);

    test_world_do(world, "{'clearTargets': {'body': 'box', 'target': 'angular'}}");
    test_world_do(world, "{'applyImpulse': {'body': 'box', 'angularImpulse': 0.5}}");
    test_world_step(world, 100);
    assert_near(test_world_body(world, "box").angular_velocity, 3, 1e-5);
    sim_destroy(world);
}

static void a_turning_body_knocks_another_aside(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{'bodies': [{'name': 'bat', 'shapes': [{'box': {'width': 4, 'height': 0.2}}]},"
        " {'name': 'ball', 'position': {'x': 1.5, 'y': 1}, 'shapes': [{'circle': {'radius': 0.2}}]}]}");
    test_world_do(world, "{'setTargetAngle': {'body': 'bat', 'angle': 1.5, 'maxAcceleration': 20}}");
    test_world_step(world, 90);
    assert_true(hypotf(test_world_body(world, "ball").velocity_x, test_world_body(world, "ball").velocity_y) >
                3);
    assert_near(test_world_body(world, "bat").angle, 1.5, 1e-4);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_body_settles_within_two_ticks_of_the_bound),
        cmocka_unit_test(so_does_one_whose_torque_is_limited),
        cmocka_unit_test(a_quarter_turn_takes_the_known_number_of_ticks),
        cmocka_unit_test(it_goes_the_short_way_across_the_wrap),
        cmocka_unit_test(the_torque_limit_bounds_the_effort),
        cmocka_unit_test(a_limit_falls_back_to_the_bodys_own_and_then_to_the_default),
        cmocka_unit_test(it_wakes_a_sleeper_and_lets_it_sleep_on_its_target),
        cmocka_unit_test(it_holds_until_it_is_cleared),
        cmocka_unit_test(a_turning_body_knocks_another_aside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
