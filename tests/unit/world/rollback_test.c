// A step that faults leaves nothing behind.

#include "message.h"
#include "test_world.h"

#define FAR_SQUARE(name, x)                                                                                  \
    "{'name': '" name "', 'position': {'x': " #x ", 'y': 50}, 'gravityScale': 0, " SQUARE "}"

static sim *create(const char *rest) {
    sim_limits limits = sim_default_limits;
    limits.contacts = 2;
    return test_world_create_within(&limits, "{" EARTH ", %s}", rest);
}

// The next step needs more contacts than the world allows.
static void overcrowd(sim *world) {
    for (int i = 0; i < 4; i++)
        test_world_do(world, "{'spawn': {'name': 'pile%d', 'position': {'x': -90}, " SQUARE "}}", i);
}

static void mend(sim *world) {
    for (int i = 0; i < 4; i++)
        test_world_do(world, "{'destroyBody': {'body': 'pile%d'}}", i);
}

// All that can be seen of a world's state.
static buffer describe(sim *world) {
    arena memory = {0};
    buffer bytes = {0};
    pb_checkpoint *saved = sim_save(world, &memory);
    saved->world->paused = false;
    message_encode(&bytes, &saved->base);
    message_encode(&bytes, &sim_list_targets(world, PB_NEW(get_targets), &memory, &(fault){0})->base);
    buffer_append_text(&bytes, sim_state_hash(world).text);
    arena_free(&memory);
    return bytes;
}

static void assert_fault_changes_nothing(sim *world) {
    overcrowd(world);
    buffer before = describe(world);
    assert_false(sim_step(world));
    buffer after = describe(world);
    assert_int_equal(after.size, before.size);
    assert_memory_equal(after.data, before.data, before.size);
    buffer_free(&before);
    buffer_free(&after);
    mend(world);
}

static void an_angle_that_the_teleport_method_set_goes_back(void **state) {
    (void)state;
    sim *world = create("'bodies': [" FAR_SQUARE("dial", 0) "]");
    test_world_do(world,
                  "{'setTargetAngle': {'body': 'dial', 'angle': 1, 'method': 'teleport', 'maxSpeed': 6}}");
    test_world_step(world, 2);
    assert_fault_changes_nothing(world);
    assert_near(test_world_body(world, "dial").angle, 0.2, 1e-6);
    test_world_step(world, 1);
    assert_near(test_world_body(world, "dial").angle, 0.3, 1e-6);
    sim_destroy(world);
}

static void targets_keep_their_plans_and_their_time(void **state) {
    (void)state;
    sim *world = create("'bodies': [" FAR_SQUARE("turret", 0) ", " FAR_SQUARE(
        "runner", 9) "], 'targetAngles': [{'body': 'turret', 'track': 'runner'}], 'targetPositions': "
                     "[{'body': 'runner', 'position': {'x': 9, 'y': 51}, 'expireAfter': 50}]");
    assert_fault_changes_nothing(world); // They have not been planned yet.
    test_world_step(world, 5);
    assert_fault_changes_nothing(world);
    sim_destroy(world);
}

static void a_fixed_angle_and_velocity_go_back_too(void **state) {
    (void)state;
    sim *world = create("'bodies': [" FAR_SQUARE(
        "puck", 0) "], 'targetAngles': [{'body': 'puck', 'angle': 3}], "
                   "'targetVelocities': [{'body': 'puck', 'velocity': {'x': 9}, 'maxAcceleration': 6}]");
    assert_fault_changes_nothing(world);
    test_world_step(world, 5);
    assert_fault_changes_nothing(world);
    test_world_step(world, 5);
    assert_near(test_world_body(world, "puck").velocity_x, 1, 1e-5);
    sim_destroy(world);
}

static void a_failed_step_is_not_explained_as_a_load(void **state) {
    (void)state;
    sim *world =
        create("'bodies': [{'name': 'crate', 'position': {'y': 1}, " SQUARE "},"
               " {'type': 'static', 'shapes': [{'box': {'width': 20, 'height': 1}}]}],"
               " 'targetVelocities': [{'body': 'crate', 'velocity': {'x': 9}, 'maxAcceleration': 6}]");
    test_world_step(world, 10);
    overcrowd(world);
    assert_false(sim_step(world));
    pb_explain *request = PB_NEW(explain, .body = PB_NEW(ref, .by_case = PB_REF_BY_ID, .id = 1));
    pb_reply reply = PB_REPLY_INIT;
    assert_true(sim_submit(
        world, PB_NEW(client_message, .request_case = PB_CLIENT_MESSAGE_REQUEST_EXPLAIN, .explain = request),
        TEST_WORLD_CLIENT, 0, &reply, &(fault){0}));
    assert_contains(reply.explanation->text, "It is on its way");
    sim_destroy(world);
}

static void a_character_goes_back_down_a_step_and_keeps_its_press(void **state) {
    (void)state;
    sim_limits limits = sim_default_limits;
    limits.contacts = 5;
    sim *world = test_world_create_within(
        &limits,
        "{" EARTH ", 'bodies': [{'name': 'hero', 'position': {'y': 0.52}, 'character': {}, " SQUARE "},"
        " {'type': 'static', 'position': {'y': -0.5}, " SQUARE "},"
        " {'type': 'static', 'position': {'x': 1.02, 'y': -0.3}, " SQUARE "}]}");
    test_world_do(world, "{'walk': {'body': 'hero', 'speed': 1}}");
    assert_fault_changes_nothing(world);
    test_world_step(world, 5);
    assert_near(test_world_position(world, "hero").y, 0.72, 0.01);
    test_world_do(world, "{'walk': {'body': 'hero', 'jump': true}}");
    assert_fault_changes_nothing(world);
    sim_clear_events(world);
    test_world_step(world, 38);
    assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_JUMPED), 1);
    assert_near(test_world_position(world, "hero").y, 2.72, 0.03);
    sim_destroy(world);
}

static void vehicles_and_pendulums_go_back(void **state) {
    (void)state;
    sim *world = create("'bodies': [{'position': {'x': 31, 'y': -2}, " SQUARE
                        "}], 'pendulums': [{'body': 1, 'anchor': {'x': 30}}], 'vehicles': [{'name': 'car'}], "
                        "'targetVelocities': [{'body': 'car', 'velocity': {'x': 9, 'y': 2}}]");
    test_world_step(world, 40);
    assert_fault_changes_nothing(world);
    sim_destroy(world);
}

static void a_body_that_a_command_woke_does_not_go_back_to_sleep(void **state) {
    (void)state;
    sim *world = create("'bodies': [{'name': 'floor', 'type': 'static', " SQUARE
                        "}, {'name': 'crate', 'position': {'y': 1}, " SQUARE "}]");
    test_world_step(world, 120);
    assert_true(test_world_body(world, "crate").asleep);
    test_world_do(world, "{'destroyBody': {'body': 'floor'}}");
    assert_fault_changes_nothing(world);
    test_world_step(world, 60);
    assert_true(test_world_body(world, "crate").y < -3);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_angle_that_the_teleport_method_set_goes_back),
        cmocka_unit_test(targets_keep_their_plans_and_their_time),
        cmocka_unit_test(a_fixed_angle_and_velocity_go_back_too),
        cmocka_unit_test(a_failed_step_is_not_explained_as_a_load),
        cmocka_unit_test(a_character_goes_back_down_a_step_and_keeps_its_press),
        cmocka_unit_test(vehicles_and_pendulums_go_back),
        cmocka_unit_test(a_body_that_a_command_woke_does_not_go_back_to_sleep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
