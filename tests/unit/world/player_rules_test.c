// A player can tighten its body's limits, and never raise them.

#include "test_world.h"

#define SLOW "{'name': 'b', 'limits': {'maxSpeed': 2}, " SQUARE "}"

static void play(sim *world, const char *command) {
    fault why;
    require(test_world_try_as(world, 1, &why, "{%s}", command), "%s", fault_describe(&why).text);
}

static void the_default_acceleration_is_the_ceiling(void **state) {
    (void)state;
    static const char *const attempts[] = {
        "'setTargetVelocity': {'body': 1, 'velocity': {'x': 99}, 'maxAcceleration': 1e15}",
        "'setTargetVelocity': {'body': 1, 'velocity': {'x': 99}, 'maxForce': 1e15}",
        "'setTargetVelocity': {'body': 1, 'velocity': {'x': 99}, 'method': 'force'}",
        "'setTargetPosition': {'body': 1, 'position': {'x': 99}, 'maxForce': 1e15}",
        "'setTargetAngle': {'body': 1, 'angle': 3, 'method': 'lookAheadImpulse'}",
        "'setTargetAngle': {'body': 1, 'angle': 3, 'maxTorque': 1e15}",
        "'atTick': 2, 'setTargetVelocity': {'body': 1, 'velocity': {'x': 99}, 'maxAcceleration': 1e15}"};
    for (size_t i = 0; i < COUNT_OF(attempts); i++) {
        sim *world = test_world_create("{'bodies': [{'name': 'b', " SQUARE "}]}");
        play(world, attempts[i]);
        test_world_step(world, strstr(attempts[i], "atTick") ? 2 : 1);
        assert_near(test_world_body(world, "b").velocity_x + test_world_body(world, "b").angular_velocity,
                    100.0 / 60, 1e-4);
        sim_destroy(world);
    }
}

static void shortcuts_and_other_bodies_are_denied(void **state) {
    (void)state;
    static const char *const attempts[] = {
        "'setTargetVelocity': {'body': 1, 'velocity': {}, 'method': 'set'}",
        "'atTick': 9, 'setTargetAngle': {'body': 1, 'angle': 1, 'method': 'teleport'}",
        "'setTargetAngle': {'body': 1, 'track': 2}", "'shiftGear': {'body': 1, 'gear': 1, 'immediate': true}",
        "'clearTargets': {'body': 2}"};
    sim *world = test_world_create(
        "{'playerArea': {'width': 9, 'height': 9}, 'vehicles': [{}, {'position': {'y': 50}}]}");
    for (size_t i = 0; i < COUNT_OF(attempts); i++) {
        fault why;
        assert_false(test_world_try_as(world, 1, &why, "{%s}", attempts[i]));
        assert_int_equal(why.code, PB_ERROR_CODE_PERMISSION_DENIED);
    }
    sim_destroy(world);
}

static void relative_to_carries_only_a_rider(void **state) {
    (void)state;
    for (int gap = 0; gap <= 1; gap++) {
        sim *world =
            test_world_create("{" EARTH ", 'bodies': [" SLOW
                              ", {'type': 'kinematic', 'position': {'y': %d}, 'velocity': {'x': 10}, "
                              "'shapes': [{'box': {'width': 99, 'height': 1}}]}]}",
                              gap ? 50 : -1);
        play(world, "'setTargetVelocity': {'body': 1, 'velocity': {'x': 9}, 'axes': 'x', 'relativeTo': 2}");
        test_world_step(world, 60);
        assert_near(test_world_velocity(world, "b").x, gap ? 2 : 12, 0.01);
        sim_destroy(world);
    }
}

static void chasing_a_body_that_it_shoves_gains_no_speed(void **state) {
    (void)state;
    for (int method = 0; method <= 2; method += 2) {
        sim *world = test_world_create(
            "{'bodies': [" SLOW ", {'position': {'x': 1.1}, 'shapes': [{'circle': {'radius': 0.5}}]}]}");
        fault why;
        assert_true(test_world_try_as(
            world, 1, &why,
            "{'setTargetVelocity': {'body': 1, 'velocity': {'x': 9}, 'relativeTo': 2, 'method': %d}}",
            method));
        test_world_step(world, 600);
        assert_true(test_world_velocity(world, "b").x < 2.5);
        sim_destroy(world);
    }
}

static void turning_while_driving_one_axis_gains_no_speed(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [" SLOW "]}");
    play(world, "'setTargetAngle': {'body': 1, 'angularVelocity': 1}");
    play(world, "'setTargetVelocity': {'body': 1, 'velocity': {'x': 9}, 'axes': 'x', 'local': true}");
    test_world_step(world, 600);
    assert_near(vec2_length(test_world_velocity(world, "b")), 2, 0.01);
    sim_destroy(world);
}

static void under_a_player_area_explain_names_no_obstacle(void **state) {
    (void)state;
    sim *world =
        test_world_create("{'playerArea': {'width': 9, 'height': 9}, 'bodies': [" SLOW
                          ", {'name': 'secret', 'type': 'static', 'position': {'x': 1.1}, " SQUARE "}]}");
    play(world, "'input': {'body': 1, 'targetVelocity': {'velocity': {'x': 2}}}");
    play(world, "'atTick': 40, 'explain': {'body': 1}");
    test_world_step(world, 40);
    const pb_explanation *said = test_world_only_event(world, PB_EVENT_KIND_EXPLANATION)->explanation;
    assert_contains(said->text, "against another body");
    assert_int_equal(said->obstacle, 0);
    sim_destroy(world);
}

static void a_player_has_a_share_of_the_schedule_and_takes_only_its_own_commands_along(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [" SLOW "]}");
    const char *later = "'atTick': 9, 'setTargetVelocity': {'body': 1, 'velocity': {'x': 1}}";
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 256; i++)
            play(world, later);
        fault why;
        assert_false(test_world_try_as(world, 1, &why, "{%s}", later));
        assert_int_equal(why.code, PB_ERROR_CODE_LIMIT_EXCEEDED);
        test_world_do(world, "{'setTargetAngle': {'body': 1, 'angle': 1}}");
        test_world_come_and_go(world, TEST_WORLD_CLIENT, 1);
    }
    test_world_step(world, 60);
    assert_near(test_world_velocity(world, "b").x, 0, 0);
    assert_near(test_world_body(world, "b").angle, 1, 1e-4);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_acceleration_is_the_ceiling),
        cmocka_unit_test(shortcuts_and_other_bodies_are_denied),
        cmocka_unit_test(relative_to_carries_only_a_rider),
        cmocka_unit_test(chasing_a_body_that_it_shoves_gains_no_speed),
        cmocka_unit_test(turning_while_driving_one_axis_gains_no_speed),
        cmocka_unit_test(under_a_player_area_explain_names_no_obstacle),
        cmocka_unit_test(a_player_has_a_share_of_the_schedule_and_takes_only_its_own_commands_along),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
