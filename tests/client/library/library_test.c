// libdetent against a real server.

#include "test_client.h"

#include <poll.h>
#include <stdio.h>

#define YARD (&(detent_route){.world = "yard"})
#define AT(tick) (&(detent_route){.at_tick = (tick)})
#define PEBBLE                                                                                               \
    "{\"name\": \"pebble\", \"position\": {\"x\": 9}, \"shapes\": [{\"circle\": {\"radius\": 0.1}}]}"

static detent_request turn_box(detent_client *client, double angle, const detent_route *route) {
    return detent_set_target_angle(client, &(detent_target_angle){.body.name = "box", .angle = angle}, route);
}

static void joining_mirrors_the_world_its_bodies_and_its_joints(void **state) {
    detent_client *client = ((test_client *)*state)->client;
    const detent_world *world = detent_world_of(client);
    assert_true(world->joined && world->paused);
    assert_string_equal(world->name, "yard");
    assert_int_equal(world->tick_rate, 60);
    assert_int_equal(world->body_count, YARD_BODIES);
    assert_int_equal(world->awake_count, YARD_BODIES - 1);

    const detent_body *box = &world->bodies[BOX - 1], *floor = &world->bodies[FLOOR - 1];
    assert_ptr_equal(detent_body_by_name(client, "box"), box);
    assert_ptr_equal(detent_body_by_id(client, BOX), box);
    assert_null(detent_body_by_name(client, "nothing"));
    assert_null(detent_body_by_id(client, 0));
    assert_string_equal(box->user_data, "cargo");
    assert_near(box->mass, 1, 1e-6);
    assert_int_equal(box->shapes[0].kind, DETENT_SHAPE_BOX);
    assert_near(box->shapes[0].vertices[2].x, 1, 1e-9);
    assert_near(box->shapes[0].vertices[2].y, 0.25, 1e-9);
    assert_true(floor->type == DETENT_BODY_STATIC && floor->asleep && !floor->shapes[0].closed);
    assert_near(floor->position.y, -20, 0);

    assert_int_equal(world->joint_count, 1);
    assert_string_equal(world->joints[0].name, "rod");
    assert_int_equal(world->joints[0].kind, DETENT_JOINT_DISTANCE);
    assert_int_equal(world->joints[0].body_b, BALL);
}

static void worlds_are_created_listed_and_destroyed(void **state) {
    detent_client *client = ((test_client *)*state)->client;
    detent_create_options arena = {.builtin_scene = "arena"};
    assert_int_equal(reply_to(client, detent_create_world(client, "pit", &arena))->worlds->seats, 16);

    const detent_message *list = reply_to(client, detent_list_worlds(client));
    assert_int_equal(list->world_count, 2);
    assert_string_equal(list->worlds[0].name, "pit");
    assert_int_equal(list->worlds[1].clients, 1);

    reply_to(client, detent_destroy_world(client, "pit"));
    assert_int_equal(reply_to(client, detent_list_worlds(client))->world_count, 1);
    assert_true(detent_world_of(client)->joined);
}

static void answers_can_be_awaited_in_any_order(void **state) {
    detent_client *client = ((test_client *)*state)->client;
    detent_request first = detent_step(client, NULL, 3), second = detent_step(client, NULL, 4);
    detent_request ping = detent_ping(client, NULL);
    assert_true(reply_to(client, ping)->server_time > 0);
    assert_int_equal(reply_to(client, second)->tick, 7);
    assert_true(reply_to(client, first)->state_hash[0]);
    assert_contains(detent_message_json(client), "\"stateHash\"");
}

static void a_target_reached_before_the_wait_begins_is_not_missed(void **state) {
    test_client *test = *state;
    detent_request turn = turn_box(test->client, 1, NULL);
    assert_near(test_client_step(test, 60, BOX)->angle, 1, 0.002);
    const detent_message *reached = detent_wait_reached(test->client, turn, 0);
    require(reached, "%s", detent_last_error(test->client)->text);
    assert_int_equal(reached->body, BOX);
    assert_int_equal(reached->target, DETENT_TARGET_ANGULAR);
}

static void another_clients_event_with_the_same_number_does_not_end_a_wait(void **state) {
    test_client *test = *state;
    detent_client *other = test_client_connect(test);
    detent_request own = turn_box(test->client, 2, AT(1000));
    while (detent_ping(other, NULL) < own - 1) {
    }
    assert_int_equal(reply_to(other, turn_box(other, 1, YARD))->request, own);
    test_client_step(test, 60, BOX);

    failure_of(test->client, detent_wait_reached(test->client, own, 0), DETENT_ERROR_WAIT_EXPIRED);
    const detent_message *event = next_of_kind(test->client, DETENT_MESSAGE_REACHED);
    assert_int_equal(event->request, 0);
    assert_int_equal(event->client_id, detent_session_of(other)->client_id);
    detent_close(other);
}

static void waiting_for_a_target_fails_when_it_ends_or_its_command_fails(void **state) {
    test_client *test = *state;
    detent_client *client = test->client;
    detent_request cleared = turn_box(client, 3, NULL), orphaned = turn_box(client, 1, AT(5));
    detent_clear_targets(client, (detent_ref){.id = BOX}, DETENT_TARGET_ANGULAR, AT(2));
    detent_destroy_body(client, (detent_ref){.id = BOX}, AT(3));
    detent_step(client, NULL, 10);

    const void *result = detent_wait_reached(client, cleared, PATIENCE_MS);
    assert_contains(failure_of(client, result, DETENT_ERROR_TARGET_ENDED)->text, "cleared");
    failure_of(client, detent_wait_reached(client, orphaned, PATIENCE_MS), DETENT_ERROR_UNKNOWN_BODY);
}

static void a_refusal_names_the_field_and_leaves_the_connection_open(void **state) {
    detent_client *client = ((test_client *)*state)->client;
    detent_request request = detent_set_target_angle(client, &(detent_target_angle){.body.id = 99}, NULL);
    const detent_error *error =
        failure_of(client, detent_wait(client, request, PATIENCE_MS), DETENT_ERROR_UNKNOWN_BODY);
    assert_string_equal(error->path, "setTargetAngle.body");
    assert_contains(error->text, error->message);
    reply_to(client, detent_ping(client, NULL));
}

static void bad_json_is_refused_without_being_sent(void **state) {
    detent_client *client = ((test_client *)*state)->client;
    uint64_t written = detent_session_of(client)->bytes_written;
    detent_request request = detent_spawn(client, "{\"shapes\": [{\"circel\": {}}]}", NULL);
    const detent_error *error =
        failure_of(client, detent_wait(client, request, PATIENCE_MS), DETENT_ERROR_INVALID_ARGUMENT);
    assert_string_equal(error->path, "spawn.shapes[0].circel");
    assert_int_equal(detent_create_world(client, "w", &(detent_create_options){.scene_json = "{"}), 0);
    assert_int_equal(detent_create_joint(client, "[]", NULL), 0);
    assert_int_equal(detent_send_json(client, "", NULL), 0);
    assert_int_equal(detent_session_of(client)->bytes_written, written);
}

static void targets_carry_their_limits_and_axes(void **state) {
    test_client *test = *state;
    detent_target_velocity move = {
        .body.id = BOX, .velocity = {5, 5}, .axes = DETENT_AXES_Y, .max_acceleration = 2};
    detent_set_target_velocity(test->client, &move, NULL);
    detent_set_target_angle(test->client,
                            &(detent_target_angle){.body.id = BOX, .angle = 3, .max_speed = 0.5}, NULL);
    const detent_body *box = test_client_step(test, 30, BOX);
    assert_near(box->velocity.x, 0, 1e-6);
    assert_near(box->velocity.y, 1, 0.01);
    assert_near(box->angular_velocity, 0.5, 0.01);
}

static void a_teleport_changes_only_what_it_gives_even_to_zero(void **state) {
    test_client *test = *state;
    detent_placement moved = {.body.id = BOX, .position = &(detent_vec2){3, 4}, .angle = &(double){1}};
    detent_teleport(test->client, &moved, NULL);
    detent_teleport(test->client, &(detent_placement){.body.id = BOX, .angle = &(double){0}}, NULL);
    const detent_body *box = test_client_body(test, BOX);
    assert_near(box->position.y, 4, 0);
    assert_near(box->angle, 0, 0);
}

static void spawns_and_removals_reach_the_mirror(void **state) {
    test_client *test = *state;
    detent_client *client = test->client;
    const detent_world *world = detent_world_of(client);
    uint32_t pebble = reply_to(client, detent_spawn(client, PEBBLE, NULL))->body;
    assert_near(test_client_body(test, pebble)->shapes[0].radius, 0.1, 0);
    const char *weld = "{\"bodyA\": \"box\", \"bodyB\": \"pebble\", \"weld\": {}}";
    uint32_t joint = reply_to(client, detent_create_joint(client, weld, NULL))->joint;
    assert_int_equal(world->joints[1].id, joint);

    reply_to(client, detent_destroy_joint(client, (detent_ref){.name = "rod"}, NULL));
    reply_to(client, detent_destroy_body(client, (detent_ref){.name = "box"}, NULL));
    assert_int_equal(world->joint_count, 0);
    assert_null(detent_body_by_id(client, BOX));
    assert_string_equal(test_client_body(test, pebble)->name, "pebble");
    assert_int_equal(world->awake_count, YARD_BODIES - 1);
}

static void a_body_that_comes_and_goes_between_snapshots_leaves_the_mirror_sound(void **state) {
    test_client *test = *state;
    detent_spawn(test->client, PEBBLE, AT(4));
    detent_create_joint(test->client, "{\"bodyA\": \"box\", \"bodyB\": \"pebble\", \"weld\": {}}", AT(4));
    detent_destroy_body(test->client, (detent_ref){.name = "pebble"}, AT(4));
    test_client_step(test, 10, BOX);
    assert_int_equal(detent_world_of(test->client)->body_count, YARD_BODIES);
}

static void raw_json_takes_its_route_from_the_caller_unless_it_has_its_own(void **state) {
    test_client *test = *state;
    const char *text =
        "{\"seq\": 999, \"atTick\": 7, \"applyImpulse\": {\"body\": 2, \"impulse\": {\"x\": 3}}}";
    detent_client *other = test_client_connect(test);
    detent_route route = {.world = "yard", .at_tick = 2};
    assert_int_equal(reply_to(other, detent_send_json(other, text, &route))->tick, 7);
    detent_close(other);
    assert_near(test_client_step(test, 6, BOX)->velocity.x, 0, 0);
    assert_near(test_client_step(test, 1, BOX)->velocity.x, 3, 1e-5);
}

static void the_mirror_follows_a_running_world_until_the_client_leaves(void **state) {
    detent_client *client = ((test_client *)*state)->client;
    detent_pause(client, AT(11));
    detent_resume(client, NULL);
    assert_non_null(detent_wait_tick(client, 10, PATIENCE_MS));
    failure_of(client, detent_wait_tick(client, 11, 20), DETENT_ERROR_WAIT_EXPIRED);

    reply_to(client, detent_leave(client));
    assert_false(detent_world_of(client)->joined);
    failure_of(client, detent_wait_tick(client, 1, PATIENCE_MS), DETENT_ERROR_WRONG_STATE);
}

static void destroying_the_world_ends_a_wait_for_a_tick(void **state) {
    detent_client *client = ((test_client *)*state)->client;
    detent_destroy_world(client, NULL);
    failure_of(client, detent_wait_tick(client, 1, PATIENCE_MS), DETENT_ERROR_WRONG_STATE);
    assert_string_equal(next_of_kind(client, DETENT_MESSAGE_WORLD_DESTROYED)->world, "yard");
}

static void a_game_loop_joins_and_steers_without_blocking(void **state) {
    test_client *test = *state;
    detent_resume(test->client, NULL);
    detent_client *game = test_client_connect(test);
    detent_join(game, "yard", &(detent_join_options){.seat.name = "blue"});
    detent_target_velocity left = {.velocity = {-2, 0}};
    detent_request input = detent_send_input(game, &(detent_input){.velocity = &left}, NULL);

    const detent_world *world = detent_world_of(game);
    while (!world->joined || world->bodies[BLUE - 1].velocity.x > -1.99) {
        struct pollfd socket = {detent_fd(game), detent_wants_write(game) ? POLLIN | POLLOUT : POLLIN, 0};
        assert_int_equal(poll(&socket, 1, PATIENCE_MS), 1);
        for (const detent_message *message; (message = detent_poll(game, 0));)
            require(!message->error, "%s", message->error->text);
        assert_true(detent_is_open(game));
    }
    assert_int_equal(world->seat, BLUE);
    assert_int_equal(world->last_input, input);
    detent_close(game);
}

static void answers_that_nobody_takes_are_bounded(void **state) {
    detent_client *client = ((test_client *)*state)->client;
    detent_request first = detent_ping(client, NULL), last = first;
    while (detent_session_of(client)->messages_dropped == 0) {
        for (int i = 0; i < 500; i++)
            last = detent_ping(client, NULL);
        reply_to(client, last);
        assert_true(last < 100000);
    }
    failure_of(client, detent_wait(client, first, 0), DETENT_ERROR_WAIT_EXPIRED);
    reply_to(client, last - 1);
}

static void a_wait_with_no_timeout_finds_an_answer_that_has_come(void **state) {
    test_client *test = *state;
    detent_client *client = detent_connect(&(detent_options){.address = test->server.address});
    reply_to(client, DETENT_HELLO);
    detent_request ping = detent_ping(client, NULL);
    assert_int_equal(poll(&(struct pollfd){detent_fd(client), POLLIN, 0}, 1, -1), 1);
    assert_non_null(detent_wait(client, ping, 0));
    detent_close(client);
}

static void a_host_name_is_looked_up(void **state) {
    test_client *test = *state;
    char address[32];
    snprintf(address, sizeof address, "localhost:%u", test->server.port);
    detent_client *client = detent_connect(&(detent_options){.address = address});
    reply_to(client, DETENT_HELLO);
    assert_string_equal(detent_session_of(client)->address, test->server.address);
    assert_string_equal(detent_session_of(client)->server_version, DETENT_VERSION);
    detent_close(client);
}

static void a_server_that_shuts_down_gives_its_reason(void **state) {
    (void)state;
    test_client test;
    server_process_start(&test.server, NULL);
    detent_client *client = test_client_connect(&test);
    reply_to(client, DETENT_HELLO);
    server_process_stop(&test.server);
    failure_of(client, detent_poll(client, PATIENCE_MS), DETENT_ERROR_SHUTTING_DOWN);
    assert_false(detent_is_open(client));
    assert_int_equal(detent_ping(client, NULL), 0);
    detent_close(client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(joining_mirrors_the_world_its_bodies_and_its_joints),
        CLIENT_TEST(worlds_are_created_listed_and_destroyed),
        CLIENT_TEST(answers_can_be_awaited_in_any_order),
        CLIENT_TEST(a_target_reached_before_the_wait_begins_is_not_missed),
        CLIENT_TEST(another_clients_event_with_the_same_number_does_not_end_a_wait),
        CLIENT_TEST(waiting_for_a_target_fails_when_it_ends_or_its_command_fails),
        CLIENT_TEST(a_refusal_names_the_field_and_leaves_the_connection_open),
        CLIENT_TEST(bad_json_is_refused_without_being_sent),
        CLIENT_TEST(targets_carry_their_limits_and_axes),
        CLIENT_TEST(a_teleport_changes_only_what_it_gives_even_to_zero),
        CLIENT_TEST(spawns_and_removals_reach_the_mirror),
        CLIENT_TEST(a_body_that_comes_and_goes_between_snapshots_leaves_the_mirror_sound),
        CLIENT_TEST(raw_json_takes_its_route_from_the_caller_unless_it_has_its_own),
        CLIENT_TEST(the_mirror_follows_a_running_world_until_the_client_leaves),
        CLIENT_TEST(destroying_the_world_ends_a_wait_for_a_tick),
        CLIENT_TEST(a_game_loop_joins_and_steers_without_blocking),
        CLIENT_TEST(answers_that_nobody_takes_are_bounded),
        CLIENT_TEST(a_wait_with_no_timeout_finds_an_answer_that_has_come),
        CLIENT_TEST(a_host_name_is_looked_up),
        cmocka_unit_test(a_server_that_shuts_down_gives_its_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
