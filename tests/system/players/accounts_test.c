// What one `sub` or one address may have, however many connections it opens.

#include "scrape.h"

#include <stdio.h>

#define TAKE_SEAT "'takeSeat': true"
#define TELL "'tellBackend': {'data': '%01364d'}", 0 // 1,023 bytes

static const pb_server_message *say_hello(test_server *test, const char *role, const char *subject) {
    wire *client = test_server_open(test, 0);
    return wire_answer(client, wire_send(client, "'hello': {'protocolVersion': 1, 'token': '%s'}",
                                         token_for(role, subject, "yard").text));
}

static void expect_named(const pb_server_message *answer, const char *code, const char *flag) {
    require(answer->kind_case != PB_SERVER_MESSAGE_KIND_REPLY, "%s refused nothing", flag);
    assert_matches(answer->error, "'code': '%s'", code);
    assert_contains(answer->error->message, flag);
}

static double hits(test_server *test, const char *limit) {
    char head[sizeof(token) + 128], series[128];
    snprintf(head, sizeof head, "GET /metrics HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n",
             token_for("backend", "prometheus", "").text);
    snprintf(series, sizeof series, "detent_limit_hits_total{limit=\"%s\"}", limit);
    return scrape_value(scrape_fetch(test, head), series);
}

static void a_spectator_has_four_connections_and_a_backend_any_number(void **state) {
    test_server *test = *state;
    wire *feed = NULL;
    for (int i = 0; i < 4; i++) {
        feed = test_server_connect_as(test, "spectator", "eve", "yard");
        test_server_connect(test);
    }
    expect_named(say_hello(test, "spectator", "eve"), "limitExceeded", "--max-connections-per-sub");
    assert_near(hits(test, "connections_per_sub"), 1, 0);
    test_server_connect_as(test, "spectator", "fay", "yard");

    wire_ask(feed, "'join': {}");
    wire_close(feed);
    test_server_await_clients(test, 0);
    wire_ask(test->backend, "'world': 'yard', 'ping': {}");
    test_server_connect_as(test, "spectator", "eve", "yard");
}

static void a_player_at_its_limit_takes_the_place_of_its_dead_connection(void **state) {
    wire *dead = test_server_connect_as(*state, "player", "ann", "yard");
    wire *seated = test_server_play(*state, "ann", "yard", TAKE_SEAT);
    expect_named(wire_await(dead, "'goodbye': {}"), "replaced", "--max-connections-per-");
    wire *back = test_server_connect_as(*state, "player", "ann", "yard");
    assert_matches(wire_ask(back, "'join': {" TAKE_SEAT "}")->joined, "'seat': 3, 'resumed': true");
    wire_await_goodbye(seated, "replaced");
}

static void an_address_has_two_connections_besides_its_backends(void **state) {
    test_server_connect_as(*state, "player", "ann", "yard");
    test_server_connect_as(*state, "spectator", "eve", "yard");
    expect_named(say_hello(*state, "player", "bob"), "limitExceeded", "--max-connections-per-address");
    assert_near(hits(*state, "connections_per_address"), 1, 0);
    test_server_connect(*state);
}

static void without_a_secret_the_flag_counts_every_client(void **state) {
    test_server_connect(*state);
    expect_named(say_hello(*state, "backend", "x"), "limitExceeded", "--max-connections-per-address");
}

static void more_players_than_the_default_get_in(void **state) {
    for (int i = 0; i < 257; i++) {
        char subject[16];
        snprintf(subject, sizeof subject, "p%d", i);
        test_server_connect_as(*state, "player", subject, "yard");
    }
}

// The allowance is two joins, and it takes five seconds to earn another.
static void reconnecting_brings_no_new_allowance(void **state) {
    wire *ann = test_server_play(*state, "ann", "yard", TAKE_SEAT);
    for (int i = 0; i < 2000; i++)
        wire_queue(ann, "'heartbeat': {}");
    wire_send(ann, TELL);
    wire_await_goodbye(ann, "rateLimited");
    ann = test_server_connect_as(*state, "player", "ann", "yard");
    expect_named(wire_answer(ann, wire_send(ann, "'join': {" TAKE_SEAT "}")), "rateLimited",
                 "--max-player-rate");
    test_server_play(*state, "bob", "yard", TAKE_SEAT);
}

// The flood comes to four times --max-queued, and the backend reads none of it until the end.
static void flood_a_backend(test_server *test, bool joined) {
    enum { ROUNDS = 20, MESSAGES = 100 };
    wire *backend = test_server_open(test, 4096);
    wire_ask(backend, "'hello': {'protocolVersion': 1, 'token': '%s'}",
             token_for("backend", "rules", "").text);
    wire_ask(backend, "'world': 'yard', 'subscribe': {}");
    if (joined)
        wire_ask(backend, "'world': 'yard', 'join': {}");
    wire *polite = test_server_play(test, "bob", "yard", TAKE_SEAT);

    unsigned accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        wire *ann = test_server_connect_as(test, "player", "ann", "yard");
        const pb_server_message *answer = wire_answer(ann, wire_send(ann, "'join': {" TAKE_SEAT "}"));
        bool seated = answer->kind_case == PB_SERVER_MESSAGE_KIND_REPLY;
        for (int i = 0; seated && i < MESSAGES; i++) {
            answer = wire_answer(ann, wire_send(ann, TELL));
            accepted += answer->kind_case == PB_SERVER_MESSAGE_KIND_REPLY;
        }
        if (answer->kind_case != PB_SERVER_MESSAGE_KIND_REPLY)
            expect_named(answer, "overloaded", "--max-queued");
        wire_close(ann);
    }
    assert_true(accepted < ROUNDS * MESSAGES && hits(test, "backend_behind") > 0);
    wire *looper = test_server_connect_as(test, "player", "cat", "yard");
    for (int i = 0; i < MESSAGES; i++) {
        wire_queue(looper, "'join': {'asPlayer': true}");
        wire_queue(looper, "'leave': {}");
    }
    wire_send(looper, "'ping': {}");
    expect_named(wire_await(looper, "'error': {'path': 'join'}"), "overloaded", "--max-queued");

    wire_ask(polite, "'tellBackend': {'data': 'aGk='}");
    for (unsigned i = 0; i < accepted; i++)
        assert_int_equal(wire_await(backend, "'event': {'message': {}}")->event->message->data.len, 1023);
    wire_await(backend, "'event': {'message': {'data': 'aGk='}}");
    wire_ask(backend, "'ping': {}");
}

static void a_flood_is_refused_to_its_sender_while_a_backend_is_behind(void **state) {
    flood_a_backend(*state, false);
}

static void likewise_if_the_backend_has_joined(void **state) {
    flood_a_backend(*state, true);
}

// Sends a ping, and returns whether any of the inputs before it were refused for a backend's sake.
static bool were_refused(wire *player) {
    bool refused = false;
    uint32_t ping = wire_send(player, "'ping': {}");
    for (const pb_server_message *next; (next = wire_next(player))->seq != ping;) {
        if (next->kind_case == PB_SERVER_MESSAGE_KIND_ERROR) {
            expect_named(next, "overloaded", "--max-queued");
            refused = true;
        }
    }
    return refused;
}

static void while_a_backend_is_behind_a_press_costs_and_holding_is_free(void **state) {
    enum { INPUTS = 16, LATER = 100000, BUTTONS = 0xffff }; // An allowance is for 64 presses.
    wire *backend = test_server_open(*state, 4096);
    wire_ask(backend, "'hello': {'protocolVersion': 1, 'token': '%s'}",
             token_for("backend", "rules", "").text);
    wire_ask(backend, "'world': 'yard', 'subscribe': {}");
    wire *ann = test_server_play(*state, "ann", "yard", "'asPlayer': true");
    wire *bob = test_server_play(*state, "bob", "yard", TAKE_SEAT);
    wire *cat = test_server_play(*state, "cat", "yard", TAKE_SEAT);
    while (wire_answer(ann, wire_send(ann, TELL))->kind_case == PB_SERVER_MESSAGE_KIND_REPLY)
        continue;

    for (int i = 0; i < 2 * INPUTS; i++)
        wire_queue(bob, "'atTick': %d, 'input': {'buttons': %d}", i < INPUTS ? 0 : LATER + 2 * i, BUTTONS);
    assert_false(were_refused(bob));

    // Each of these lets go between two of those, and so makes the second a press.
    for (int i = INPUTS; i < 2 * INPUTS; i++)
        wire_queue(bob, "'atTick': %d, 'input': {'buttons': 0}", LATER + 2 * i - 1);
    assert_true(were_refused(bob));

    for (int i = 0; i < 2 * INPUTS; i++)
        wire_queue(cat, "'input': {'buttons': %d}", i % 2 * BUTTONS);
    assert_true(were_refused(cat));
}

static const pb_server_message *sit(test_server *test, const char *seat) {
    wire *ann = test_server_connect_as(test, "player", "ann", "yard");
    const pb_server_message *answer = wire_answer(ann, wire_send(ann, "'join': {'seat': '%s'}", seat));
    return answer->kind_case == PB_SERVER_MESSAGE_KIND_REPLY ? wire_answer(ann, wire_send(ann, "'leave': {}"))
                                                             : answer;
}

static void seat_changes_are_counted_across_connections(void **state) {
    assert_matches(sit(*state, "red"), "'reply': {}");
    assert_matches(sit(*state, "blue"), "'reply': {}");
    expect_named(sit(*state, "red"), "limitExceeded", "--max-seat-changes");
    assert_matches(sit(*state, "blue"), "'reply': {}");
    assert_near(hits(*state, "seat_changes"), 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SECURE_TEST(a_spectator_has_four_connections_and_a_backend_any_number),
        SECURE_TEST_WITH(a_player_at_its_limit_takes_the_place_of_its_dead_connection,
                         "--max-connections-per-sub", "1"),
        SECURE_TEST_WITH(a_player_at_its_limit_takes_the_place_of_its_dead_connection,
                         "--max-connections-per-address", "1"),
        SECURE_TEST_WITH(an_address_has_two_connections_besides_its_backends, "--max-connections-per-address",
                         "2"),
        SERVER_TEST_WITH(without_a_secret_the_flag_counts_every_client, "--max-connections-per-address", "2"),
        SECURE_TEST(more_players_than_the_default_get_in),
        SECURE_TEST_WITH(more_players_than_the_default_get_in, "--max-connections-per-address", "0"),
        SECURE_TEST_WITH(reconnecting_brings_no_new_allowance, "--max-player-rate", "50"),
        SECURE_TEST_WITH(a_flood_is_refused_to_its_sender_while_a_backend_is_behind, "--max-queued", "524288",
                         "--max-player-rate", "1000000"),
        SECURE_TEST_WITH(likewise_if_the_backend_has_joined, "--max-queued", "524288", "--max-player-rate",
                         "1000000"),
        SECURE_TEST_WITH(while_a_backend_is_behind_a_press_costs_and_holding_is_free, "--max-queued",
                         "524288", "--max-player-rate", "1000000"),
        SECURE_TEST_WITH(seat_changes_are_counted_across_connections, "--max-seat-changes", "1"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
