// What a backend and its players do through libdetent.

#include "alloc.h"
#include "auth_server.h"

static const detent_route yard = {.world = "yard"};

static int start(void **state) {
    auth_server_start(*state = alloc(sizeof(auth_server)), ARGS("--grace", "600"));
    return 0;
}

static void a_player_is_followed_from_joining_to_leaving(void **state) {
    const auth_server *test = *state;
    detent_client *backend = test->backend;
    reply_to(backend,
             detent_subscribe(backend, "yard", &(detent_subscription){.topics = DETENT_TOPIC_PLAYERS}));
    detent_client *client = auth_server_seat(test, (detent_options){0});
    const detent_world *world = detent_world_of(client);
    assert_int_equal(detent_session_of(client)->role, DETENT_ROLE_PLAYER);
    assert_string_equal(detent_session_of(client)->world, "yard");
    const detent_player *player = next_of_kind(backend, DETENT_MESSAGE_PLAYER_JOINED)->players;
    assert_true(player->id == world->player && player->seat == RED && player->connected);
    assert_string_equal(player->subject, "ann");

    reply_to(backend, detent_give_body(backend, "yard", (detent_ref){.name = "box"}, world->player));
    next_of_kind(client, DETENT_MESSAGE_PLAYER_CHANGED);
    assert_true(world->owned.count == 2 && world->owned.ids[0] == BOX && world->owned.ids[1] == RED);
    detent_send_input(
        client, &(detent_input){.body.id = BOX, .velocity = &(detent_target_velocity){.velocity = {1, 0}}},
        NULL);
    reply_to(client, detent_ping(client, NULL));
    assert_non_null(
        detent_wait_tick(client, reply_to(backend, detent_step(backend, "yard", 30))->tick, PATIENCE_MS));
    assert_near(detent_body_by_id(client, BOX)->velocity.x, 1, 1e-3);

    reply_to(backend, detent_give_body(backend, "yard", (detent_ref){.id = RED}, 0));
    next_of_kind(client, DETENT_MESSAGE_PLAYER_CHANGED);
    assert_true(world->seat != RED && world->owned.count == 1);
    assert_int_equal(reply_to(backend, detent_list_players(backend, "yard"))->players->bodies.ids[0], BOX);

    detent_close(client);
    assert_int_equal(next_of_kind(backend, DETENT_MESSAGE_PLAYER_LEFT)->leave_reason, DETENT_LEAVE_LEFT);
}

static void notes_carry_any_bytes_both_ways(void **state) {
    const auth_server *test = *state;
    detent_client *backend = test->backend, *client = auth_server_seat(test, (detent_options){0});
    reply_to(backend, detent_subscribe(backend, "yard", NULL));
    reply_to(client, detent_tell_backend(client, "a\0\xff", 3, 12.5));
    const detent_note *note = next_of_kind(backend, DETENT_MESSAGE_NOTE)->note;
    assert_true(note->player == detent_world_of(client)->player && note->size == 3 &&
                note->seen_tick == 12.5);
    assert_memory_equal(note->data, "a\0\xff", 4);
    reply_to(backend, detent_tell_player(backend, "yard", note->player, NULL, 0));
    note = next_of_kind(client, DETENT_MESSAGE_NOTE)->note;
    assert_true(note->player == 0 && note->size == 0 && note->data[0] == '\0');
    detent_close(client);
}

static void a_batch_sets_up_every_kind_of_physical_event(void **state) {
    enum { GATE = YARD_BODIES + 1, ROCKET };
    detent_client *backend = ((auth_server *)*state)->backend;
    reply_to(backend, detent_subscribe(backend, "yard", NULL));
    const char *commands = "[{\"spawn\": {\"type\": \"static\", \"position\": {\"y\": 3},"
                           "             \"shapes\": [{\"circle\": {\"radius\": 0.5}, \"sensor\": true}]}},"
                           " {\"spawn\": {\"position\": {\"x\": 9980}, \"velocity\": {\"x\": 10}, "
                           "\"shapes\": [{\"circle\": {\"radius\": 1}}]}},"
                           " {\"createJoint\": {\"name\": \"twig\", \"bodyA\": \"floor\", \"bodyB\": "
                           "\"box\", \"distance\": {}, \"breakForce\": 1}},"
                           " {\"teleport\": {\"body\": \"box\", \"velocity\": {\"y\": 10}}},"
                           " {\"setTargetVelocity\": {\"body\": \"box\", \"velocity\": {\"y\": 10}}}]";
    detent_ids made = reply_to(backend, detent_batch(backend, commands, &yard))->ids;
    assert_int_equal(made.count, 5);
    assert_memory_equal(made.ids, ((uint32_t[]){GATE, ROCKET, 2, 0, 0}), 5 * sizeof(uint32_t));
    reply_to(backend, detent_step(backend, "yard", 150));

    const detent_message *event = next_of_kind(backend, DETENT_MESSAGE_JOINT_BROKEN);
    assert_true(event->joint == 2 && event->broken_joint->body_b == BOX && event->broken_joint->force > 1);
    assert_string_equal(event->broken_joint->name, "twig");
    event = next_of_kind(backend, DETENT_MESSAGE_SENSOR_ENTERED);
    assert_true(event->sensor == GATE && event->body == BOX);
    assert_int_equal(next_of_kind(backend, DETENT_MESSAGE_SENSOR_EXITED)->sensor, GATE);
    const detent_contact *contact = next_of_kind(backend, DETENT_MESSAGE_CONTACT)->contact;
    assert_true(contact->body_a == BOX && contact->body_b == RED && contact->impulse > 1);
    assert_near(contact->normal.y, 1, 1e-3);
    event = next_of_kind(backend, DETENT_MESSAGE_OUT_OF_BOUNDS);
    assert_true(event->body == ROCKET && !event->out_of_bounds->destroyed);
    assert_near(event->out_of_bounds->position.x, 10000, 1);

    assert_int_equal(detent_batch(backend, "[{\"teleprt\": {}}]", &yard), 0);
    assert_contains(detent_last_error(backend)->text, "batch.commands[0].teleprt");
}

static void each_shape_of_query_finds_what_is_there(void **state) {
    detent_client *backend = ((auth_server *)*state)->backend;
    detent_query_options options = {.ignore = &(detent_ref){.name = "box"}, .ignore_count = 1};
    const detent_message *found = reply_to(
        backend, detent_query_ray(backend, "yard", (detent_vec2){0, -5}, (detent_vec2){0, 30}, &options));
    assert_true(found->hit_count == 1 && found->more_hits);
    assert_string_equal(found->hits->name, "red");
    assert_near(found->hits->distance, 14, 1e-3);
    assert_near(found->hits->point.y, 9, 1e-3);
    assert_near(found->hits->normal.y, -1, 1e-3);
    assert_int_equal(
        reply_to(backend, detent_query_circle(backend, "yard", (detent_vec2){0, 15}, 5, NULL))->hit_count, 2);
    assert_int_equal(reply_to(backend, detent_query_box(backend, "yard", (detent_vec2){0, 10},
                                                        (detent_vec2){22, 1}, M_PI / 2, NULL))
                         ->hit_count,
                     3);

    reply_to(backend,
             detent_teleport(backend, &(detent_placement){.body.id = RED, .velocity = &(detent_vec2){30, 0}},
                             &yard));
    reply_to(backend, detent_step(backend, "yard", 20));
    detent_vec2 passed = {5, 10};
    assert_int_equal(reply_to(backend, detent_query_point(backend, "yard", passed, NULL))->hit_count, 0);
    found = reply_to(backend, detent_query_point(backend, "yard", passed,
                                                 &(detent_query_options){.tick = &(double){10.5}}));
    assert_true(found->hit_count == 1 && found->hits->body == RED);
}

static void each_kind_of_shape_can_be_cast(void **state) {
    detent_client *backend = ((auth_server *)*state)->backend;
    static const detent_vec2 spike[] = {{0, 0.5}, {-1, -1}, {1, -1}};
    const detent_shape *shapes[] = {
        &(detent_shape){DETENT_SHAPE_CIRCLE, .radius = 0.25, .center = {0, 0.25}},
        &(detent_shape){DETENT_SHAPE_BOX, .width = 1, .height = 4, .angle = M_PI / 2},
        &(detent_shape){DETENT_SHAPE_CAPSULE, .width = 0.4, .height = 1},
        &(detent_shape){DETENT_SHAPE_POLYGON, .vertices = spike, .vertex_count = 3},
        &(detent_shape){DETENT_SHAPE_SEGMENT, .vertices = spike, .vertex_count = 2},
        &(detent_shape){DETENT_SHAPE_CHAIN, .vertices = spike, .vertex_count = 3, .closed = true}};
    detent_vec2 from = {0, 3}, to = {0, 30};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const detent_message *found =
            reply_to(backend, detent_query_cast(backend, "yard", shapes[i], from, to, 0, NULL));
        assert_true(found->hit_count == 1 && found->more_hits && found->hits->body == RED);
        assert_near(found->hits->distance, 5.5, 1e-3);
        assert_near(found->hits->point.y, 9, 1e-3);
    }
    detent_request unknown =
        detent_query_cast(backend, "yard", &(detent_shape){.kind = 99}, from, to, 0, NULL);
    assert_contains(
        failure_of(backend, detent_wait(backend, unknown, PATIENCE_MS), DETENT_ERROR_INVALID_ARGUMENT)->text,
        "query.cast.shape");
}

static void check_touch(detent_client *client, detent_message_kind kind, detent_touch wanted) {
    assert_int_equal(next_of_kind(client, kind)->contact != NULL, kind == DETENT_MESSAGE_CONTACT);
    const detent_touch *got = detent_message_touch(client);
    assert_true(got->body_a == wanted.body_a && got->shape_a == wanted.shape_a);
    assert_true(got->body_b == wanted.body_b && got->shape_b == wanted.shape_b);
    assert_near(got->impulse, wanted.impulse, 0.1);
}

static void a_blast_throws_a_body_at_a_wall_which_then_crushes_it(void **state) {
    enum { ANVIL = YARD_BODIES + 1 };
    detent_client *backend = ((auth_server *)*state)->backend;
    detent_subscription wanted = {.topics =
                                      DETENT_TOPIC_CONTACTS | DETENT_TOPIC_SENSORS | DETENT_TOPIC_CRUSHES};
    reply_to(backend, detent_subscribe(backend, "yard", &wanted));
    reply_to(backend, detent_spawn(backend,
                                   "{\"type\": \"kinematic\", \"position\": {\"y\": 3}, \"shapes\": ["
                                   "{\"circle\": {\"radius\": 1, \"center\": {\"x\": 50}}}, {\"box\": "
                                   "{\"width\": 9, \"height\": 1}, \"restitution\": 1},"
                                   " {\"box\": {\"width\": 9, \"height\": 2}, \"sensor\": true}]}",
                                   &yard));
    detent_radial_impulse blast = {sizeof blast,
                                   .center = {0, -1},
                                   .radius = 99,
                                   .impulse = 6,
                                   .falloff = DETENT_FALLOFF_NONE,
                                   .ignore = (detent_ref[]){{.id = BALL}, {.name = "red"}, {.id = BLUE}},
                                   .ignore_count = 3};
    reply_to(backend, detent_apply_radial_impulse(backend, &blast, &yard));
    reply_to(backend, detent_step(backend, "yard", 40));
    check_touch(backend, DETENT_MESSAGE_SENSOR_ENTERED,
                (detent_touch){.body_a = ANVIL, .shape_a = 2, .body_b = BOX});
    check_touch(backend, DETENT_MESSAGE_CONTACT,
                (detent_touch){.body_a = BOX, .body_b = ANVIL, .shape_b = 1, .impulse = 12});
    check_touch(backend, DETENT_MESSAGE_CONTACT_ENDED,
                (detent_touch){.body_a = BOX, .body_b = ANVIL, .shape_b = 1, .impulse = 12});

    reply_to(backend, detent_batch(backend,
                                   "[{\"teleport\": {\"body\": \"box\", \"position\": {}, \"velocity\": {}}},"
                                   " {\"spawn\": {\"type\": \"static\", \"position\": {\"y\": -0.8}, "
                                   "\"shapes\": [{\"box\": {\"width\": 9, \"height\": 1}}]}},"
                                   " {\"teleport\": {\"body\": 6, \"velocity\": {\"y\": -1}}}]",
                                   &yard));
    reply_to(backend, detent_step(backend, "yard", 150));
    assert_int_equal(next_of_kind(backend, DETENT_MESSAGE_CRUSHED)->body, BOX);
    assert_null(detent_message_touch(backend));
}

static void an_update_reaches_the_mirror_and_keeps_the_bodys_state(void **state) {
    const auth_server *test = *state;
    detent_client *backend = test->backend, *client = auth_server_seat(test, (detent_options){0});
    detent_body_update update = {
        .body.id = RED, .limits = &(detent_limits){.max_speed = 2, .max_torque = 3}, .density = &(double){2}};
    reply_to(backend, detent_update_body(backend, &update, &yard));
    const detent_world *world = detent_world_of(client);
    while (world->redefined.count == 0)
        next_of_kind(client, DETENT_MESSAGE_SNAPSHOT);
    const detent_body *red = detent_body_by_id(client, world->redefined.ids[0]);
    assert_true(red->id == RED && red->limits.max_speed == 2 && red->limits.max_torque == 3 &&
                red->limits.max_force == 0);
    assert_near(red->mass, 2 * M_PI, 1e-4);
    assert_near(red->position.y, 10, 0);
    detent_close(client);
}

static void what_a_player_may_drive_can_be_set_and_read(void **state) {
    const auth_server *test = *state;
    detent_client *client = auth_server_seat(test, (detent_options){0});
    assert_int_equal(detent_player_limits_of(client, RED)->axes, DETENT_LIMIT_AXES_BOTH);
    assert_null(detent_player_limits_of(client, 999));
    detent_player_limits tank = {sizeof tank, DETENT_LIMIT_AXES_X, .local = true, .no_turn = true};
    reply_to(test->backend,
             detent_update_body_with(test->backend, &(detent_body_update){.body.id = RED}, &tank, &yard));
    while (detent_world_of(client)->redefined.count == 0)
        next_of_kind(client, DETENT_MESSAGE_SNAPSHOT);
    assert_memory_equal(detent_player_limits_of(client, RED), &tank, sizeof tank);
    detent_close(client);
}

static void creating_a_world_gives_its_warnings(void **state) {
    detent_client *backend = ((auth_server *)*state)->backend;
    const char *scene = "{\"gravity\": {\"y\": -9}, \"bodies\": [{\"seat\": true, \"shapes\": [{\"circle\": "
                        "{\"radius\": 1}}]}]}";
    reply_to(backend, detent_create_world(backend, "sky", &(detent_create_options){.scene_json = scene}));
    assert_contains(detent_message_warning(backend, 0), "no limits");
    assert_contains(detent_message_warning(backend, 1), "can fly");
    assert_null(detent_message_warning(backend, 2));
}

static void joining_tells_of_a_fault_that_came_before(void **state) {
    detent_client *backend = ((auth_server *)*state)->backend;
    const char *scene = "{\"rules\": {\"source\": \"function on.start() error('oops') end\"}}";
    reply_to(backend, detent_create_world(backend, "broken", &(detent_create_options){.scene_json = scene}));
    assert_null(detent_message_fault(backend, NULL));
    reply_to(backend, detent_join(backend, "broken", NULL));
    detent_ids bodies = {.count = 1};
    assert_contains(detent_message_fault(backend, &bodies), "oops");
    assert_int_equal(bodies.count, 0);
    reply_to(backend, detent_leave(backend));
    reply_to(backend, detent_join(backend, "yard", NULL));
    assert_null(detent_message_fault(backend, NULL));
}

static void a_seat_is_found_once_it_is_taken_and_after_a_reset(void **state) {
    const auth_server *test = *state;
    detent_client *backend = test->backend;
    assert_int_equal(reply_to(backend, detent_find_taken_seats(backend, "yard"))->hit_count, 0);
    detent_client *client = auth_server_seat(test, (detent_options){0});
    reply_to(backend, detent_reset_world(backend, "yard"));
    next_of_kind(client, DETENT_MESSAGE_WORLD_RESET);
    const detent_message *found = reply_to(client, detent_find_taken_seats(client, NULL));
    assert_true(found->hit_count == 1 && found->hits[0].body == RED);
    detent_close(client);
}

static void a_client_can_be_a_player_without_a_seat(void **state) {
    detent_client *backend = ((auth_server *)*state)->backend;
    reply_to(backend, detent_join(backend, "yard", &(detent_join_options){.as_player = true}));
    assert_true(detent_world_of(backend)->player != 0 && detent_world_of(backend)->seat == 0);
}

static void an_empty_world_ends(void **state) {
    detent_client *backend = ((auth_server *)*state)->backend;
    reply_to(backend,
             detent_create_world(backend, "brief",
                                 &(detent_create_options){.scene_json = "{}", .empty_timeout = 0.5}));
    if (detent_wait(backend, detent_subscribe(backend, "brief", NULL), PATIENCE_MS))
        assert_string_equal(next_of_kind(backend, DETENT_MESSAGE_WORLD_DESTROYED)->world, "brief");
    else // It was gone even sooner.
        failure_of(backend, NULL, DETENT_ERROR_UNKNOWN_WORLD);
}

#define AUTH_TEST(name) cmocka_unit_test_setup_teardown(name, start, auth_server_teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        AUTH_TEST(a_player_is_followed_from_joining_to_leaving),
        AUTH_TEST(notes_carry_any_bytes_both_ways),
        AUTH_TEST(a_batch_sets_up_every_kind_of_physical_event),
        AUTH_TEST(each_shape_of_query_finds_what_is_there),
        AUTH_TEST(each_kind_of_shape_can_be_cast),
        AUTH_TEST(a_blast_throws_a_body_at_a_wall_which_then_crushes_it),
        AUTH_TEST(an_update_reaches_the_mirror_and_keeps_the_bodys_state),
        AUTH_TEST(what_a_player_may_drive_can_be_set_and_read),
        AUTH_TEST(creating_a_world_gives_its_warnings),
        AUTH_TEST(joining_tells_of_a_fault_that_came_before),
        AUTH_TEST(a_seat_is_found_once_it_is_taken_and_after_a_reset),
        AUTH_TEST(a_client_can_be_a_player_without_a_seat),
        AUTH_TEST(an_empty_world_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
