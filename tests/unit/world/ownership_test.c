// Players and their bodies, in the engine.

#include "message.h"
#include "test_world.h"

#define SCENE                                                                                                \
    "{'bodies': [{'name': 'a', 'seat': true, " SQUARE "}, {'name': 'b', 'position': {'x': 5}, " SQUARE       \
    "}], 'vehicles': [{'name': 'car', 'position': {'y': 9}}]}"

static void give(sim *world, uint32_t body, const sim_player *player) {
    pb_ref *ref = PB_NEW(ref, .by_case = PB_REF_BY_ID, .id = body);
    assert_true(sim_give_body(world, PB_NEW(give_body, .body = ref, .player = player->id), &(fault){0}));
}

static void a_player_keeps_its_bodies_until_it_leaves(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    pb_join *join = PB_NEW(join, .take_seat = true);
    uint32_t seat;
    fault why;
    assert_true(sim_choose_seat(world, join, &seat, &why));
    const sim_player *ada = sim_join(world, 5, PB_ROLE_PLAYER, "ada", seat);
    assert_int_equal(test_world_only_event(world, PB_EVENT_KIND_PLAYER_JOINED)->player_joined->seat, 1);
    sim_drop(world, ada);
    assert_ptr_equal(sim_body_owner(test_world_entity(world, "a")), ada);
    assert_false(sim_choose_seat(world, join, &seat, &why));
    sim_leave(world, ada, PB_LEAVE_REASON_TIMED_OUT);
    assert_null(sim_body_owner(test_world_entity(world, "a")));
    assert_true(sim_choose_seat(world, join, &seat, &why));
    sim_destroy(world);
}

static void a_player_whose_seat_is_destroyed_gets_its_oldest_body_that_is_left(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    const sim_player *ada = sim_join(world, 5, PB_ROLE_PLAYER, "ada", 1);
    give(world, 3, ada);
    give(world, 2, ada);
    sim_clear_events(world);
    test_world_do(world,
                  "{'batch': {'commands': [{'destroyBody': {'body': 1}}, {'destroyBody': {'body': 2}}]}}");
    const pb_player *changed = test_world_only_event(world, PB_EVENT_KIND_PLAYER_CHANGED)->player_changed;
    assert_int_equal(changed->seat, 3);
    assert_int_equal(changed->n_bodies, 1);
    sim_destroy(world);
}

// Even those that no player is permitted to send, so that a new row of permission cannot open a hole.
static void no_command_of_a_player_gets_past_a_body_that_is_gone_missing_or_another_s(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    const sim_player *ada = sim_join(world, 5, PB_ROLE_PLAYER, "ada", 1);
    test_world_do(world, "{'destroyBody': {'body': 1}}");
    sim_hash before = sim_state_hash(world);
    unsigned tried = 0;
    for (unsigned i = 0; i < pb_client_message_descriptor.n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &pb_client_message_descriptor.fields[i];
        if (!sim_is_command(PB_NEW(client_message, .request_case = field->id)))
            continue;
        tried++;
        fault why;
        assert_false(test_world_try_player(world, ada, &why, "{'%s': {}}", field->name));
        assert_false(test_world_try_player(world, NULL, &why, "{'%s': {}}", field->name));
        if (!protobuf_c_message_descriptor_get_field_by_name(field->descriptor, "body"))
            continue;
        assert_false(test_world_try_player(world, ada, &why, "{'%s': {'body': 1}}", field->name));
        assert_int_equal(why.code, PB_ERROR_CODE_UNKNOWN_BODY);
        assert_false(test_world_try_player(world, ada, &why, "{'%s': {'body': 'car'}}", field->name));
        assert_int_equal(why.code, PB_ERROR_CODE_PERMISSION_DENIED);
    }
    assert_true(tried >= 24);
    assert_string_equal(sim_state_hash(world).text, before.text);
    sim_destroy(world);
}

static void a_scheduled_command_for_a_body_that_has_gone_fails_with_an_event(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    const sim_player *ada = sim_join(world, 5, PB_ROLE_PLAYER, "ada", 1);
    assert_true(test_world_try_player(world, ada, &(fault){0},
                                      "{'atTick': 3, 'input': {'targetAngle': {'angle': 1}}}"));
    test_world_do(world, "{'destroyBody': {'body': 1}}");
    test_world_step(world, 3);
    assert_contains(test_world_only_event(world, PB_EVENT_KIND_COMMAND_FAILED)->command_failed->message,
                    "has been destroyed");
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_player_keeps_its_bodies_until_it_leaves),
        cmocka_unit_test(a_player_whose_seat_is_destroyed_gets_its_oldest_body_that_is_left),
        cmocka_unit_test(no_command_of_a_player_gets_past_a_body_that_is_gone_missing_or_another_s),
        cmocka_unit_test(a_scheduled_command_for_a_body_that_has_gone_fails_with_an_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
