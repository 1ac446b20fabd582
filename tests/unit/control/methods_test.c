// The classic recipes keep their well-known feel, faults and all.

#include "test_world.h"

static test_world_turn quarter_turn(const char *shape, const char *options, int ticks) {
    sim *world = test_world_create(
        "{'bodies': [{'name': 'b', 'shapes': [{'box': {'width': 1, 'height': 1%s}}]}]}", shape);
    test_world_do(world, "{'setTargetAngle': {'body': 'b', 'angle': %.17g, %s}}", M_PI / 2, options);
    test_world_turn turn = test_world_watch_turn(world, "b", M_PI / 2, ticks);
    sim_destroy(world);
    return turn;
}

static void the_clamped_impulse_brakes_too_late(void **state) {
    (void)state;
    test_world_turn slow = quarter_turn("", "'method': 'lookAheadImpulse', 'change': 0.017453293", 7000);
    assert_near(slow.overshoot / DEGREE, 86.8, 0.1);
    assert_near(slow.settled, 5440, 30);
    test_world_turn brisk = quarter_turn("", "'method': 'lookAheadImpulse', 'change': 0.33333333", 400);
    assert_near(brisk.overshoot / DEGREE, 78.4, 0.1);
    assert_near(brisk.settled, 295, 1);
}

static void unclamped_look_ahead_lands_at_once_even_off_centre(void **state) {
    (void)state;
    const char *methods[] = {"'method': 'lookAheadImpulse'", "'method': 'lookAheadTorque'"};
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        test_world_turn turn = quarter_turn(", 'center': {'x': 0.3}", methods[i], 60);
        assert_int_equal(turn.settled, 1);
        assert_near(turn.overshoot, 0, 1e-5);
    }
}

static void a_longer_look_ahead_is_softer(void **state) {
    (void)state;
    test_world_turn impulse = quarter_turn("", "'method': 'lookAheadImpulse', 'lookAhead': 0.5", 400);
    assert_near(impulse.peak_speed, M_PI, 1e-4);
    assert_near(impulse.settled, log(900) / -log(1 - 1 / 30.0), 1);
    test_world_turn torque = quarter_turn("", "'method': 'lookAheadTorque', 'lookAhead': 0.5", 900);
    assert_near(torque.peak_acceleration, 2 * M_PI, 1e-3);
    assert_near(torque.overshoot / (M_PI / 2), exp(-M_PI / sqrt(3)), 0.01); // a damping ratio of a half
}

static void constant_torque_swings_for_ever(void **state) {
    (void)state;
    test_world_turn turn = quarter_turn("", "'method': 'constantTorque', 'maxTorque': 2", 3000);
    assert_near(turn.peak_acceleration, 12, 1e-3);
    assert_true(turn.overshoot > 80 * DEGREE && turn.settled > 2990);
}

static void a_recipe_obeys_the_limits_that_are_given(void **state) {
    (void)state;
    test_world_turn turn =
        quarter_turn("", "'method': 'lookAheadImpulse', 'maxSpeed': 2, 'maxTorque': 5", 300);
    assert_near(turn.peak_speed, 2, 1e-5);
    assert_near(turn.peak_acceleration, 30, 1e-3);
}

static void teleport_is_exact_and_passes_through_obstacles(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{'bodies': [{'name': 'b', 'shapes': [{'box': {'width': 4, 'height': 0.1}}]},"
        " {'type': 'static', 'position': {'x': 1.2, 'y': 1.2}, 'shapes': [{'circle': {'radius': 0.05}}]}]}");
    test_world_do(world,
                  "{'setTargetAngle': {'body': 'b', 'angle': 1.5, 'method': 'teleport', 'maxSpeed': 18}}");
    for (int tick = 1; tick <= 5; tick++) {
        test_world_step(world, 1);
        assert_near(test_world_body(world, "b").angle, 0.3 * tick, 1e-6);
    }
    test_world_step(world, 40);
    assert_true(test_world_body(world, "b").asleep);
    assert_int_equal(test_world_only_event(world, PB_EVENT_KIND_REACHED)->tick, 5);
    sim_destroy(world);
}

static void the_velocity_recipes_fall_short_under_damping(void **state) {
    (void)state;
    const struct {
        const char *options;
        double first, last;
    } cases[] = {{"'method': 'set', 'maxAcceleration': 6", 4.615, 4.615},
                 {"'method': 'force'", 4.615, 4.615},
                 {"'method': 'force', 'maxForce': 65", 1, 4.615},
                 {"'maxAcceleration': 60", 1, 5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sim *world = test_world_create("{'bodies': [{'name': 'b', 'linearDamping': 5, " SQUARE "}]}");
        test_world_do(world, "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': 5}, %s}}",
                      cases[i].options);
        test_world_step(world, 1);
        assert_near(test_world_velocity(world, "b").x, cases[i].first, 1e-3);
        test_world_step(world, 60);
        assert_near(test_world_velocity(world, "b").x, cases[i].last, 1e-3);
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_REACHED), 1);
        sim_destroy(world);
    }
}

static void a_recipe_uses_the_inertia_about_the_hinge(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{'bodies': [{'name': 'a', 'type': 'static'}, {'name': 'b', 'position': {'x': 2}, " SQUARE "}],"
        " 'joints': [{'bodyA': 'a', 'bodyB': 'b', 'revolute': {'anchor': {}}}]}");
    test_world_do(world, "{'setTargetAngle': {'body': 'b', 'angle': 0.05, 'method': 'lookAheadImpulse'}}");
    assert_int_equal(test_world_watch_turn(world, "b", 0.05, 30).settled, 1);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clamped_impulse_brakes_too_late),
        cmocka_unit_test(unclamped_look_ahead_lands_at_once_even_off_centre),
        cmocka_unit_test(a_longer_look_ahead_is_softer),
        cmocka_unit_test(constant_torque_swings_for_ever),
        cmocka_unit_test(a_recipe_obeys_the_limits_that_are_given),
        cmocka_unit_test(teleport_is_exact_and_passes_through_obstacles),
        cmocka_unit_test(the_velocity_recipes_fall_short_under_damping),
        cmocka_unit_test(a_recipe_uses_the_inertia_about_the_hinge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
