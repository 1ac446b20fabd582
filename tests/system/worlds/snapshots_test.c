// What a snapshot holds: everything at first, and then only what has changed.

#include "test_server.h"

#define ROD "'createJoint': {'name': 'rod', 'bodyA': 'floor', 'bodyB': 'box', 'distance': {}}"

static void a_joiner_gets_shapes_joints_and_the_present_state_before_its_reply(void **state) {
    test_server *test = *state;
    wire_ask(test->backend, "'world': 'yard', 'step': {'ticks': 5}");
    wire_ask(test->backend, "'world': 'yard', 'teleport': {'body': 'box', 'position': {'x': 3}}");
    wire_ask(test->backend, "'world': 'yard', " ROD);

    wire *joiner = test_server_connect(test);
    wire_send(joiner, "'world': 'yard', 'join': {}");
    const pb_snapshot *first = wire_expect(joiner, "'snapshot': {'tick': 5, 'full': true}")->snapshot;
    assert_matches(first, "'ids': [1, 2, 3, 4], 'x': [0, 3, 0, 0], 'y': [-20, 0, 10, 20], 'asleep': [1]");
    assert_matches(first, "'addedBodies': [{'id': 1}, {'id': 2}, {'id': 3}, {'id': 4}],"
                          "'addedJoints': [{'id': 1, 'bodyA': 1, 'bodyB': 2, 'joint': {'name': 'rod'}}]");
    assert_matches(first->added_bodies[1], "'mass': 1, 'body': {'name': 'box', 'userData': 'cargo',"
                                           " 'shapes': [{'box': {'width': 2, 'height': 0.5}}]}");
    wire_expect(joiner, "'reply': {'tick': 5, 'joined': {}}");
}

static void later_snapshots_hold_only_what_changed(void **state) {
    wire *member = test_server_join(*state, "yard", "");
    wire_ask(member, "'applyImpulse': {'body': 'box', 'impulse': {'x': 2}}");
    test_server_join(*state, "yard", ""); // Another's full snapshot is no reason to send this one more.
    wire_send(member, "'step': {}");
    wire_expect(member, "'snapshot': {'tick': 1, 'full': false, 'addedBodies': [], 'ids': [2],"
                        " 'velocityX': [2], 'asleep': []}");
}

static void spawns_joints_and_removals_are_explicit(void **state) {
    test_server *test = *state;
    wire *member = test_server_join(test, "yard", "");
    wire_ask(test->backend, "'world': 'yard', 'spawn': {'name': 'post', 'type': 'static'}");
    wire_expect(member, "'snapshot': {'addedBodies': [{'id': 5, 'body': {'name': 'post'}}], 'ids': [5]}");
    wire_ask(test->backend, "'world': 'yard', " ROD);
    wire_expect(member, "'snapshot': {'addedJoints': [{'id': 1}], 'addedBodies': []}");
    wire_ask(test->backend, "'world': 'yard', 'destroyJoint': {'joint': 'rod'}");
    wire_expect(member, "'snapshot': {'removedJoints': [1], 'removedBodies': []}");
    wire_ask(test->backend, "'world': 'yard', " ROD);
    wire_expect(member, "'snapshot': {'addedJoints': [{'id': 2}]}");
    wire_ask(test->backend, "'world': 'yard', 'destroyBody': {'body': 'box'}");
    wire_expect(member, "'snapshot': {'removedJoints': [2], 'removedBodies': [2], 'ids': []}");
}

static void a_sleeper_is_sent_once_more_with_its_final_pose(void **state) {
    wire *member = test_server_join(*state, "yard", "");
    wire_ask(member, "'step': {'ticks': 60}"); // The others fall asleep.
    wire_ask(member, "'spawn': {'velocity': {'x': 3}, 'linearDamping': 5, 'position': {'y': -5},"
                     " 'shapes': [{'circle': {'radius': 1}}]}");
    uint32_t step = wire_send(member, "'step': {'ticks': 300}");
    float rest =
        wire_await(member, "'snapshot': {'ids': [5], 'asleep': [5], 'velocityX': [0]}")->snapshot->x[0];
    for (const pb_server_message *message; (message = wire_next(member))->seq != step;)
        assert_int_equal(message->snapshot->n_ids, 0);

    wire *joiner = test_server_connect(*state);
    wire_send(joiner, "'world': 'yard', 'join': {}");
    assert_near(wire_expect(joiner, "'snapshot': {'ids': [1, 2, 3, 4, 5]}")->snapshot->x[4], rest, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_joiner_gets_shapes_joints_and_the_present_state_before_its_reply),
        SERVER_TEST(later_snapshots_hold_only_what_changed),
        SERVER_TEST(spawns_joints_and_removals_are_explicit),
        SERVER_TEST(a_sleeper_is_sent_once_more_with_its_final_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
