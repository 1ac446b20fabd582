// No input takes a body past its limits, or drives what they forbid.

#include "message.h"
#include "test_world.h"

#define BALL "'shapes': [{'circle': {'radius': 0.5}}]"
#define FLOOR "{'type': 'static', 'position': {'y': -1}, 'shapes': [{'box': {'width': 999, 'height': 1}}]}"

static double speed_of(const sim *world, const char *name) {
    return vec2_length(test_world_velocity(world, name));
}

static void a_thrown_body_slows_no_later_than_one_with_no_input(void **state) {
    (void)state;
    static const char *const throws[] = {
        "'gravityScale': 0, 'linearDamping': 1, 'position': {'y': 5}, 'velocity': {'x': 30}", // by damping
        "'position': {'y': 5}, 'velocity': {'y': 30}",                                        // by gravity
        "'velocity': {'x': 14}, 'fixedRotation': true",                                       // by friction
    };
    static const char *const inputs[] = {
        "'targetVelocity': {'velocity': {'x': 8}, 'maxAcceleration': 0.001}",
        "'targetVelocity': {'velocity': {'y': 8}, 'maxAcceleration': 0.001}",
        "'targetVelocity': {'velocity': {'x': 8}, 'axes': 'x', 'maxAcceleration': 0.001}",
        "'targetVelocity': {'velocity': {'y': 8}, 'axes': 'y', 'local': true, 'maxAcceleration': 0.001}",
        "'targetVelocity': {'velocity': {'x': 8}, 'maxAcceleration': 0.001, 'maxForce': 1000}",
        "'targetPosition': {'position': {'x': 900, 'y': 900}, 'maxAcceleration': 0.001}"};
    for (size_t i = 0; i < COUNT_OF(throws) * COUNT_OF(inputs); i++) {
        sim *worlds[2];
        for (size_t k = 0; k < 2; k++)
            worlds[k] = test_world_create("{'tickRate': %d, " EARTH
                                          ", 'bodies': [{'name': 'b', 'limits': {'maxSpeed': 8}, %s, " SQUARE
                                          "}, " FLOOR "]}",
                                          i % 2 ? 60 : 20, throws[i / COUNT_OF(inputs)]);
        test_world_do(worlds[0], "{'input': {'body': 'b', %s}}", inputs[i % COUNT_OF(inputs)]);
        while (speed_of(worlds[1], "b") > 8.01) {
            test_world_step(worlds[0], 1);
            test_world_step(worlds[1], 1);
            require(speed_of(worlds[0], "b") <= greater(speed_of(worlds[1], "b"), 8) + 0.01,
                    "case %zu: %g m/s against %g", i, speed_of(worlds[0], "b"), speed_of(worlds[1], "b"));
        }
        sim_destroy(worlds[0]);
        sim_destroy(worlds[1]);
    }
}

static void a_spun_body_slows_no_later_either(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'b', 'angularVelocity': 30, 'angularDamping': 1, "
                                   "'limits': {'maxAngularSpeed': 2}, " BALL "}]}");
    test_world_do(
        world, "{'input': {'body': 'b', 'targetAngle': {'angularVelocity': 2, 'maxAcceleration': 0.001}}}");
    test_world_step(world, 60);
    assert_near(test_world_body(world, "b").angular_velocity, 30 * pow(1 + 1 / 60.0, -60), 0.01);
    sim_destroy(world);
}

static void a_player_can_still_brake_a_fall_with_less_acceleration_than_gravity(void **state) {
    (void)state;
    sim *world = test_world_create("{" EARTH ", 'bodies': [{'name': 'b', 'velocity': {'y': -20}, 'limits': "
                                   "{'maxSpeed': 8, 'maxAcceleration': 5}, " BALL "}]}");
    test_world_do(world, "{'input': {'body': 'b', 'targetVelocity': {'velocity': {}}}}");
    test_world_step(world, 60);
    assert_near(test_world_velocity(world, "b").y, -15, 0.01);
    test_world_step(world, 200);
    assert_near(speed_of(world, "b"), 0, 0.01);
    sim_destroy(world);
}

static void alternating_axes_gains_no_speed(void **state) {
    (void)state;
    for (int period = 1; period <= 16; period *= 2) {
        for (int gravity = 0; gravity <= 10; gravity += 10) {
            sim *world = test_world_create(
                "{'gravity': {'y': %d}, 'bodies': [{'name': 'b', 'limits': {'maxSpeed': 8}, " BALL "}]}",
                -gravity);
            for (int tick = 0; tick < 600; tick++) {
                test_world_do(world,
                              "{'input': {'body': 'b', 'targetVelocity': {'velocity': {'x': 8, 'y': 8}, "
                              "'axes': '%s'}}}",
                              tick / period % 2 ? "x" : "y");
                test_world_step(world, 1);
                vec2 now = test_world_velocity(world, "b");
                require(vec2_length(vec2_of(now.x, greater(now.y, 0))) < 8.05, "period %d, tick %d: (%g, %g)",
                        period, tick, now.x, now.y);
            }
            sim_destroy(world);
        }
    }
}

static void a_jump_that_a_backend_gives_does_not_slow_a_run(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{" EARTH ", 'bodies': [{'name': 'b', 'velocity': {'y': 12}, 'limits': {'maxSpeed': 8}, " BALL "}]}");
    test_world_do(world, "{'input': {'body': 'b', 'targetVelocity': {'velocity': {'x': 8}, 'axes': 'x'}}}");
    test_world_step(world, 10);
    assert_near(test_world_velocity(world, "b").x, 8, 1e-3);
    sim_destroy(world);
}

static void only_the_allowed_axes_are_driven(void **state) {
    (void)state;
    static const struct {
        const char *limits, *input;
        vec2 velocity; // after a second of falling at 1 m/s², turned by 45°
    } rows[] = {
        {"'axes': 'x'", "'targetVelocity': {'velocity': {'x': 3, 'y': 4}}", {3, -1}},
        {"'axes': 'x'", "'targetVelocity': {'velocity': {'y': 4}, 'axes': 'y'}", {0, -1}},
        {"'axes': 'x'", "'targetVelocity': {'velocity': {'x': 2}, 'local': true}", {M_SQRT2, -1}},
        {"'axes': 'x'", "'targetPosition': {'position': {'x': 900, 'y': 900}, 'maxSpeed': 2}", {2, -1}},
        {"'axes': 'y'", "'targetVelocity': {'velocity': {'x': 3, 'y': 4}}", {0, 4}},
        {"'axes': 'none'", "'targetVelocity': {'velocity': {'x': 3, 'y': 4}}", {0, -1}},
        {"'axes': 'none'", "'targetPosition': {'position': {'x': 3, 'y': 4}}", {0, -1}},
        {"'axes': 'x', 'local': true", "'targetVelocity': {'velocity': {'x': 4}}", {2.5, 1.5}},
        {"'axes': 'x', 'local': true",
         "'targetVelocity': {'velocity': {'y': 4}, 'local': true}",
         {0.5, -0.5}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sim *world = test_world_create(
            "{'gravity': {'y': -1}, 'bodies': [{'name': 'b', 'angle': %.17g, 'limits': {%s}, " BALL "}]}",
            M_PI_4, rows[i].limits);
        test_world_do(world, "{'input': {'body': 'b', %s}}", rows[i].input);
        test_world_step(world, 60);
        vec2 now = test_world_velocity(world, "b");
        require(vec2_distance(now, rows[i].velocity) < 0.01, "row %zu: (%g, %g)", i, now.x, now.y);
        sim_destroy(world);
    }
}

static void what_is_forbidden_leaves_a_backend_s_target_alone(void **state) {
    (void)state;
    sim *world =
        test_world_create("{'bodies': [{'name': 'b', 'limits': {'axes': 'none', 'turn': false}, " BALL "}],"
                          " 'targetAngles': [{'body': 1, 'angle': 1}], 'targetVelocities': [{'body': 1, "
                          "'velocity': {'y': 2}}]}");
    test_world_do(
        world,
        "{'input': {'body': 'b', 'targetAngle': {'angle': -1}, 'targetVelocity': {'velocity': {'x': 9}}}}");
    assert_true(test_world_try_as(world, 1, &(fault){0}, "{'setTargetAngle': {'body': 1, 'angle': -1}}"));
    test_world_step(world, 60);
    assert_near(test_world_body(world, "b").angle, 1, 1e-3);
    assert_near(vec2_distance(test_world_velocity(world, "b"), vec2_of(0, 2)), 0, 1e-3);
    sim_destroy(world);
}

static void new_limits_bind_a_player_s_present_targets(void **state) {
    (void)state;
    sim *world = test_world_create("{" EARTH ", 'bodies': [{'name': 'b', " BALL "}]}");
    test_world_do(
        world,
        "{'input': {'body': 'b', 'targetAngle': {'angle': 1}, 'targetVelocity': {'velocity': {'x': 2}}}}");
    test_world_do(world, "{'updateBody': {'body': 'b', 'limits': {'axes': 'x', 'turn': false}}}");
    test_world_step(world, 60);
    assert_near(test_world_body(world, "b").angle, 0, 0);
    assert_near(vec2_distance(test_world_velocity(world, "b"), vec2_of(2, -9.8)), 0, 1e-3);
    sim_destroy(world);
}

static void a_seat_with_no_limits_or_that_can_fly_is_warned_of(void **state) {
    (void)state;
    static const struct {
        const char *gravity, *limits, *warnings[2];
    } rows[] = {
        {"", "", {"has no limits"}},
        {"'y': -9", "", {"has no limits", "can fly"}},
        {"'y': -9", "'maxSpeed': 4", {"can fly"}},
        {"'x': -9", "'maxSpeed': 4, 'axes': 'x'", {"can fly"}},
        {"'y': -9", "'maxSpeed': 4, 'axes': 'x', 'local': true", {"can fly"}},
        {"'y': -9", "'maxSpeed': 4, 'axes': 'x'", {0}},
        {"'y': -9", "'maxForce': 1", {0}},
        {"'y': -9", "'axes': 'none'", {0}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sim *world = test_world_create(
            "{'gravity': {%s}, 'bodies': [{'name': 'hero', 'seat': true, 'limits': {%s}, " BALL
            "}], 'vehicles': [{'seat': true, 'position': {'x': 9}}]}",
            rows[i].gravity, rows[i].limits);
        arena memory = {0};
        pb_world_info info = PB_WORLD_INFO_INIT;
        sim_warn_of_seats(world, &info, &memory);
        assert_int_equal(info.n_warnings, !!rows[i].warnings[0] + !!rows[i].warnings[1]);
        for (size_t k = 0; k < COUNT_OF(rows[i].warnings) && rows[i].warnings[k]; k++) {
            assert_contains(info.warnings[k], "\"hero\"");
            assert_contains(info.warnings[k], rows[i].warnings[k]);
        }
        arena_free(&memory);
        sim_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thrown_body_slows_no_later_than_one_with_no_input),
        cmocka_unit_test(a_spun_body_slows_no_later_either),
        cmocka_unit_test(a_player_can_still_brake_a_fall_with_less_acceleration_than_gravity),
        cmocka_unit_test(alternating_axes_gains_no_speed),
        cmocka_unit_test(a_jump_that_a_backend_gives_does_not_slow_a_run),
        cmocka_unit_test(only_the_allowed_axes_are_driven),
        cmocka_unit_test(what_is_forbidden_leaves_a_backend_s_target_alone),
        cmocka_unit_test(new_limits_bind_a_player_s_present_targets),
        cmocka_unit_test(a_seat_with_no_limits_or_that_can_fly_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
