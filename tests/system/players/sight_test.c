// A player learns nothing of what is outside the area that a scene imposes.

#include "test_server.h"

#define BALL "'shapes': [{'circle': {'radius': 0.5}}]"

enum { RED = 1, NEAR, HIDDEN };

static wire *enter(test_server *test, const char *options) {
    wire_ask(
        test->backend,
        "'world': 'fog', 'createWorld': {'paused': true, 'scene': {'playerArea': {'width': 20, 'height': 20},"
        "'bodies': [{'name': 'red', 'seat': true, " BALL "}, {'name': 'near', 'position': {'x': 5}, " BALL
        "},"
        "{'name': 'hidden', 'position': {'x': 40}, " BALL "}, {'position': {'x': 42}, " BALL "},"
        "{'position': {'x': 7}, " BALL "}], 'vehicles': [{'name': 'car', 'position': {'y': 90}}]}}");
    wire *player = test_server_connect_as(test, "player", "ann", "fog");
    wire_send(player, "'join': {%s}", options);
    return player;
}

static void not_by_snapshot(void **state) {
    wire *player = enter(*state, "'takeSeat': true, 'interest': {'area': {'width': 999, 'height': 999}}");
    wire_expect(player, "'snapshot': {'ids': [1, 2, 5]}");
    wire_refused(player, "'setInterest': {'area': {'width': 9, 'height': 9, 'follow': 'near'}}",
                 "permissionDenied", "setInterest.area.follow");
    wire_send(player, "'setInterest': {'area': {'width': 9, 'height': 9, 'center': {'x': 40}}}");
    wire_expect(player, "'snapshot': {'addedBodies': [], 'leftBodies': [2, 5]}");
}

static void not_by_joining_without_a_seat(void **state) {
    wire_expect(enter(*state, ""), "'snapshot': {'full': true, 'ids': []}");
    wire *other = test_server_connect_as(*state, "player", "bob", "fog");
    wire_refused(other, "'join': {'seat': 'hidden'}", "noSeat", "join.seat");
    wire_refused(other, "'join': {'seat': 'ghost'}", "noSeat", "join.seat");
    wire_refused(other, "'join': {'interest': {'area': {'width': 9, 'height': 9, 'follow': 'hidden'}}}",
                 "permissionDenied", "join.interest.area.follow");
}

static void not_by_query(void **state) {
    test_server *test = *state;
    wire *player = enter(test, "'takeSeat': true");
    const char *everything = "'query': {'circle': {'radius': 200}";
    assert_matches(wire_ask(player, "%s}", everything)->hits,
                   "'hits': [{'body': 1}, {'body': 2}, {'body': 5}]");
    assert_matches(wire_ask(player, "'query': {'ray': {'from': {'x': 30}, 'to': {'x': 50}}}")->hits,
                   "'hits': [], 'more': false");
    const char *cast =
        "'query': {'cast': {'shape': {'circle': {'radius': 9}}, 'from': {'x': 20}, 'to': {'x': 50}}}";
    assert_matches(wire_ask(player, "%s", cast)->hits, "'hits': [], 'more': false");
    assert_matches(wire_ask(test->backend, "'world': 'fog', %s", cast)->hits,
                   "'hits': [{'body': 3}], 'more': true");
    assert_int_equal(wire_ask(test->backend, "'world': 'fog', %s}", everything)->hits->n_hits, 6);
    assert_int_equal(wire_ask(test->backend, "'world': 'fog', %s, 'player': %ju}", everything,
                              (uintmax_t)player->client_id)
                         ->hits->n_hits,
                     3);
}

static void not_by_naming_a_body_whether_or_not_it_exists(void **state) {
    static const char *const requests[][3] = {
        {"'explain': {'body': ", "}", "explain.body"},
        {"'subscribeTelemetry': {'body': ", "}", "subscribeTelemetry.body"},
        {"'query': {'point': {}, 'ignore': [", "]}", "query.ignore"},
        {"'input': {'targetAngle': {'track': ", "}}", "input.targetAngle.track"},
        {"'setTargetVelocity': {'body': 'red', 'velocity': {}, 'relativeTo': ", "}",
         "setTargetVelocity.relativeTo"},
    };
    static const char *const names[] = {"'hidden'", "'car'", "'hiden'", "3", "99"};
    wire *player = enter(*state, "'takeSeat': true");
    for (size_t i = 0; i < COUNT_OF(requests) * COUNT_OF(names); i++) {
        const char *const *request = requests[i / COUNT_OF(names)];
        assert_matches(
            wire_answer(player,
                        wire_send(player, "%s%s%s", request[0], names[i % COUNT_OF(names)], request[1]))
                ->error,
            "'code': 'permissionDenied', 'path': '%s', 'message': 'is not a body that you can see'",
            request[2]);
    }
}

static void not_by_event(void **state) {
    test_server *test = *state;
    wire *player = enter(test, "'takeSeat': true, 'allEvents': true");
    wire_ask(player, "'subscribe': {}");
    wire_ask(test->backend, "'world': 'fog', 'subscribe': {}");
    wire_ask(test->backend, "'world': 'fog', 'atTick': 2, 'explain': {'body': 'near'}");
    wire_ask(test->backend, "'world': 'fog', 'atTick': 2, 'destroyBody': {'body': 'ghost'}");
    for (int body = NEAR; body <= HIDDEN; body++)
        wire_ask(test->backend, "'world': 'fog', 'setTargetVelocity': {'body': %d, 'velocity': {'x': 3}}",
                 body);
    wire_send(test->backend, "'world': 'fog', 'step': {'ticks': 30}");
    wire_await(test->backend, "'event': {'contact': {'bodyA': %d}}", HIDDEN);

    size_t contacts = 0, arrivals = 0;
    for (const pb_server_message *message;
         (message = wire_next(player))->kind_case == PB_SERVER_MESSAGE_KIND_EVENT ||
         message->snapshot->tick < 30;) {
        if (message->kind_case != PB_SERVER_MESSAGE_KIND_EVENT)
            continue;
        bool contact = message->event->kind_case == PB_EVENT_KIND_CONTACT;
        assert_matches(message->event, contact ? "'contact': {'bodyA': %d}" : "'reached': {'body': %d}",
                       NEAR);
        ++*(contact ? &contacts : &arrivals);
    }
    assert_true(contacts > 0 && arrivals == 1);
}

static void not_by_an_area_that_follows_a_body_that_it_has_lost(void **state) {
    test_server *test = *state;
    wire *player = enter(test, "'takeSeat': true");
    wire_await(player, "'reply': {'joined': {}}");
    wire_ask(test->backend, "'world': 'fog', 'giveBody': {'body': 'near', 'player': %ju}",
             (uintmax_t)player->client_id);
    wire_ask(player, "'setInterest': {'area': {'width': 8, 'height': 8, 'follow': 'near'}}");
    wire_ask(test->backend, "'world': 'fog', 'giveBody': {'body': 'near'}");
    wire_ask(test->backend, "'world': 'fog', 'teleport': {'body': 'near', 'position': {'x': -30}}");
    assert_matches(wire_ask(player, "'query': {'circle': {'radius': 200}}")->hits,
                   "'hits': [{'body': 1}, {'body': 5}]");
}

static void not_by_standing_on_it(void **state) {
    test_server *test = *state;
    wire_ask(test->backend,
             "'world': 'fog', 'createWorld': {'paused': true, 'scene': {'gravity': {'y': -9.8},"
             "'playerArea': {'width': 9, 'height': 9, 'center': {'x': 50}}, 'bodies': ["
             "{'seat': true, 'character': {}, 'position': {'y': 1.5}, " BALL "},"
             "{'type': 'static', 'shapes': [{'box': {'width': 9, 'height': 1}}]},"
             "{'character': {}, 'position': {'x': 3, 'y': 1.2}, " BALL "}]}}");
    wire *player = test_server_play(test, "ann", "fog", "'takeSeat': true");
    wire_ask(player, "'subscribe': {'topics': ['characters']}");
    wire_ask(test->backend, "'world': 'fog', 'subscribe': {'topics': ['characters']}");
    wire_ask(test->backend, "'world': 'fog', 'atTick': 61, 'walk': {'body': 1, 'jump': true}");
    wire_send(test->backend, "'world': 'fog', 'step': {'ticks': 62}");
    wire_await(test->backend, "'event': {'landed': {'body': 3, 'ground': 2}}");
    wire_await(test->backend, "'event': {'jumped': {'body': 1, 'ground': 2}}");
    assert_matches(wire_await(player, "'event': {}")->event, "'landed': {'body': 1, 'ground': 0}");
    assert_matches(wire_await(player, "'event': {}")->event, "'jumped': {'body': 1, 'ground': 0}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SECURE_TEST(not_by_snapshot),       SECURE_TEST(not_by_joining_without_a_seat),
        SECURE_TEST(not_by_query),          SECURE_TEST(not_by_naming_a_body_whether_or_not_it_exists),
        SECURE_TEST(not_by_event),          SECURE_TEST(not_by_an_area_that_follows_a_body_that_it_has_lost),
        SECURE_TEST(not_by_standing_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
