#include "test_world.h"

#define GROUND "{'type': 'static', 'position': {'y': -1}, 'shapes': [{'box': {'width': 1000, 'height': 1}}]}"

static void any_body_gets_there_on_time_exactly_and_without_spin(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 400; seed++) {
        uint64_t random = seed;
        unsigned rate = 10 + prng_below(&random, 231);
        double acceleration = prng_log_uniform(&random, 2, 500), speed = prng_log_uniform(&random, 0.005, 19);
        vec2 target = vec2_rotate(vec2_of(speed, 0), prng_uniform(&random, -M_PI, M_PI));
        sim *world = test_world_create(
            "{'tickRate': %u, 'gravity': {'x': %g, 'y': %g}, 'bodies': [{'name': 'b', 'linearDamping': %g,"
            " 'gravityScale': %g, 'shapes': [{'density': %g, 'circle': {'radius': 1, 'center': {'x': "
            "2}}}]}]}",
            rate, prng_uniform(&random, -5, 5), prng_uniform(&random, -20, 0), prng_uniform(&random, 0, 10),
            prng_uniform(&random, 0, 2), prng_log_uniform(&random, 0.01, 1e4));
        test_world_do(
            world,
            "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': %.17g, 'y': %.17g}, 'maxAcceleration': "
            "%.17g}}",
            target.x, target.y, acceleration);

        for (unsigned tick = 1; tick < (speed / acceleration + 1) * rate; tick++) {
            test_world_step(world, 1);
            vec2 expected = vec2_limit(target, acceleration * tick / rate);
            require(vec2_distance(test_world_velocity(world, "b"), expected) <= 1e-3 * speed,
                    "seed %ju, tick %u", (uintmax_t)seed, tick);
            assert_true(test_world_body(world, "b").angular_velocity == 0);
        }
        sim_destroy(world);
    }
}

static void one_axis_leaves_gravity_and_jumps_alone(void **state) {
    (void)state;
    sim *world = test_world_create("{" EARTH ", 'bodies': [{'name': 'driven', " SQUARE
                                   "}, {'name': 'free', 'position': {'x': -9}, " SQUARE "}]}");
    test_world_do(world,
                  "{'setTargetVelocity': {'body': 'driven', 'velocity': {'x': 5, 'y': 99}, 'axes': 'x'}}");
    test_world_do(world, "{'atTick': 20, 'applyImpulse': {'body': 'driven', 'impulse': {'y': 8}}}");
    test_world_do(world, "{'atTick': 20, 'applyImpulse': {'body': 'free', 'impulse': {'y': 8}}}");
    test_world_step(world, 60);
    assert_near(test_world_velocity(world, "driven").x, 5, 1e-5);
    assert_near(test_world_velocity(world, "driven").y, 8 - 9.8, 1e-4);
    assert_true(test_world_body(world, "driven").y == test_world_body(world, "free").y);
    sim_destroy(world);
}

static void it_is_exact_against_the_friction_of_the_ground(void **state) {
    (void)state;
    const double accelerations[] = {1, 30}; // The first is less than friction's 2.9 m/s².
    for (size_t i = 0; i < COUNT_OF(accelerations); i++) {
        sim *world = test_world_create("{" EARTH ", 'bodies': [" GROUND
                                       ", {'name': 'b', 'linearDamping': 1, " SQUARE "}]}");
        test_world_step(world, 60);
        test_world_do(
            world,
            "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': 5}, 'axes': 'x', 'maxAcceleration': %g}}",
            accelerations[i]);
        test_world_step(world, (int)(60 * 5 / accelerations[i]) + 2);
        for (int tick = 0; tick < 60; tick++) {
            assert_near(test_world_velocity(world, "b").x, 5, 5e-3);
            assert_near(test_world_body(world, "b").angle, 0, 1e-3);
            test_world_step(world, 1);
        }
        sim_destroy(world);
    }
}

static void the_force_limit_bounds_the_effort(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'b', 'linearDamping': 2, " SQUARE "}]}");
    test_world_do(world, "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': 50}, 'maxForce': 6}}");
    test_world_step(world, 1);
    assert_near(test_world_velocity(world, "b").x, 6.0 / 62, 1e-6);
    test_world_step(world, 600);
    assert_near(test_world_velocity(world, "b").x, 6 / 2.0, 1e-4); // where damping takes all of the force
    sim_destroy(world);
}

static void a_body_at_its_force_limit_carries_its_weight_first(void **state) {
    (void)state;
    sim *world = test_world_create("{'gravity': {'y': -8}, 'bodies': [{'name': 'b', " SQUARE "}]}");
    test_world_do(world, "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': 50}, 'maxForce': 10}}");
    test_world_step(world, 60);
    assert_near(test_world_velocity(world, "b").x, 6, 1e-3);
    assert_near(test_world_body(world, "b").y, 0, 1e-4);
    sim_destroy(world);
}

static void a_weak_body_cannot_overcome_friction(void **state) {
    (void)state;
    sim *world = test_world_create("{" EARTH ", 'bodies': [" GROUND ", {'name': 'b', " SQUARE "}]}");
    test_world_step(world, 60);
    test_world_do(world,
                  "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': 5}, 'axes': 'x', 'maxForce': 2.5}}");
    test_world_step(world, 60);
    assert_near(test_world_body(world, "b").x, 0, 1e-3);
    sim_destroy(world);
}

static void a_wall_stops_it_and_it_leaves_the_wall_at_once(void **state) {
    (void)state;
    const char *limits[] = {"", ", 'maxForce': 10000"};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        sim *world = test_world_create("{'bodies': [{'name': 'b', " SQUARE
                                       "}, {'type': 'static', 'position': {'x': 3}, " SQUARE "}]}");
        test_world_do(world,
                      "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': 6}, 'maxAcceleration': 30%s}}",
                      limits[i]);
        test_world_step(world, 300);
        assert_near(test_world_body(world, "b").x, 2, 0.02);
        test_world_do(world,
                      "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': -6}, 'maxAcceleration': 30%s}}",
                      limits[i]);
        test_world_step(world, 6);
        assert_near(test_world_velocity(world, "b").x, -3, 0.01);
        sim_destroy(world);
    }
}

static void a_blow_moves_it_like_any_body(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'b', " SQUARE
                                   "}, {'position': {'x': -3}, 'velocity': {'x': 20}, " SQUARE "}]}");
    test_world_do(world, "{'setTargetVelocity': {'body': 'b', 'velocity': {}, 'maxAcceleration': 10}}");
    double fastest = 0;
    for (int tick = 0; tick < 200; tick++) {
        test_world_step(world, 1);
        fastest = greater(fastest, test_world_velocity(world, "b").x);
    }
    assert_near(fastest, 10, 0.2);
    assert_near(test_world_velocity(world, "b").x, 0, 1e-3);
    sim_destroy(world);
}

static void a_hovering_body_sleeps_and_falls_when_it_is_let_go(void **state) {
    (void)state;
    const char *releases[] = {"'clearTargets': {'body': 'b'}",
                              "'setTargetVelocity': {'body': 'b', 'velocity': {}, 'axes': 'x'}"};
    for (size_t i = 0; i < COUNT_OF(releases); i++) {
        sim *world = test_world_create("{" EARTH ", 'bodies': [{'name': 'b', " SQUARE "}]}");
        test_world_do(world, "{'setTargetVelocity': {'body': 'b', 'velocity': {}}}");
        test_world_step(world, 60);
        assert_true(test_world_body(world, "b").asleep);
        assert_near(test_world_body(world, "b").y, 0, 1e-5);
        test_world_do(world, "{%s}", releases[i]);
        test_world_step(world, 60);
        assert_near(test_world_velocity(world, "b").y, -9.8, 1e-3);
        sim_destroy(world);
    }
}

static void it_wakes_a_sleeper_and_keeps_a_slow_body_awake(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'b', " SQUARE "}]}");
    test_world_step(world, 40);
    assert_true(test_world_body(world, "b").asleep);
    test_world_do(world, "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': 0.005}}}");
    test_world_step(world, 600);
    assert_near(test_world_body(world, "b").x, 0.05, 1e-5);
    sim_destroy(world);
}

static void the_fastest_speed_of_a_tick_rate_is_exact(void **state) {
    (void)state;
    sim *world =
        test_world_create("{'tickRate': 30, 'bodies': [{'name': 'b', 'linearDamping': 5, " SQUARE "}]}");
    test_world_do(world, "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': 60}}}");
    test_world_step(world, 60);
    assert_near(test_world_velocity(world, "b").x, 60, 1e-4);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_body_gets_there_on_time_exactly_and_without_spin),
        cmocka_unit_test(one_axis_leaves_gravity_and_jumps_alone),
        cmocka_unit_test(it_is_exact_against_the_friction_of_the_ground),
        cmocka_unit_test(the_force_limit_bounds_the_effort),
        cmocka_unit_test(a_body_at_its_force_limit_carries_its_weight_first),
        cmocka_unit_test(a_weak_body_cannot_overcome_friction),
        cmocka_unit_test(a_wall_stops_it_and_it_leaves_the_wall_at_once),
        cmocka_unit_test(a_blow_moves_it_like_any_body),
        cmocka_unit_test(a_hovering_body_sleeps_and_falls_when_it_is_let_go),
        cmocka_unit_test(it_wakes_a_sleeper_and_keeps_a_slow_body_awake),
        cmocka_unit_test(the_fastest_speed_of_a_tick_rate_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
