// libdetent on a network that cuts and freezes its connections.

#include "alloc.h"
#include "auth_server.h"
#include "test_relay.h"

#include <poll.h>

typedef struct {
    auth_server host;
    relay *network;
    detent_client *client; // a player in the red seat, by way of the proxy
    const detent_world *world;
} fixture;

static fixture *start_fixture(void **state, const char *const server_options[], int reconnect_timeout_ms) {
    fixture *test = *state = alloc(sizeof *test);
    auth_server_start(&test->host, server_options);
    test->network = test_relay_start(test->host.server.address, (network_conditions){0});
    test->client =
        auth_server_seat(&test->host, (detent_options){.address = relay_address(test->network),
                                                       .reconnect = true,
                                                       .reconnect_timeout_ms = reconnect_timeout_ms});
    test->world = detent_world_of(test->client);
    return test;
}

static int stop_fixture(void **state) {
    fixture *test = *state;
    detent_close(test->client);
    relay_stop(test->network);
    auth_server_stop(&test->host);
    free(test);
    return 0;
}

static void cut(const fixture *test, detent_client *client) {
    relay_cut(test->network);
    assert_int_equal(next_of_kind(client, DETENT_MESSAGE_CONNECTION_LOST)->error->code,
                     DETENT_ERROR_DISCONNECTED);
}

static const char *expect_end(detent_client *client, detent_error_code code) {
    while (detent_poll(client, PATIENCE_MS))
        continue;
    assert_false(detent_is_open(client));
    return failure_of(client, NULL, code)->text;
}

static void a_player_comes_back_to_its_bodies_interest_and_subscriptions(void **state) {
    fixture *test = start_fixture(state, ARGS("--grace", "600"), 0);
    detent_client *client = test->client, *backend = test->host.backend;
    uint64_t player = test->world->player;
    reply_to(backend,
             detent_spawn_vehicle(backend, "{\"name\": \"car\", \"position\": {\"x\": 5, \"y\": 10}}",
                                  &(detent_route){.world = "yard"}));
    reply_to(backend, detent_give_body(backend, "yard", (detent_ref){.id = CAR}, player));
    reply_to(client, detent_set_interest(client, &(detent_interest){.area = {.width = 16, .height = 4}}));
    reply_to(client, detent_subscribe_telemetry(client, (detent_ref){.name = "car"}));
    reply_to(client, detent_subscribe(client, NULL, &(detent_subscription){.topics = DETENT_TOPIC_CONTACTS}));

    cut(test, client);
    assert_true(detent_is_open(client) && detent_is_reconnecting(client));
    assert_int_equal(detent_ping(client, NULL), 0);
    failure_of(client, NULL, DETENT_ERROR_RECONNECTING);
    const detent_message *back = next_of_kind(client, DETENT_MESSAGE_RECONNECTED);
    assert_true(back->resumed && !back->error && !detent_is_reconnecting(client));
    assert_int_equal(test->world->player, player);
    assert_int_equal(test->world->seat, RED);
    assert_int_equal(test->world->owned.count, 2);
    assert_null(detent_body_by_id(client, BALL));

    reply_to(backend,
             detent_teleport(backend, &(detent_placement){.body.id = RED, .velocity = &(detent_vec2){10, 0}},
                             &(detent_route){.world = "yard"}));
    reply_to(backend, detent_step(backend, "yard", 30));
    assert_int_equal(next_of_kind(client, DETENT_MESSAGE_CONTACT)->contact->body_b, CAR);
    assert_int_equal(next_of_kind(client, DETENT_MESSAGE_TELEMETRY)->body, CAR);

    cut(test, client); // The token from resuming must work as the first did.
    assert_true(next_of_kind(client, DETENT_MESSAGE_RECONNECTED)->resumed);
}

static void a_request_in_flight_fails_and_is_not_sent_again(void **state) {
    fixture *test = start_fixture(state, ARGS("--grace", "600"), 0);
    detent_client *client = test->client, *backend = test->host.backend;
    reply_to(backend,
             detent_subscribe(backend, "yard", &(detent_subscription){.topics = DETENT_TOPIC_MESSAGES}));
    detent_request target =
        detent_set_target_angle(client, &(detent_target_angle){.body.id = RED, .angle = 1}, NULL);
    reply_to(client, target);

    relay_stall(test->network, RELAY_TO_CLIENTS, INFINITY);
    detent_request first = detent_tell_backend(client, "once", 4, 0), second = detent_ping(client, NULL);
    assert_string_equal(next_of_kind(backend, DETENT_MESSAGE_NOTE)->note->data, "once");
    relay_cut(test->network);
    assert_contains(
        failure_of(client, detent_wait(client, second, PATIENCE_MS), DETENT_ERROR_INTERRUPTED)->text,
        "may or may not");
    failure_of(client, detent_wait(client, first, 0), DETENT_ERROR_INTERRUPTED);
    failure_of(client, detent_wait_reached(client, target, PATIENCE_MS), DETENT_ERROR_INTERRUPTED);

    next_of_kind(client, DETENT_MESSAGE_CONNECTION_LOST); // The waits kept it.
    next_of_kind(client, DETENT_MESSAGE_RECONNECTED);
    reply_to(client, detent_tell_backend(client, "later", 5, 0));
    assert_string_equal(next_of_kind(backend, DETENT_MESSAGE_NOTE)->note->data, "later");
}

// As a program with its own loop would, so that it wakes only when the library says to.
static const detent_message *sleep_until(detent_client *client, detent_message_kind kind) {
    for (;;) {
        for (const detent_message *message; (message = detent_poll(client, 0));) {
            if (message->kind == kind)
                return message;
        }
        require(detent_is_open(client), "%s", detent_last_error(client)->text);
        assert_in_range(detent_next_poll_ms(client), 0, PATIENCE_MS);
        short events = detent_wants_write(client) ? POLLIN | POLLOUT : POLLIN;
        poll(&(struct pollfd){detent_fd(client), events, 0}, 1, detent_next_poll_ms(client));
    }
}

static void silence_gives_a_dead_connection_away_and_heartbeats_keep_a_quiet_one(void **state) {
    fixture *test = start_fixture(state, ARGS("--idle-timeout", "2", "--grace", "600"), 0);
    detent_client *client = test->client;
    assert_near(detent_session_of(client)->idle_timeout, 2, 0);
    failure_of(client, detent_wait_tick(client, 1, 3000), DETENT_ERROR_WAIT_EXPIRED);
    assert_int_equal(relay_connection_count(test->network), 1);

    relay_stall(test->network, RELAY_BOTH_WAYS, INFINITY);
    assert_contains(sleep_until(client, DETENT_MESSAGE_CONNECTION_LOST)->error->text, "has been silent");
    assert_true(sleep_until(client, DETENT_MESSAGE_RECONNECTED)->resumed);
}

static void silence_during_a_step_is_not_death(void **state) {
    fixture *test = start_fixture(state, ARGS("--idle-timeout", "2"), 0);
    detent_client *backend = detent_connect(
        &(detent_options){.address = relay_address(test->network), .token = test->host.backend_token.text});
    reply_to(backend, DETENT_HELLO);
    relay_stall(test->network, RELAY_TO_CLIENTS, INFINITY);
    failure_of(backend, detent_wait(backend, detent_step(backend, "yard", 1), 3000),
               DETENT_ERROR_WAIT_EXPIRED);
    detent_close(backend);
}

// Keeps the player out until the server has given it up.
static void outstay_the_grace(const fixture *test) {
    detent_client *backend = test->host.backend;
    reply_to(backend, detent_subscribe(backend, "yard", NULL));
    cut(test, test->client);
    assert_int_equal(next_of_kind(backend, DETENT_MESSAGE_PLAYER_LEFT)->leave_reason, DETENT_LEAVE_TIMED_OUT);
}

static void a_player_whose_place_has_gone_joins_afresh_and_is_told(void **state) {
    fixture *test = start_fixture(state, ARGS("--grace", "0.1"), 0);
    uint64_t player = test->world->player;
    outstay_the_grace(test);
    const detent_message *back = next_of_kind(test->client, DETENT_MESSAGE_RECONNECTED);
    assert_true(!back->resumed && !back->error && test->world->joined);
    assert_int_not_equal(test->world->player, player);
}

static void a_player_that_finds_every_seat_taken_is_told_why(void **state) {
    fixture *test = start_fixture(state, ARGS("--grace", "0.1"), 0);
    outstay_the_grace(test);
    detent_client *others[2];
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        token theirs = auth_server_mint(&test->host, ARGS("--role", "player", "--world", "yard"));
        others[i] = auth_server_seat(&test->host, (detent_options){.token = theirs.text});
    }
    assert_int_equal(next_of_kind(test->client, DETENT_MESSAGE_RECONNECTED)->error->code,
                     DETENT_ERROR_NO_SEAT);
    assert_false(test->world->joined);
    detent_close(others[0]);
    detent_close(others[1]);
}

static void a_backend_gets_its_subscriptions_back_and_hears_of_worlds_that_ended(void **state) {
    fixture *test = start_fixture(state, NULL, 0);
    detent_client *other = test->host.backend;
    detent_client *backend = detent_connect(&(detent_options){
        .address = relay_address(test->network), .token = test->host.backend_token.text, .reconnect = true});
    const char *const worlds[] = {"kept", "ended", "dropped"};
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        reply_to(backend, detent_create_world(backend, worlds[i],
                                              &(detent_create_options){.scene_json = "{}", .paused = true}));
        reply_to(backend, detent_subscribe(backend, worlds[i], NULL));
    }
    reply_to(backend, detent_unsubscribe(backend, "dropped"));
    cut(test, backend);
    reply_to(other, detent_destroy_world(other, "ended"));
    assert_string_equal(next_of_kind(backend, DETENT_MESSAGE_WORLD_DESTROYED)->world, "ended");
    assert_false(next_of_kind(backend, DETENT_MESSAGE_RECONNECTED)->resumed);

    reply_to(other, detent_destroy_world(other, "dropped"));
    reply_to(other, detent_destroy_world(other, "kept"));
    assert_string_equal(next_of_kind(backend, DETENT_MESSAGE_WORLD_DESTROYED)->world, "kept");
    detent_close(backend);
}

static void a_kicked_player_stays_out(void **state) {
    fixture *test = start_fixture(state, NULL, 0);
    reply_to(test->host.backend, detent_kick(test->host.backend, "yard", test->world->player, "offside"));
    assert_contains(expect_end(test->client, DETENT_ERROR_KICKED), "offside");
    assert_int_equal(relay_connection_count(test->network), 1);
}

static void a_replaced_player_does_not_fight_for_its_place(void **state) {
    fixture *test = start_fixture(state, NULL, 0);
    detent_client *heir = detent_connect(
        &(detent_options){.address = test->host.server.address, .token = test->host.player_token.text});
    assert_true(reply_to(heir, detent_join(heir, "yard",
                                           &(detent_join_options){.resume_token = test->world->resume_token}))
                    ->resumed);
    expect_end(test->client, DETENT_ERROR_REPLACED);
    assert_int_equal(relay_connection_count(test->network), 1);
    detent_close(heir);
}

static void the_latest_token_is_used_and_a_bad_one_is_tried_once(void **state) {
    fixture *test = start_fixture(state, NULL, 0);
    cut(test, test->client);
    detent_set_token(test->client, "not.a.token");
    expect_end(test->client, DETENT_ERROR_UNAUTHENTICATED);
    assert_int_equal(relay_connection_count(test->network), 2);
}

static void it_backs_off_and_in_the_end_gives_up(void **state) {
    fixture *test = start_fixture(state, NULL, 1000);
    relay_set_refusing(test->network, true);
    cut(test, test->client);
    while (detent_poll(test->client, PATIENCE_MS))
        fail_msg("a failed attempt was reported");
    assert_contains(detent_last_error(test->client)->text, "gave up reconnecting after 1 s");
    // The shortest delays are 0.05, 0.1, 0.2 and 0.4 s, and there is a last attempt at the deadline.
    assert_in_range(relay_connection_count(test->network) - 1, 1, 5);
}

static void without_the_option_a_loss_is_the_end(void **state) {
    fixture *test = start_fixture(state, NULL, 0);
    detent_client *plain = detent_connect(
        &(detent_options){.address = relay_address(test->network), .token = test->host.backend_token.text});
    reply_to(plain, DETENT_HELLO);
    relay_cut(test->network);
    expect_end(plain, DETENT_ERROR_DISCONNECTED);
    assert_int_equal(relay_connection_count(test->network), 2);
    detent_close(plain);
}

#define FIXTURE_TEST(name) cmocka_unit_test_teardown(name, stop_fixture)

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_player_comes_back_to_its_bodies_interest_and_subscriptions),
        FIXTURE_TEST(a_request_in_flight_fails_and_is_not_sent_again),
        FIXTURE_TEST(silence_gives_a_dead_connection_away_and_heartbeats_keep_a_quiet_one),
        FIXTURE_TEST(silence_during_a_step_is_not_death),
        FIXTURE_TEST(a_player_whose_place_has_gone_joins_afresh_and_is_told),
        FIXTURE_TEST(a_player_that_finds_every_seat_taken_is_told_why),
        FIXTURE_TEST(a_backend_gets_its_subscriptions_back_and_hears_of_worlds_that_ended),
        FIXTURE_TEST(a_kicked_player_stays_out),
        FIXTURE_TEST(a_replaced_player_does_not_fight_for_its_place),
        FIXTURE_TEST(the_latest_token_is_used_and_a_bad_one_is_tried_once),
        FIXTURE_TEST(it_backs_off_and_in_the_end_gives_up),
        FIXTURE_TEST(without_the_option_a_loss_is_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
