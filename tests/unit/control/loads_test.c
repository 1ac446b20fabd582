// The controllers when the body is not alone.

#include "test_world.h"

#include <stdio.h>

#define POST "{'name': 'post', 'type': 'static'}"
#define ARM                                                                                                  \
    "{'name': 'arm', 'position': {'x': 1}, 'shapes': [{'box': {'width': 2, 'height': 0.2}, 'friction': 1}]}"
#define SHOULDER "{'bodyA': 'post', 'bodyB': 'arm', 'revolute': {'anchor': {}%s}}"

// A 2 m arm hinged at one end, under gravity. `bodies` and `joints` start with a comma.
static sim *arm_world(const char *hinge, const char *bodies, const char *joints) {
    return test_world_create("{" EARTH ", 'bodies': [" POST ", " ARM "%s], 'joints': [" SHOULDER "%s]}",
                             bodies, hinge, joints);
}

static double bound_in_ticks(double angle, double acceleration, double rate) {
    return 2 * sqrt(fabs(angle) / acceleration) * rate;
}

static void check_turn(sim *world, const char *name, double target, double acceleration, const char *label) {
    double bound = bound_in_ticks(angle_wrap(target - test_world_body(world, name).angle), acceleration,
                                  sim_settings_of(world)->tick_rate);
    test_world_do(world, "{'setTargetAngle': {'body': '%s', 'angle': %.17g, 'maxAcceleration': %.17g}}", name,
                  target, acceleration);
    test_world_turn turn = test_world_watch_turn(world, name, target, (int)bound + 120);
    require(turn.settled <= bound + 6 && turn.overshoot < 0.5 * DEGREE,
            "%s: settled at tick %d, bound %.1f, overshoot %g°", label, turn.settled, bound,
            turn.overshoot / DEGREE);
}

static void the_hinged_arm_is_raised_in_23_ticks_and_sleeps_there(void **state) {
    (void)state;
    sim *world = arm_world("", "", "");
    test_world_do(world, "{'setTargetAngle': {'body': 'arm', 'angle': %.17g, 'maxAcceleration': 20}}",
                  M_PI / 4);
    test_world_turn turn = test_world_watch_turn(world, "arm", M_PI / 4, 200);
    assert_int_equal(turn.settled, 23);
    assert_near(turn.overshoot, 0, 0.01 * DEGREE);
    assert_true(test_world_body(world, "arm").asleep);
    sim_destroy(world);
}

static void any_hinged_body_with_a_weight_welded_on_holds_the_bounds(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 300; seed++) {
        uint64_t random = seed;
        unsigned rate = 30 + prng_below(&random, 211);
        double reach = prng_uniform(&random, 0.2, 3), density = prng_log_uniform(&random, 0.1, 1000);
        double damping = prng_uniform(&random, 0, 3), ratio = prng_log_uniform(&random, 0.1, 50);
        sim *world =
            test_world_create("{'tickRate': %u, " EARTH ", 'bodies': [" POST
                              ", {'name': 'arm', 'position': {'x': %g}, 'linearDamping': %g,"
                              " 'angularDamping': %g, 'shapes': [{'density': %g, %s}]},"
                              " {'name': 'weight', 'position': {'x': %g, 'y': 0.3}, 'shapes': [{'density': "
                              "%g, 'circle': {'radius': 0.4}}]}],"
                              " 'joints': [" SHOULDER "%s]}",
                              rate, reach, damping, damping, density,
                              seed % 2 ? "'box': {'width': 2, 'height': 0.2}"
                                       : "'circle': {'radius': 0.3, 'center': {'y': 0.2}}",
                              2 * reach, density * ratio, "",
                              seed % 3 ? ", {'bodyA': 'arm', 'bodyB': 'weight', 'weld': {}}" : "");
        if (seed % 3 == 0)
            test_world_do(world, "{'destroyBody': {'body': 'weight'}}");
        char label[32];
        snprintf(label, sizeof label, "seed %ju", (uintmax_t)seed);
        double target = prng_uniform(&random, -3, 3);
        check_turn(world, "arm", target, prng_log_uniform(&random, 2, 40), label);
        sim_destroy(world);
    }
}

// The arm's least time under a torque: at each angle it has the lesser of the energy that it could
// have gained since the start, and the energy that it could lose before the end.
static double weak_bound_in_ticks(double target, double torque) {
    const double inertia = 0.4 * (4.04 / 12 + 1), moment = 0.4 * 9.8;
    const int steps = 100000;
    double time = 0;
    for (int i = 0; i < steps; i++) {
        double angle = target * (i + 0.5) / steps;
        double gained = torque * fabs(angle) - moment * sin(angle);
        double losable = torque * fabs(target - angle) + moment * (sin(target) - sin(angle));
        time += fabs(target) / steps / sqrt(2 * lesser(gained, losable) / inertia);
    }
    return time * 60;
}

static void a_weak_arm_allows_for_gravity_when_it_brakes(void **state) {
    (void)state;
    const double targets[] = {1.2, -1.2, 2.8, -2.8}, torques[] = {4.5, 8, 40}; // Its weight gives 3.92 N·m.
    for (size_t i = 0; i < COUNT_OF(targets) * COUNT_OF(torques); i++) {
        sim *world = arm_world("", "", "");
        test_world_do(world, "{'setTargetAngle': {'body': 'arm', 'angle': %g, 'maxTorque': %g}}",
                      targets[i % 4], torques[i / 4]);
        test_world_turn turn = test_world_watch_turn(world, "arm", targets[i % 4], 300);
        double bound = weak_bound_in_ticks(targets[i % 4], torques[i / 4]);
        require(turn.settled <= bound + 6 && turn.overshoot < 0.5 * DEGREE, "case %zu: tick %d of %.1f, %g°",
                i, turn.settled, bound, turn.overshoot / DEGREE);
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_BLOCKED), 0);
        sim_destroy(world);
    }
}

static void one_too_weak_to_lift_itself_is_blocked(void **state) {
    (void)state;
    sim *world = arm_world("", "", "");
    test_world_do(world, "{'setTargetAngle': {'body': 'arm', 'angle': 1, 'maxTorque': 2}}");
    test_world_step(world, 300);
    assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_BLOCKED), 1);
    assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_REACHED), 0);
    sim_destroy(world);
}

static void a_handle_turns_and_carries_something_a_thousand_times_heavier(void **state) {
    (void)state;
    sim *world = test_world_create("{" EARTH ", 'bodies': [{'name': 'handle', " SQUARE
                                   "}, {'name': 'block', 'position': {'x': 3},"
                                   " 'shapes': [{'density': 250, 'box': {'width': 2, 'height': 2}}]}],"
                                   " 'joints': [{'bodyA': 'handle', 'bodyB': 'block', 'weld': {}}],"
                                   " 'targetVelocities': [{'body': 'handle', 'velocity': {'x': 2}}]}");
    test_world_step(world, 10);
    assert_near(vec2_distance(test_world_velocity(world, "handle"), vec2_of(2, 0)), 0, 2e-3);
    assert_near(test_world_body(world, "handle").angle, 0, 1e-5);
    check_turn(world, "handle", 2, 20, "handle");
    sim_destroy(world);
}

static void a_turret_holds_its_aim_on_a_hull_that_swerves(void **state) {
    (void)state;
    const char *types[] = {"dynamic", "kinematic"};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        sim *world = test_world_create(
            "{'bodies': [{'name': 'hull', 'type': '%s', 'shapes': [{'box': {'width': 4, 'height': 2}}]},"
            " {'name': 'gun', 'position': {'x': 2}, 'shapes': [{'density': 5, 'box': {'width': 2, 'height': "
            "0.2}}]}],"
            " 'joints': [{'bodyA': 'hull', 'bodyB': 'gun', 'revolute': {'anchor': {'x': 1}}}]}",
            types[i]);
        for (int leg = 0; leg < 6; leg++) {
            test_world_do(
                world,
                "{'atTick': %d, 'setTargetVelocity': {'body': 'hull', 'velocity': {'x': 8, 'y': %d}, "
                "'maxAcceleration': 20}}",
                25 * leg, leg % 2 * 12 - 6);
            test_world_do(
                world,
                "{'atTick': %d, 'setTargetAngle': {'body': 'hull', 'angle': %d, 'maxAcceleration': 10}}",
                25 * leg, leg % 2 * 2 - 1);
        }
        check_turn(world, "gun", 2, 20, types[i]);
        sim_destroy(world);
    }
}

static void the_arm_holds_as_loads_are_put_on_it_and_taken_off(void **state) {
    (void)state;
    const int densities[] = {2, 10, 30}; // up to 12 times the arm's mass
    for (size_t i = 0; i < COUNT_OF(densities); i++) {
        sim *world = arm_world("", "", "");
        test_world_do(world, "{'setTargetAngle': {'body': 'arm', 'angle': 0, 'maxAcceleration': 20}}");
        test_world_step(world, 60);
        test_world_do(
            world,
            "{'spawn': {'name': 'load', 'position': {'x': 1.5, 'y': 0.32}, 'shapes': [{'density': %d, "
            "'friction': 1,"
            " 'box': {'width': 0.4, 'height': 0.4}}]}}",
            densities[i]);
        test_world_turn loaded = test_world_watch_turn(world, "arm", 0, 240);
        require(loaded.settled < 90, "density %d: settled at tick %d", densities[i], loaded.settled);
        assert_near(test_world_body(world, "load").y, 0.31, 0.02);

        test_world_do(world, "{'setTargetAngle': {'body': 'arm', 'angle': 0.3, 'maxAcceleration': 3}}");
        test_world_turn raised = test_world_watch_turn(world, "arm", 0.3, 240);
        require(raised.settled < 90 && raised.overshoot < 0.5 * DEGREE, "density %d: tick %d, %g°",
                densities[i], raised.settled, raised.overshoot / DEGREE);

        test_world_do(world, "{'destroyBody': {'body': 'load'}}");
        assert_int_equal(test_world_watch_turn(world, "arm", 0.3, 60).settled, 0);
        sim_destroy(world);
    }
}

static void a_lift_carries_twenty_times_its_own_mass_to_a_height_and_back(void **state) {
    (void)state;
    const char *limits[] = {"'maxAcceleration': 3", "'maxForce': 280"}; // Together they weigh 206 N.
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        sim *world = test_world_create(
            "{" EARTH ", 'bodies': [{'name': 'lift', 'fixedRotation': true, " SQUARE "}, {'name': 'load',"
            " 'position': {'y': 1.01}, 'shapes': [{'density': 20, 'box': {'width': 1, 'height': 1}}]}]}");
        for (int height = 4; height >= 0; height -= 4) {
            test_world_do(world,
                          "{'setTargetPosition': {'body': 'lift', 'position': {'y': %d}, 'maxSpeed': 2, %s}}",
                          height, limits[i]);
            for (int tick = 0; tick < 300; tick++) {
                test_world_step(world, 1);
                assert_near(test_world_body(world, "lift").y, 2, 2.02);
            }
            assert_near(test_world_body(world, "lift").y, height, 1e-3);
        }
        sim_destroy(world);
    }
}

static void it_holds_a_load_that_swings_from_its_tip(void **state) {
    (void)state;
    sim *world = arm_world("",
                           ", {'name': 'load', 'position': {'x': 2.5, 'y': -1}, 'shapes': [{'density': 10, "
                           "'circle': {'radius': 0.3}}]}",
                           ", {'bodyA': 'arm', 'bodyB': 'load', 'distance': {'anchorA': {'x': 2}}}");
    test_world_do(world, "{'setTargetAngle': {'body': 'arm', 'angle': 0.5, 'maxAcceleration': 5}}");
    test_world_step(world, 50);
    for (int tick = 0; tick < 600; tick++) { // The solver's own corrections move the lighter body.
        test_world_step(world, 1);
        assert_near(test_world_body(world, "arm").angle, 0.5, 0.2 * DEGREE);
    }
    sim_destroy(world);
}

static void a_weak_wheel_on_the_ground_allows_for_rolling(void **state) {
    (void)state;
    const char *scene = "{" EARTH ", 'bodies': [{'type': 'static', 'position': {'y': -1}, 'shapes': [{'box': "
                        "{'width': 50, 'height': 1}}]},"
                        " {'name': 'wheel', 'shapes': [{'circle': {'radius': 0.5}, 'friction': 1}]}]}";
    sim *world = test_world_create("%s", scene);
    test_world_step(world, 10);
    test_world_do(world, "{'setTargetAngle': {'body': 'wheel', 'angle': 2, 'maxTorque': 0.3}}");
    test_world_turn turn = test_world_watch_turn(world, "wheel", 2, 300);
    assert_true(turn.settled < 200 && turn.overshoot < 0.5 * DEGREE);
    test_world_do(world, "{'clearTargets': {'body': 'wheel'}}");
    test_world_do(
        world, "{'setTargetPosition': {'body': 'wheel', 'position': {'x': 5}, 'axes': 'x', 'maxForce': 3}}");
    for (int tick = 0; tick < 300; tick++) {
        test_world_step(world, 1);
        assert_true(test_world_body(world, "wheel").x < 5.01);
    }
    assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_REACHED), 2);
    assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_BLOCKED), 0);
    sim_destroy(world);
}

static void a_long_barrel_keeps_to_the_limits_of_its_hull(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{'bodies': [{'name': 'hull', 'shapes': [{'density': 10, 'box': {'width': 1, 'height': 1}}]},"
        " {'name': 'gun', 'position': {'x': 2.5}, 'shapes': [{'density': 2, 'box': {'width': 5, 'height': "
        "0.2}}]}],"
        " 'joints': [{'bodyA': 'hull', 'bodyB': 'gun', 'revolute': {'anchor': {}, 'limit': {'lower': -0.5, "
        "'upper': 5}}}]}");
    test_world_do(world, "{'setTargetAngle': {'body': 'gun', 'angle': -1.5, 'maxAcceleration': 10}}");
    test_world_step(world, 200);
    assert_near(test_world_body(world, "gun").angle, -1.5, 0.1 * DEGREE);
    assert_near(test_world_body(world, "hull").angle, 0, 0.01);
    sim_destroy(world);
}

static void a_body_welded_to_one_that_cannot_turn_is_blocked(void **state) {
    (void)state;
    const char *methods[] = {"braking", "teleport"};
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        sim *world =
            test_world_create("{'bodies': [{'name': 'a', " SQUARE
                              "}, {'name': 'b', 'fixedRotation': true, 'position': {'x': 2}, " SQUARE "}],"
                              " 'joints': [{'bodyA': 'a', 'bodyB': 'b', 'weld': {}}], 'targetAngles': "
                              "[{'body': 'a', 'angle': 1, 'method': '%s'}]}",
                              methods[i]);
        test_world_step(world, 60);
        assert_near(vec2_length(test_world_position(world, "a")), 0, 1e-4);
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_BLOCKED), 1);
        sim_destroy(world);
    }
}

static void it_turns_against_a_stiff_hinge(void **state) {
    (void)state;
    sim *world = arm_world(", 'motor': {'maxTorque': 500}", "", "");
    test_world_do(world, "{'setTargetAngle': {'body': 'arm', 'angle': 1, 'maxAcceleration': 20}}");
    assert_in_range(test_world_watch_turn(world, "arm", 1, 300).settled, 26, 90);
    sim_destroy(world);
}

static void it_recovers_from_a_blow_in_mid_turn(void **state) {
    (void)state;
    sim *world = arm_world("", "", "");
    test_world_do(world, "{'setTargetAngle': {'body': 'arm', 'angle': 1, 'maxAcceleration': 20}}");
    test_world_do(
        world, "{'atTick': 10, 'applyImpulse': {'body': 'arm', 'impulse': {'y': -3}, 'point': {'x': 1.9}}}");
    test_world_step(world, 10);
    assert_true(test_world_body(world, "arm").angular_velocity < -3);
    test_world_turn turn = test_world_watch_turn(world, "arm", 1, 200);
    require(turn.settled < 80 && turn.overshoot < 0.5 * DEGREE, "tick %d, %g°", turn.settled,
            turn.overshoot / DEGREE);
    assert_int_equal(sim_event_count(world), 1);
    assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_REACHED), 1);
    sim_destroy(world);
}

static void on_a_hinge_with_limits_it_takes_the_way_that_is_open(void **state) {
    (void)state;
    const char *hinges[] = {
        "'bodyA': 'post', 'bodyB': 'arm', 'revolute': {'anchor': {}, 'limit': {'lower': -0.5, 'upper': 5}}",
        "'bodyA': 'arm', 'bodyB': 'post', 'revolute': {'anchor': {}, 'limit': {'lower': -5, 'upper': 0.5}}"};
    for (size_t i = 0; i < COUNT_OF(hinges); i++) {
        sim *world =
            test_world_create("{" EARTH ", 'bodies': [" POST ", " ARM "], 'joints': [{%s}]}", hinges[i]);
        test_world_do(world, "{'setTargetAngle': {'body': 'arm', 'angle': -2, 'maxAcceleration': 20}}");
        test_world_step(world, (int)bound_in_ticks(2 * M_PI - 2, 20, 60) + 6);
        assert_near(test_world_body(world, "arm").angle, -2, 0.1 * DEGREE);

        sim_clear_events(world);
        test_world_do(
            world,
            "{'setTargetAngle': {'body': 'arm', 'angle': -0.7}}"); // Out of reach, and nearer the lower stop.
        test_world_step(world, 120);
        assert_near(test_world_body(world, "arm").angle, -0.5, 0.1 * DEGREE);
        assert_int_equal(sim_event_count(world), 1);
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_BLOCKED), 1);
        sim_destroy(world);
    }
}

#define WALL                                                                                                 \
    "{'name': 'wall', 'position': {'x': 1.8, 'y': 0.8}, 'type': '%s', 'shapes': [{'circle': {'radius': "     \
    "0.2}, 'friction': 0}]}"

static void it_does_not_lunge_when_the_wall_goes(void **state) {
    (void)state;
    const char *limits[] = {"", ", 'maxTorque': 30", ", 'maxTorque': 1e6"};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        sim *world = test_world_create(
            "{" EARTH ", 'bodies': [" POST ", " ARM ", " WALL "], 'joints': [" SHOULDER "]}", "static", "");
        test_world_do(world, "{'setTargetAngle': {'body': 'arm', 'angle': 0.6, 'maxAcceleration': 20%s}}",
                      limits[i]);
        test_world_step(world, 600);
        assert_near(test_world_body(world, "arm").angle, 0.265, 0.01);
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_BLOCKED), 1);
        test_world_do(world, "{'destroyBody': {'body': 'wall'}}");
        test_world_turn turn = test_world_watch_turn(world, "arm", 0.6, 60);
        assert_true(turn.peak_acceleration < 20 * 1.1 && turn.overshoot < 0.1 * DEGREE && turn.settled < 22);
        sim_destroy(world);
    }
}

// The wall is a latch on a slider, whose motor holds it with a known force.
static void against_a_wall_it_keeps_within_its_torque(void **state) {
    (void)state;
    for (int holds = 0; holds <= 1; holds++) {
        sim *world = test_world_create(
            "{'bodies': [" POST ", " ARM ", {'name': 'latch', 'position': {'x': 1.5, 'y': 0.32}, "
            "'shapes': [{'circle': {'radius': 0.2}, 'friction': 0}]}],"
            " 'joints': [" SHOULDER ", {'bodyA': 'post', 'bodyB': 'latch', 'prismatic': {'axis': "
            "{'y': 1}, 'motor': {'maxForce': %g}}}]}",
            "", 30 / 1.5 * (holds ? 1.03 : 0.9));
        test_world_do(world,
                      "{'setTargetAngle': {'body': 'arm', 'angle': 0.3, 'maxSpeed': 0.2, 'maxTorque': 30}}");
        test_world_step(world, 300);
        assert_near(test_world_body(world, "arm").angle, holds ? 0.01 : 0.3, 0.03);
        sim_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hinged_arm_is_raised_in_23_ticks_and_sleeps_there),
        cmocka_unit_test(any_hinged_body_with_a_weight_welded_on_holds_the_bounds),
        cmocka_unit_test(a_weak_arm_allows_for_gravity_when_it_brakes),
        cmocka_unit_test(one_too_weak_to_lift_itself_is_blocked),
        cmocka_unit_test(a_handle_turns_and_carries_something_a_thousand_times_heavier),
        cmocka_unit_test(a_turret_holds_its_aim_on_a_hull_that_swerves),
        cmocka_unit_test(the_arm_holds_as_loads_are_put_on_it_and_taken_off),
        cmocka_unit_test(a_lift_carries_twenty_times_its_own_mass_to_a_height_and_back),
        cmocka_unit_test(it_holds_a_load_that_swings_from_its_tip),
        cmocka_unit_test(a_weak_wheel_on_the_ground_allows_for_rolling),
        cmocka_unit_test(a_long_barrel_keeps_to_the_limits_of_its_hull),
        cmocka_unit_test(a_body_welded_to_one_that_cannot_turn_is_blocked),
        cmocka_unit_test(it_turns_against_a_stiff_hinge),
        cmocka_unit_test(it_recovers_from_a_blow_in_mid_turn),
        cmocka_unit_test(on_a_hinge_with_limits_it_takes_the_way_that_is_open),
        cmocka_unit_test(it_does_not_lunge_when_the_wall_goes),
        cmocka_unit_test(against_a_wall_it_keeps_within_its_torque),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
