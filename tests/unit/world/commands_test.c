#include "test_world.h"

#define SCENE                                                                                                \
    "{'bodies': [{'name': 'b', 'seat': true, 'limits': {'maxSpeed': 4, 'maxAcceleration': 12},"              \
    " 'shapes': [{'box': {'width': 1, 'height': 1}}]}]}"

static void a_command_applies_just_before_the_step_that_makes_its_tick(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    test_world_do(world, "{'atTick': 5, 'applyImpulse': {'body': 'b', 'impulse': {'x': 60}}}");
    test_world_step(world, 4);
    assert_near(test_world_body(world, "b").velocity_x, 0, 0);
    test_world_step(world, 1);
    assert_near(test_world_body(world, "b").x, 1, 1e-6);
    test_world_do(world, "{'atTick': 2, 'teleport': {'body': 'b', 'position': {'x': 9}}}");
    assert_near(test_world_body(world, "b").x, 9, 0);
    sim_destroy(world);
}

static void commands_apply_by_tick_and_then_in_order_of_arrival(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    uint64_t random = 1;
    int last[21] = {0};
    for (int i = 1; i <= 500; i++) {
        unsigned tick = 2 + prng_below(&random, 19);
        test_world_do(world, "{'atTick': %u, 'teleport': {'body': 'b', 'position': {'x': %d}}}", tick, i);
        last[tick] = i;
    }
    for (int tick = 1; tick < 20; tick++) {
        test_world_step(world, 1);
        assert_near(test_world_body(world, "b").x, last[tick], 0);
    }
    test_world_do(
        world,
        "{'teleport': {'body': 'b', 'position': {'x': -1}}}"); // It arrives after those for tick 20.
    test_world_step(world, 1);
    assert_near(test_world_body(world, "b").x, -1, 0);
    sim_destroy(world);
}

static void a_scheduled_command_is_checked_on_receipt_and_again_at_its_tick(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    fault why;
    assert_false(test_world_try(world, &why, "{'atTick': 9, 'spawn': {'shapes': [{'circle': {}}]}}"));
    test_world_do(world,
                  "{'atTick': 3, 'spawn': {'name': 'late', 'position': {'x': 5}, 'shapes': [{'circle': "
                  "{'radius': 1}}]}}");
    test_world_do(world, "{'atTick': 3, 'setTargetAngle': {'body': 'late', 'angle': 1}}");
    test_world_do(world, "{'atTick': 4, 'seq': 42, 'destroyBody': {'body': 'never'}}");
    test_world_step(world, 5);
    assert_true(test_world_body(world, "late").angle > 0);
    const pb_event *event = test_world_only_event(world, PB_EVENT_KIND_COMMAND_FAILED);
    assert_true(event->tick == 4 && event->seq == 42 && event->client == TEST_WORLD_CLIENT);
    assert_int_equal(event->command_failed->code, PB_ERROR_CODE_UNKNOWN_BODY);
    assert_string_equal(event->command_failed->path, "destroyBody.body");
    sim_destroy(world);
}

static void the_schedule_is_bounded(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    fault why;
    int accepted = 0;
    while (accepted < 10000 &&
           test_world_try(world, &why, "{'atTick': 9, 'spawn': {'type': 'static', 'userData': '%4000d'}}", 0))
        accepted++;
    assert_in_range(accepted, 8000, 8400);
    assert_int_equal(why.code, PB_ERROR_CODE_LIMIT_EXCEEDED);
    sim_destroy(world);
}

static void a_target_is_reported_reached_once_to_the_command_that_set_it(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    test_world_do(world, "{'seq': 5, 'setTargetVelocity': {'body': 'b', 'velocity': {'x': 2}}}");
    test_world_step(world, 60);
    test_world_do(world, "{'applyImpulse': {'body': 'b', 'impulse': {'y': 1}}}");
    test_world_step(world, 60);
    test_world_do(world, "{'clearTargets': {'body': 'b'}}");
    const pb_event *event = test_world_only_event(world, PB_EVENT_KIND_REACHED);
    assert_true(event->tick == 10 && event->seq == 5 && event->reached->target == PB_TARGET_KIND_LINEAR);
    assert_int_equal(sim_event_count(world), 1);
    sim_destroy(world);
}

static void a_target_that_ends_early_says_why(void **state) {
    (void)state;
    const struct {
        const char *command;
        pb_end_reason reason;
    } cases[] = {{"'setTargetAngle': {'body': 'b', 'angle': 2}", PB_END_REASON_REPLACED},
                 {"'clearTargets': {'body': 'b'}", PB_END_REASON_CLEARED},
                 {"'destroyBody': {'body': 'b'}", PB_END_REASON_BODY_DESTROYED}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sim *world = test_world_create(SCENE);
        test_world_do(world, "{'seq': 5, 'setTargetAngle': {'body': 'b', 'angle': 1}}");
        test_world_do(world, "{'seq': 6, %s}", cases[i].command);
        const pb_event *event = test_world_only_event(world, PB_EVENT_KIND_TARGET_ENDED);
        assert_int_equal(event->seq, 5);
        assert_int_equal(event->target_ended->reason, cases[i].reason);
        sim_destroy(world);
    }
}

static void an_input_sets_both_targets_within_the_bodys_limits_and_raises_no_events(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    test_world_do(world,
                  "{'seq': 9, 'input': {'body': 'b', 'targetAngle': {'angle': 1},"
                  " 'targetVelocity': {'velocity': {'x': 50}, 'maxSpeed': 50, 'maxAcceleration': 99}}}");
    test_world_step(world, 10);
    assert_near(test_world_body(world, "b").velocity_x, 2, 1e-5);
    test_world_step(world, 50);
    assert_near(test_world_body(world, "b").velocity_x, 4, 1e-5);
    assert_near(test_world_body(world, "b").angle, 1, 1e-5);
    assert_int_equal(sim_body_last_input(test_world_entity(world, "b")), 9);
    assert_int_equal(sim_event_count(world), 0);
    sim_destroy(world);
}

static void a_departing_player_takes_its_targets_and_scheduled_inputs_along(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    test_world_do(world, "{'input': {'body': 'b', 'targetVelocity': {'velocity': {'x': 4}}}}");
    test_world_do(world, "{'atTick': 20, 'input': {'body': 'b', 'targetAngle': {'angle': 1}}}");
    test_world_do(world, "{'atTick': 30, 'applyImpulse': {'body': 'b', 'impulse': {'y': 3}}}");
    test_world_come_and_go(world, TEST_WORLD_CLIENT + 1, 1);
    test_world_step(world, 5);
    test_world_come_and_go(world, TEST_WORLD_CLIENT, 1);
    test_world_step(world, 60);
    sim_state now = test_world_body(world, "b");
    assert_near(now.velocity_x, 1, 1e-5);
    assert_near(now.velocity_y, 3, 1e-5);
    assert_near(now.angle, 0, 0);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_command_applies_just_before_the_step_that_makes_its_tick),
        cmocka_unit_test(commands_apply_by_tick_and_then_in_order_of_arrival),
        cmocka_unit_test(a_scheduled_command_is_checked_on_receipt_and_again_at_its_tick),
        cmocka_unit_test(the_schedule_is_bounded),
        cmocka_unit_test(a_target_is_reported_reached_once_to_the_command_that_set_it),
        cmocka_unit_test(a_target_that_ends_early_says_why),
        cmocka_unit_test(an_input_sets_both_targets_within_the_bodys_limits_and_raises_no_events),
        cmocka_unit_test(a_departing_player_takes_its_targets_and_scheduled_inputs_along),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
