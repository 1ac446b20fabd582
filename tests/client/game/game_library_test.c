// A game's state through libdetent.

#include "alloc.h"
#include "test_client.h"
#include "test_relay.h"

#include <string.h>

#define NUMBER(value)                                                                                        \
    { DETENT_VALUE_NUMBER, .number = (value) }
#define TEXT(value)                                                                                          \
    { DETENT_VALUE_TEXT, .text = (value) }
#define LIST(...)                                                                                            \
    (detent_properties) {                                                                                    \
        (detent_property[]){__VA_ARGS__}, COUNT_OF(((detent_property[]){__VA_ARGS__}))                       \
    }

static detent_request set(detent_client *client, uint32_t body, detent_properties values, uint64_t at_tick) {
    detent_property_update update = {sizeof update, .body.id = body, .values = values};
    return detent_set_properties(client, &update, &(detent_route){"yard", at_tick});
}

static detent_client *seat_red(detent_options options) {
    detent_client *player = detent_connect(&options);
    reply_to(player, DETENT_HELLO);
    reply_to(player, detent_join(player, "yard", &(detent_join_options){.seat.id = GAME_RED}));
    return player;
}

// Steps to the next snapshot, and stops the client's mirror at it.
static const detent_world *advance(const test_client *test, detent_client *client) {
    uint64_t tick = reply_to(test->client, detent_step(test->client, NULL, 3))->tick;
    const detent_world *world = detent_wait_tick(client, tick, PATIENCE_MS);
    assert_non_null(world);
    return world;
}

static void expect_change(const detent_client *client, uint32_t body, const char *name, double previous,
                          double now) {
    detent_property_changes changes = detent_changed_properties(client);
    for (size_t i = 0; i < changes.count; i++) {
        const detent_property_change *change = &changes.items[i];
        if (change->body != body || strcmp(change->name, name) != 0)
            continue;
        assert_near(change->previous.number, previous, 0);
        assert_near(change->value.number, now, 0);
        return;
    }
    fail_msg("%s of body %u has not changed", name, body);
}

static void properties_are_mirrored_and_each_change_is_reported(void **state) {
    const test_client *test = *state;
    detent_client *player = seat_red((detent_options){.address = test->server.address});
    assert_int_equal(detent_changed_properties(player).count, 3);
    assert_near(detent_property_of(player, 0, "round").number, 1, 0);

    set(test->client, GAME_RED,
        LIST({"health", NUMBER(90)}, {"hat", TEXT("cone")},
             {"ready", {DETENT_VALUE_BOOLEAN, .boolean = true}}),
        2);
    set(test->client, 0, LIST({.name = "round"}), 2);
    advance(test, player);
    assert_int_equal(detent_changed_properties(player).count, 4);
    expect_change(player, GAME_RED, "health", 100, 90);
    expect_change(player, 0, "round", 1, 0);
    assert_int_equal(detent_property_of(player, 0, "round").kind, DETENT_VALUE_NONE);
    detent_properties red = detent_properties_of(player, GAME_RED);
    assert_int_equal(red.count, 3);
    assert_string_equal(red.items[0].name, "hat");
    assert_string_equal(red.items[0].value.text, "cone");
    assert_true(red.items[2].value.boolean);

    detent_property_update secret = {sizeof secret,
                                     {.id = GAME_BLUE},
                                     LIST({"health", NUMBER(5)}),
                                     &(detent_audience){DETENT_AUDIENCE_TEAM}};
    detent_set_properties(test->client, &secret, &(detent_route){.at_tick = 5});
    advance(test, player);
    expect_change(player, GAME_BLUE, "health", 100, 0);
    advance(test, player);
    assert_int_equal(detent_changed_properties(player).count, 0);
    detent_close(player);
}

static void a_body_that_is_hidden_has_left_and_comes_back_with_its_properties(void **state) {
    const test_client *test = *state;
    detent_client *backend = test->client,
                  *player = seat_red((detent_options){.address = test->server.address});
    assert_true(detent_is_opaque(player, GAME_WALL, 0) && !detent_is_opaque(player, GAME_RED, 0));
    assert_int_equal(detent_team_of(player, GAME_BLUE), 2);
    detent_sight_update hide = {
        sizeof hide, {.id = GAME_BLUE}, .visibility = &(detent_visibility){DETENT_VISIBILITY_TEAM}};
    detent_update_sight(backend, &hide, &(detent_route){.at_tick = 2});
    const detent_world *world = advance(test, player);
    assert_true(world->left.count == 1 && world->left.ids[0] == GAME_BLUE && world->destroyed.count == 0);
    assert_int_equal(detent_properties_of(player, GAME_BLUE).count, 0);

    set(backend, GAME_BLUE, LIST({"health", NUMBER(40)}), 4);
    detent_sight_update defect = {sizeof defect, {.id = GAME_BLUE}, .team = &(uint32_t){1}};
    detent_update_sight(backend, &defect, &(detent_route){.at_tick = 5});
    advance(test, player);
    expect_change(player, GAME_BLUE, "health", 0, 40);
    assert_int_equal(detent_team_of(player, GAME_BLUE), 1);
    detent_close(player);
}

static void fire(detent_client *backend, const char *name, const uint32_t *team, uint64_t at_tick) {
    detent_instance bullet = {sizeof bullet,
                              "bullet",
                              name,
                              {.id = GAME_RED},
                              &(detent_vec2){1, 0},
                              &(detent_vec2){30, 0},
                              .team = team,
                              .properties = LIST({"by", TEXT("red")})};
    reply_to(backend, detent_spawn_prefab(backend, &bullet, &(detent_route){.at_tick = at_tick}));
}

static void an_instance_is_an_ordinary_body_at_a_fraction_of_the_bytes(void **state) {
    const test_client *test = *state;
    detent_client *player = seat_red((detent_options){.address = test->server.address});
    detent_client *hasty = detent_connect(&(detent_options){.address = test->server.address});
    reply_to(hasty, detent_join(hasty, "yard", NULL)); // ahead of the welcome
    uint64_t before[] = {detent_session_of(player)->bytes_read, detent_session_of(hasty)->bytes_read};
    fire(test->client, "first", NULL, 1);
    fire(test->client, "second", &(uint32_t){1}, 3);
    advance(test, player);
    assert_non_null(detent_wait_tick(hasty, 3, PATIENCE_MS));
    assert_true(detent_session_of(player)->bytes_read - before[0] + 80 <
                detent_session_of(hasty)->bytes_read - before[1]);

    detent_client *clients[] = {player, hasty};
    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        const detent_body *first = detent_body_by_name(clients[i], "first");
        assert_near(first->position.x, 2.5, 0.01);
        assert_near(first->shapes[0].radius, 0.1, 1e-6);
        assert_near(first->mass, M_PI / 100, 1e-6);
        assert_string_equal(detent_prefab_of(clients[i], first->id), "bullet");
        assert_int_equal(detent_team_of(clients[i], first->id), 3);
        assert_int_equal(detent_team_of(clients[i], detent_body_by_name(clients[i], "second")->id), 1);
        assert_near(detent_property_of(clients[i], first->id, "damage").number, 10, 0);
        assert_string_equal(detent_property_of(clients[i], first->id, "by").text, "red");
        detent_close(clients[i]);
    }
}

// Returns NAN if the newest body is not shown.
static double bullet_at(detent_client *client, double tick) {
    detent_bodies shown = detent_shown_bodies(client, tick);
    const detent_body *last = shown.items[shown.count - 1];
    return last->id > GAME_WALL && detent_team_of(client, last->id) == 3
               ? detent_pose_at(client, last, tick).position.x
               : NAN;
}

static void a_bullet_is_shown_for_its_own_ticks_even_after_the_mirror_has_lost_it(void **state) {
    const test_client *test = *state;
    detent_client *player = seat_red((detent_options){.address = test->server.address, .interpolate = true});
    fire(test->client, "shot", NULL, 4);
    while (advance(test, player)->destroyed.count == 0)
        continue;
    double gone = (double)detent_world_of(player)->tick;
    assert_null(detent_body_by_name(player, "shot"));
    assert_true(isnan(bullet_at(player, 5.9)));
    assert_near(bullet_at(player, gone), 1 + (gone - 1.5 - 3) / 2, 0.01); // It has not been shown yet.
    assert_true(isnan(bullet_at(player, gone)));
    for (int tick = 6; tick < gone - 1.5; tick++)
        assert_near(bullet_at(player, tick), 1 + (tick - 3) / 2.0, 0.01);
    detent_close(player);
}

static void even_a_short_teleport_does_not_slide(void **state) {
    const test_client *test = *state;
    detent_client *player = seat_red((detent_options){.address = test->server.address, .interpolate = true});
    detent_teleport(test->client,
                    &(detent_placement){.body.id = GAME_RED, .position = &(detent_vec2){0.125, 0}},
                    &(detent_route){.at_tick = 2});
    advance(test, player);
    assert_int_equal(detent_teleported(player).count, 1);
    assert_near(detent_pose_at(player, detent_body_by_id(player, GAME_RED), 2.9).position.x, 0, 0);
    assert_near(detent_pose_at(player, detent_body_by_id(player, GAME_RED), 3).position.x, 0.125, 0.002);
    detent_close(player);
}

static const detent_button_event *next_button(detent_client *backend, detent_message_kind kind,
                                              uint32_t button) {
    const detent_message *message;
    while ((message = detent_poll(backend, PATIENCE_MS)) && !detent_message_button(backend))
        continue;
    assert_true(message && message->kind == kind && message->body == GAME_RED);
    assert_int_equal(detent_message_button(backend)->button, button);
    return detent_message_button(backend);
}

static void hear_buttons(detent_client *backend) {
    reply_to(backend,
             detent_subscribe(backend, NULL, &(detent_subscription){.topics = DETENT_TOPIC_BUTTONS}));
}

static void a_tap_within_a_tick_is_heard_with_the_tick_that_was_shown(void **state) {
    const test_client *test = *state;
    detent_client *player = seat_red((detent_options){.address = test->server.address, .interpolate = true});
    hear_buttons(test->client);
    advance(test, player);
    assert_near(detent_render_tick(player), 3, 0);
    advance(test, player);
    detent_send_buttons(player, 1U << 31, NULL);
    detent_buttons none = {sizeof none, .seen_tick = &(double){4.5}};
    detent_send_input_with(player, &(detent_input){0}, &none, NULL);
    reply_to(player, detent_ping(player, NULL));
    advance(test, player);
    const detent_button_event *press = next_button(test->client, DETENT_MESSAGE_BUTTON_PRESSED, 31);
    assert_near(press->seen_tick, 3, 0);
    assert_int_equal(press->player, detent_world_of(player)->player);
    assert_near(next_button(test->client, DETENT_MESSAGE_BUTTON_RELEASED, 31)->seen_tick, 4.5, 0);
    detent_close(player);
}

static void a_reconnection_presses_what_is_held_by_then_and_reports_only_real_changes(void **state) {
    const test_client *test = *state;
    relay *network = test_relay_start(test->server.address, (network_conditions){0});
    detent_client *backend = test->client,
                  *player = seat_red((detent_options){.address = relay_address(network), .reconnect = true});
    hear_buttons(backend);
    reply_to(backend, detent_resume(backend, NULL));
    detent_send_buttons(player, 1, NULL);
    reply_to(player, detent_ping(player, NULL));
    next_button(backend, DETENT_MESSAGE_BUTTON_PRESSED, 0);

    relay_cut(network);
    next_of_kind(player, DETENT_MESSAGE_CONNECTION_LOST);
    next_button(backend, DETENT_MESSAGE_BUTTON_RELEASED, 0);
    assert_int_equal(detent_send_buttons(player, 4, NULL), 0);
    set(backend, GAME_RED, LIST({.name = "health"}), 0);
    uint64_t tick = reply_to(backend, set(backend, 0, LIST({"round", NUMBER(2)}), 0))->tick;
    assert_non_null(detent_wait_tick(backend, tick, PATIENCE_MS));

    next_of_kind(player, DETENT_MESSAGE_SNAPSHOT);
    assert_int_equal(detent_changed_properties(player).count, 2);
    expect_change(player, 0, "round", 1, 2);
    expect_change(player, GAME_RED, "health", 100, 0);
    assert_true(next_of_kind(player, DETENT_MESSAGE_RECONNECTED)->resumed);
    reply_to(player, detent_ping(player, NULL));
    next_button(backend, DETENT_MESSAGE_BUTTON_PRESSED, 2);
    detent_close(player);
    relay_stop(network);
}

static void a_backend_cancels_by_tag_and_reads_the_state_without_joining(void **state) {
    const test_client *test = *state;
    detent_client *backend = test_client_connect(test);
    detent_set_tag(backend, "later");
    set(backend, 0, LIST({"round", NUMBER(2)}), 2);
    set(backend, 0, LIST({"round", NUMBER(3)}), 3);
    detent_set_tag(backend, NULL);
    set(backend, GAME_BLUE, LIST({"health", NUMBER(7)}), 3);
    reply_to(backend, detent_cancel_scheduled(backend, "later", &(detent_route){.world = "yard"}));
    assert_int_equal(detent_message_cancelled(backend), 2);
    reply_to(backend, detent_step(backend, "yard", 5));
    assert_null(detent_message_state(backend));

    detent_state_options blue = {sizeof blue, &(detent_ref){.name = "blue"}, .body_count = 1};
    detent_request first = detent_get_state(backend, "yard", &blue);
    reply_to(backend, detent_get_state(backend, "yard",
                                       &(detent_state_options){sizeof blue, .properties_only = true}));
    assert_int_equal(detent_message_state(backend)->body_count, 0);
    assert_near(detent_message_properties(backend, 0).items[0].value.number, 1, 0);
    assert_near(detent_message_properties(backend, GAME_RED).items[0].value.number, 100, 0);

    reply_to(backend, first);
    const detent_world *world = detent_message_state(backend);
    assert_true(world->tick == 5 && world->paused && world->body_count == 1);
    assert_near(world->bodies[0].position.y, -10, 0);
    assert_near(detent_message_properties(backend, GAME_BLUE).items[0].value.number, 7, 0);
    assert_int_equal(detent_message_properties(backend, GAME_RED).count, 0);
    assert_false(detent_world_of(backend)->joined);
    detent_close(backend);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(properties_are_mirrored_and_each_change_is_reported),
        GAME_TEST(a_body_that_is_hidden_has_left_and_comes_back_with_its_properties),
        GAME_TEST(an_instance_is_an_ordinary_body_at_a_fraction_of_the_bytes),
        GAME_TEST(a_bullet_is_shown_for_its_own_ticks_even_after_the_mirror_has_lost_it),
        GAME_TEST(even_a_short_teleport_does_not_slide),
        GAME_TEST(a_tap_within_a_tick_is_heard_with_the_tick_that_was_shown),
        GAME_TEST(a_reconnection_presses_what_is_held_by_then_and_reports_only_real_changes),
        GAME_TEST(a_backend_cancels_by_tag_and_reads_the_state_without_joining),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
