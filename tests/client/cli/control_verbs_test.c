// The verbs of `detent` for targets and pendulums, against a real server.

#include "cli.h"
#include "test_client.h"

static void turn_takes_a_method_and_its_settings(void **state) {
    test_client *test = *state;
    EXPECT(0, "tick 1", "turn", "yard", "box", "1", "--method", "look-ahead-torque", "--look-ahead", "0.5");
    assert_near(test_client_step(test, 1, BOX)->angular_velocity, 4.0 / 60, 1e-5);
    EXPECT(0, "tick 2", "turn", "yard", "red", "1", "--method", "lookAheadImpulse", "--change", "45deg");
    assert_near(test_client_step(test, 1, RED)->angular_velocity, M_PI / 4, 1e-5);
}

static void face_track_and_spin_set_angular_targets(void **state) {
    test_client *test = *state;
    EXPECT(0, "takes effect", "face", "yard", "box", "-3", "3");
    assert_near(test_client_step(test, 60, BOX)->angle, 3 * M_PI / 4, 0.002);
    EXPECT(0, "takes effect", "track", "yard", "box", "red", "--forward", "1", "1");
    assert_near(test_client_step(test, 60, BOX)->angle, M_PI / 4, 0.002);
    EXPECT(0, "takes effect", "spin", "yard", "box", "-90deg");
    assert_near(test_client_step(test, 60, BOX)->angular_velocity, -M_PI / 2, 0.002);
    EXPECT(1, "must be another body", "track", "yard", "box", "box");
}

static void move_can_be_local_and_relative_by_any_method(void **state) {
    test_client *test = *state;
    EXPECT(0, "tick 1", "teleport", "yard", "red", "--velocity", "3", "0");
    EXPECT(0, "tick 1", "teleport", "yard", "box", "--angle", "90deg");
    EXPECT(0, "tick 1", "move", "yard", "box", "5", "0", "--local", "--relative-to", "red", "--method",
           "set");
    const detent_body *box = test_client_step(test, 1, BOX);
    assert_near(box->velocity.x, 3, 1e-4);
    assert_near(box->velocity.y, 5, 1e-4);
}

static void move_to_keeps_to_its_speed_and_stops_there(void **state) {
    test_client *test = *state;
    EXPECT(0, "tick 1", "move-to", "yard", "box", "-3", "4", "--axes", "x", "--max-speed", "2");
    assert_near(test_client_step(test, 30, BOX)->velocity.x, -2, 1e-4);
    const detent_body *box = test_client_step(test, 120, BOX);
    assert_near(box->position.x, -3, 0.001);
    assert_near(box->position.y, 0, 0);
}

static void wait_fails_when_the_body_is_blocked_or_the_target_expires(void **state) {
    test_client *test = *state;
    reply_to(test->client, detent_resume(test->client, NULL));
    EXPECT(1, "the body was blocked at tick ", "move-to", "yard", "ball", "0", "-10", "--wait");
    EXPECT(1, "the target expired at tick ", "turn", "yard", "box", "3", "--expire-after", "2", "--wait");
    EXPECT(1, "expired", "move", "yard", "box", "9", "0", "--expire-after", "2", "--wait");
    EXPECT(1, "expired", "move-to", "yard", "red", "9", "0", "--expire-after", "2", "--wait");
}

static void pendulums_are_added_listed_changed_and_removed(void **state) {
    test_client *test = *state;
    EXPECT(1, "createPendulum.g: ", "add-pendulum", "yard", "box", "-2", "0");
    EXPECT(0, "tick 1", "add-pendulum", "yard", "box", "-2", "0", "--mode", "driven", "--amplitude", "30deg",
           "--g", "10", "--down", "1", "0", "--phase", "180deg");
    assert_near(test_client_body(test, BOX)->position.y, -1, 1e-4);
    EXPECT(0, "box   driven    -2.000     0.000  30.0   2.983  10.00\n", "pendulums", "yard");

    EXPECT(0, "tick 1", "set-amplitude", "yard", "box", "0.25");
    json_t *list = JSON_OF("pendulums", "yard");
    assert_near(number_at(list, "pendulums.0.amplitude"), 0.25, 0);
    json_decref(list);

    EXPECT(0, "tick 1", "remove-pendulum", "yard", "box");
    test_client_body(test, BOX);
    assert_int_equal(detent_world_of(test->client)->pendulum_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(turn_takes_a_method_and_its_settings),
        CLIENT_TEST(face_track_and_spin_set_angular_targets),
        CLIENT_TEST(move_can_be_local_and_relative_by_any_method),
        CLIENT_TEST(move_to_keeps_to_its_speed_and_stops_there),
        CLIENT_TEST(wait_fails_when_the_body_is_blocked_or_the_target_expires),
        CLIENT_TEST(pendulums_are_added_listed_changed_and_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
