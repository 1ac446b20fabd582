// libdetent's targets and pendulums, against a real server.

#include "test_client.h"

#define TURN(...)                                                                                            \
    detent_set_target_angle(test->client, &(detent_target_angle){.body.id = BOX, __VA_ARGS__}, NULL)
#define MOVE(...)                                                                                            \
    detent_set_target_velocity(test->client, &(detent_target_velocity){.body.id = BOX, __VA_ARGS__}, NULL)

static const double DT = 1.0 / 60;
static const detent_ref box_ref = {.id = BOX};

static const char *why_unreached(const test_client *test, detent_request request, detent_error_code code) {
    return failure_of(test->client, detent_wait_reached(test->client, request, PATIENCE_MS), code)->text;
}

// Returns the box after one tick of a request, and then stops it at the origin.
static detent_body first_tick(const test_client *test, detent_request request) {
    reply_to(test->client, request);
    detent_body box = *test_client_step(test, 1, BOX);
    detent_placement rest = {box_ref, &(detent_vec2){0}, &(detent_vec2){0}, &(double){0}, &(double){0}};
    detent_teleport(test->client, &rest, NULL);
    return box;
}

static void each_angle_method_follows_its_recipe(void **state) {
    test_client *test = *state;
    detent_body box = first_tick(test, TURN(.angle = 1, .method = DETENT_ANGLE_TELEPORT, .max_speed = 6));
    assert_near(box.angle, 6 * DT, 1e-5);
    assert_near(box.angular_velocity, 0, 0);
    box = first_tick(test, TURN(.angle = 0.001, .method = DETENT_ANGLE_CONSTANT_TORQUE, .max_torque = 6));
    assert_near(box.angular_velocity, 6 / box.inertia * DT, 1e-5);
    box = first_tick(test, TURN(.angle = 1, .method = DETENT_ANGLE_LOOK_AHEAD_TORQUE, .look_ahead = 0.5));
    assert_near(box.angular_velocity, 4 * DT, 1e-5);
    box = first_tick(test, TURN(.angle = 1, .method = DETENT_ANGLE_LOOK_AHEAD_IMPULSE, .change = 0.25));
    assert_near(box.angular_velocity, 0.25, 1e-5);
}

static void each_velocity_method_follows_its_recipe(void **state) {
    test_client *test = *state;
    assert_near(first_tick(test, MOVE(.velocity.x = 9)).velocity.x, 100 * DT, 1e-5);
    assert_near(first_tick(test, MOVE(.velocity.x = 9, .method = DETENT_VELOCITY_FORCE)).velocity.x, 9, 1e-4);
    detent_request set = MOVE(.velocity.x = 9, .method = DETENT_VELOCITY_SET, .max_force = 1);
    assert_near(first_tick(test, set).velocity.x, 9, 1e-5);
}

static void a_body_faces_a_point_or_a_body_or_spins(void **state) {
    test_client *test = *state;
    TURN(.point = &(detent_vec2){-3, 3});
    assert_near(test_client_step(test, 60, BOX)->angle, 3 * M_PI / 4, 0.002);
    TURN(.track.name = "red", .forward = {1, 1});
    assert_near(test_client_step(test, 60, BOX)->angle, M_PI / 4, 0.002);
    TURN(.angular_velocity = &(double){-2});
    assert_near(test_client_step(test, 60, BOX)->angular_velocity, -2, 0.002);
}

static void an_angular_target_with_two_aims_is_not_sent(void **state) {
    test_client *test = *state;
    const char *why = why_unreached(test, TURN(.angle = 1, .track.id = RED), DETENT_ERROR_INVALID_ARGUMENT);
    assert_contains(why, "setTargetAngle: must have only one of");
    detent_target_angle both = {.point = &(detent_vec2){0}, .angular_velocity = &(double){0}};
    assert_int_equal(detent_send_input(test->client, &(detent_input){.angle = &both}, NULL), 0);
}

static void a_velocity_can_be_local_and_on_top_of_another_bodys(void **state) {
    test_client *test = *state;
    detent_teleport(test->client, &(detent_placement){.body.id = RED, .velocity = &(detent_vec2){3, 0}},
                    NULL);
    detent_teleport(test->client, &(detent_placement){.body.id = BOX, .angle = &(double){M_PI / 2}}, NULL);
    MOVE(.velocity.x = 1, .local = true, .relative_to.name = "red");
    const detent_body *box = test_client_step(test, 30, BOX);
    assert_near(box->velocity.x, 3, 0.01);
    assert_near(box->velocity.y, 1, 0.01);
}

static void an_input_can_carry_a_position(void **state) {
    test_client *test = *state;
    detent_client *player = test_client_connect(test);
    detent_join(player, "yard", &(detent_join_options){.seat.id = RED});
    detent_target_position goal = {.position = {4, 0}, .axes = DETENT_AXES_X};
    detent_send_input(player, &(detent_input){.position = &goal}, NULL);
    reply_to(player, detent_ping(player, NULL));
    const detent_body *red = test_client_step(test, 60, RED);
    assert_near(red->position.x, 4, 0.001);
    assert_near(red->position.y, 10, 0.001);
    detent_close(player);
}

static void a_wait_fails_once_when_blocked_and_can_then_go_on(void **state) {
    test_client *test = *state;
    detent_target_position beyond_the_rod = {.body.id = BALL, .position = {0, -10}};
    detent_request move = detent_set_target_position(test->client, &beyond_the_rod, NULL);
    test_client_step(test, 120, BALL);
    assert_contains(why_unreached(test, move, DETENT_ERROR_TARGET_BLOCKED), "blocked at tick");

    detent_destroy_joint(test->client, (detent_ref){.name = "rod"}, NULL);
    assert_near(test_client_step(test, 120, BALL)->position.y, -10, 0.001);
    assert_non_null(detent_wait_reached(test->client, move, PATIENCE_MS));
}

static void a_poll_says_which_target_is_blocked(void **state) {
    test_client *test = *state;
    detent_set_target_velocity(test->client, &(detent_target_velocity){.body.id = BALL, .velocity.y = 1},
                               NULL);
    detent_step(test->client, NULL, 120);
    const detent_message *event = next_of_kind(test->client, DETENT_MESSAGE_BLOCKED);
    assert_int_equal(event->body, BALL);
    assert_int_equal(event->target, DETENT_TARGET_LINEAR);
}

static void a_wait_says_why_a_target_ended(void **state) {
    test_client *test = *state;
    detent_request brief = MOVE(.velocity.x = 50, .expire_after = 3), tracking = TURN(.track.id = RED);
    detent_destroy_body(test->client, (detent_ref){.id = RED}, NULL);
    assert_near(test_client_step(test, 10, BOX)->velocity.x, 3 * 100 * DT, 1e-4);
    assert_contains(why_unreached(test, brief, DETENT_ERROR_TARGET_ENDED), "expired");
    assert_contains(why_unreached(test, tracking, DETENT_ERROR_TARGET_ENDED), "follows was destroyed");

    detent_request doomed = TURN(.angle = 3);
    detent_destroy_world(test->client, NULL);
    assert_contains(why_unreached(test, doomed, DETENT_ERROR_TARGET_ENDED), "world was destroyed");
}

static void a_pendulum_is_mirrored_from_its_creation_to_its_end(void **state) {
    test_client *test = *state;
    detent_client *client = test->client;
    const detent_world *world = detent_world_of(client);
    detent_pendulum_options options = {.body = box_ref, .anchor = {3, 4}, .g = 10};
    reply_to(client, detent_create_pendulum(client, &options, NULL));
    assert_int_equal(world->pendulum_count, 1);
    assert_int_equal(world->pendulums->body, BOX);
    assert_int_equal(world->pendulums->mode, DETENT_PENDULUM_SUSTAINED);
    assert_near(world->pendulums->anchor.y, 4, 0);
    assert_near(world->pendulums->down.y, -1, 0);
    assert_near(world->pendulums->amplitude, atan2(3, 4), 1e-5);

    reply_to(client, detent_set_pendulum_amplitude(client, box_ref, 0, NULL));
    assert_int_equal(world->pendulum_count, 1);
    assert_near(world->pendulums->amplitude, 0, 0);
    assert_near(world->pendulums->period, 2 * M_PI * sqrt((25 + test_client_body(test, BOX)->inertia) / 50),
                1e-4);

    reply_to(client, detent_destroy_pendulum(client, box_ref, NULL));
    assert_int_equal(world->pendulum_count, 0);
    reply_to(client, detent_create_pendulum(client, &options, NULL));
    reply_to(client, detent_destroy_body(client, box_ref, NULL));
    assert_int_equal(world->pendulum_count, 0);
}

static void a_phase_of_zero_starts_a_pendulum_at_the_end_of_its_swing(void **state) {
    test_client *test = *state;
    detent_pendulum_options options = {.body = box_ref,
                                       .anchor.x = -2,
                                       .mode = DETENT_PENDULUM_DRIVEN,
                                       .amplitude = &(double){0.5},
                                       .g = 10,
                                       .down.x = 7,
                                       .phase = &(double){0}};
    reply_to(test->client, detent_create_pendulum(test->client, &options, NULL));
    assert_near(test_client_body(test, BOX)->position.y, 2 * sin(0.5), 1e-4);
    assert_int_equal(detent_world_of(test->client)->pendulums->mode, DETENT_PENDULUM_DRIVEN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(each_angle_method_follows_its_recipe),
        CLIENT_TEST(each_velocity_method_follows_its_recipe),
        CLIENT_TEST(a_body_faces_a_point_or_a_body_or_spins),
        CLIENT_TEST(an_angular_target_with_two_aims_is_not_sent),
        CLIENT_TEST(a_velocity_can_be_local_and_on_top_of_another_bodys),
        CLIENT_TEST(an_input_can_carry_a_position),
        CLIENT_TEST(a_wait_fails_once_when_blocked_and_can_then_go_on),
        CLIENT_TEST(a_poll_says_which_target_is_blocked),
        CLIENT_TEST(a_wait_says_why_a_target_ended),
        CLIENT_TEST(a_pendulum_is_mirrored_from_its_creation_to_its_end),
        CLIENT_TEST(a_phase_of_zero_starts_a_pendulum_at_the_end_of_its_swing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
