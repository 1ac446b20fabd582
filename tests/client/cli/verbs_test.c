// The verbs of `detent` that do one thing and end, against a real server.

#include "cli.h"
#include "scratch.h"
#include "test_client.h"

static void worlds_are_created_listed_and_destroyed(void **state) {
    test_client *test = *state;
    EXPECT(0, "created pit: 104 bodies, 16 seats, 60 Hz, paused", "create", "pit", "arena", "--paused");
    EXPECT(1, "pit", "create", "pit", "arena");
    EXPECT(0, "pit   paused     0  60     104     16", "worlds");
    EXPECT(0, "destroyed pit", "destroy", "pit");
    EXPECT(1, "pit", "destroy", "pit");

    json_t *list = JSON_OF("worlds");
    assert_int_equal(json_array_size(json_at(list, "worlds")), 1);
    assert_string_equal(string_at(list, "worlds.0.name"), "yard");
    assert_near(number_at(list, "worlds.0.tick"), 0, 0);
    json_decref(list);
}

static void create_takes_a_file_and_traces_the_servers_refusal_back_to_its_line(void **state) {
    test_client *test = *state;
    scratch good = scratch_create("good.json", "\xef\xbb\xbf{\"tick_rate\": 30}\r\n");
    EXPECT(0, "0 bodies, 0 seats, 30 Hz", "create", "slow", good.path);
    scratch_remove(&good);

    scratch solo = scratch_create(
        "solo.json",
        "{\"bodies\": [{\"type\": \"kinematic\", \"seat\": true, \"limits\": {\"maxSpeed\": 1}}]}");
    EXPECT(0, "1 body, 1 seat, 60 Hz", "create", "solo", solo.path);
    scratch_remove(&solo);

    scratch bad = scratch_create("bad.json", "{\"bodies\": [\n {\"type\": \"static\"},\n"
                                             " {\"shapes\": [{\"circle\": {\"radius\": -1}}]}]}");
    EXPECT(2, "bad.json:3:26: bodies[1].shapes[0].circle.radius: ", "create", "w", bad.path);
    scratch_remove(&bad);
    EXPECT(2, "there is no file \"arenna\"", "create", "w", "arenna");
}

static void ping_reports_the_version_and_a_worlds_tick(void **state) {
    test_client *test = *state;
    test_client_step(test, 5, BOX);
    EXPECT(0, "detentd " DETENT_VERSION, "ping");
    EXPECT(0, "\"capabilities\": [\"hello\", \"ping\", ", "ping", "--json");
    json_t *pong = JSON_OF("ping", "yard");
    assert_near(number_at(pong, "tick"), 5, 0);
    assert_true(number_at(pong, "roundTripMs") > 0);
    json_decref(pong);
}

static void step_resume_and_pause_control_the_clock(void **state) {
    test_client *test = *state;
    EXPECT(0, "tick 1, state hash ", "step", "yard");
    EXPECT(0, "{\"tick\": 5, \"stepped\": {\"stateHash\": ", "step", "yard", "4", "--json");
    EXPECT(0, "takes effect at tick 9", "pause", "yard", "--at-tick", "9");
    EXPECT(0, "takes effect at tick 6", "resume", "yard");
    assert_non_null(detent_wait_tick(test->client, 8, PATIENCE_MS));
    EXPECT(0, "tick 9, ", "step", "yard");
}

static void state_shows_every_body_or_one(void **state) {
    test_client *test = *state;
    EXPECT(0, " 1  floor  0.000  -20.000  0.0  0.000  0.000    0.0  static\n", "state", "yard");
    EXPECT(1, "no body is named \"bx\"", "state", "yard", "bx");
    EXPECT(1, "nowhere", "state", "nowhere");
    json_t *one = JSON_OF("state", "yard", "3");
    assert_int_equal(json_array_size(json_at(one, "bodies")), 1);
    assert_string_equal(string_at(one, "bodies.0.name"), "ball");
    assert_near(number_at(one, "bodies.0.position.y"), -15, 0);
    json_decref(one);
}

static void bodies_and_joints_show_their_definitions(void **state) {
    test_client *test = *state;
    EXPECT(0, " 2  box    dynamic  no    1.000  box      cargo\n", "bodies", "yard");
    EXPECT(0, " 1  rod   distance  floor   ball\n", "joints", "yard");
    json_t *bodies = JSON_OF("bodies", "yard"), *joints = JSON_OF("joints", "yard");
    assert_near(number_at(bodies, "bodies.1.body.shapes.0.box.width"), 2, 0);
    assert_near(number_at(joints, "joints.0.bodyB"), BALL, 0);
    json_decref(bodies);
    json_decref(joints);
}

static void user_data_cannot_put_control_characters_on_a_terminal(void **state) {
    test_client *test = *state;
    const char *body = "{\"type\": \"static\", \"userData\": \"a\\u001b[2J\\n\\u009bz\"}";
    reply_to(test->client, detent_spawn(test->client, body, NULL));
    EXPECT(0, "a?[2J???z\n", "bodies", "yard");
    child process;
    child_start_on_terminal(
        &process, ARGS(DETENT_PATH, "--server", test->server.address, "bodies", "yard", "--json"), 24, 80);
    cli_finish(&process, 0, "a\\u001B[2J\\n\\u009Bz");
}

static void turn_takes_degrees_and_radians_of_either_sign(void **state) {
    test_client *test = *state;
    static const struct {
        const char *word;
        double angle;
    } cases[] = {{"90deg", M_PI / 2}, {"-45°", -M_PI / 4}, {"-.5rad", -0.5}, {"2", 2}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        EXPECT(0, "takes effect", "turn", "yard", "box", cases[i].word);
        assert_near(test_client_step(test, 60, BOX)->angle, cases[i].angle, 0.002);
    }
    EXPECT(0, "takes effect", "--max-speed", "30deg", "turn", "yard", "box", "0");
    assert_near(test_client_step(test, 10, BOX)->angular_velocity, -M_PI / 6, 0.001);
    EXPECT(1, "setTargetAngle.body: ", "turn", "yard", "floor", "1");
}

static void wait_returns_when_the_target_is_reached_and_fails_when_it_is_not(void **state) {
    test_client *test = *state;
    EXPECT(1, "not reached within 0.5 s", "turn", "yard", "box", "1", "--wait", "--timeout", "0.5");
    reply_to(test->client, detent_resume(test->client, NULL));
    EXPECT(0, "reached at tick ", "move", "yard", "box", "1", "0", "--wait");

    json_t *event = JSON_OF("turn", "yard", "box", "-90deg", "--wait");
    assert_string_equal(string_at(event, "reached.target"), "angular");
    assert_non_null(detent_wait_tick(test->client, (uint64_t)number_at(event, "tick"), PATIENCE_MS));
    assert_near(test_client_body(test, BOX)->angle, -M_PI / 2, 0.002);
    json_decref(event);
}

static void move_accelerates_within_its_limit_until_cleared(void **state) {
    test_client *test = *state;
    EXPECT(0, "tick 1", "move", "yard", "box", "-5", "5", "--axes", "X", "--max-force", "2");
    EXPECT(0, "tick 31", "clear", "yard", "box", "linear", "--at-tick=31");
    const detent_body *box = test_client_step(test, 60, BOX);
    assert_near(box->velocity.x, -1, 0.01);
    assert_near(box->velocity.y, 0, 1e-6);
}

static void teleport_and_impulse_change_a_bodys_state(void **state) {
    test_client *test = *state;
    EXPECT(0, "tick 1", "teleport", "yard", "box", "-3", "4", "--velocity", "-1", "0");
    EXPECT(0, "tick 1", "impulse", "yard", "box", "0", "2", "--point", "-2", "4");
    const detent_body *box = test_client_body(test, BOX);
    assert_near(box->position.x, -3, 0);
    assert_near(box->velocity.x, -1, 1e-6);
    assert_near(box->velocity.y, 2, 1e-6);
    assert_near(box->angular_velocity, 2 / box->inertia, 1e-4);

    EXPECT(0, "tick 1", "teleport", "yard", "box", "--angle", "90deg", "--angular-velocity", "0");
    EXPECT(0, "tick 1", "impulse", "yard", "box", "0", "0", "--angular-impulse", "-0.1");
    box = test_client_body(test, BOX);
    assert_near(box->position.y, 4, 1e-6);
    assert_near(box->angle, M_PI / 2, 1e-6);
    assert_near(box->angular_velocity, -0.1 / box->inertia, 1e-4);
}

static void bodies_and_joints_are_added_and_removed(void **state) {
    test_client *test = *state;
    EXPECT(0, "\"bodyId\": 6", "spawn", "yard", "{\"name\": \"-peg\", \"type\": \"static\"}", "--json");
    EXPECT(1, "JSON:1:2: name: ", "spawn", "yard", "{\"name\": \"box\", \"type\": \"static\"}");
    EXPECT(0, "joint 2 takes effect", "add-joint", "yard",
           "{\"bodyA\": 6, \"bodyB\": \"box\", \"revolute\": {}}");
    EXPECT(0, "tick 1", "remove-joint", "yard", "rod");
    test_client_body(test, BOX);
    const detent_world *world = detent_world_of(test->client);
    assert_int_equal(world->joint_count, 1);
    assert_int_equal(world->joints[0].kind, DETENT_JOINT_REVOLUTE);

    EXPECT(0, "tick 1", "remove", "yard", "--", "-peg");
    test_client_body(test, BOX);
    assert_int_equal(world->body_count, YARD_BODIES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(worlds_are_created_listed_and_destroyed),
        CLIENT_TEST(create_takes_a_file_and_traces_the_servers_refusal_back_to_its_line),
        CLIENT_TEST(ping_reports_the_version_and_a_worlds_tick),
        CLIENT_TEST(step_resume_and_pause_control_the_clock),
        CLIENT_TEST(state_shows_every_body_or_one),
        CLIENT_TEST(bodies_and_joints_show_their_definitions),
        CLIENT_TEST(user_data_cannot_put_control_characters_on_a_terminal),
        CLIENT_TEST(turn_takes_degrees_and_radians_of_either_sign),
        CLIENT_TEST(wait_returns_when_the_target_is_reached_and_fails_when_it_is_not),
        CLIENT_TEST(move_accelerates_within_its_limit_until_cleared),
        CLIENT_TEST(teleport_and_impulse_change_a_bodys_state),
        CLIENT_TEST(bodies_and_joints_are_added_and_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
