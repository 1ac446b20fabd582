// What a player is told, and not told, of bodies that have a `visibility`. fog_test.c plays whole matches.

#include "test_server.h"

#define BALL "'shapes': [{'circle': {'radius': 0.5}}]"

enum { RED = 1, WALL, ENEMY, TRAP, CAR, FIRST_SPAWNED };

#define ASK(test, ...) wire_ask((test)->backend, "'world': 'fog', " __VA_ARGS__)

static void create(test_server *test) {
    ASK(test, "'createWorld': {'paused': true, 'scene': {'properties': {'round': 1},"
              "'prefabs': {'spark': {'lifetime': 1, 'visibility': 'lineOfSight', " BALL
              "}, 'trigger': {'visibility': 'nobody', " BALL "}}, 'bodies': ["
              "{'name': 'red', 'seat': true, 'team': 1, " BALL "},"
              "{'type': 'static', 'position': {'x': 5}, 'shapes': [{'box': {'width': 1, 'height': 9}, "
              "'opaque': true}]},"
              "{'name': 'enemy', 'seat': true, 'team': 2, 'visibility': 'lineOfSight', 'position': {'x': "
              "10}, 'properties': {'health': 9}, " BALL "},"
              "{'name': 'trap', 'visibility': 'nobody', 'position': {'x': -2}, " BALL "}],"
              "'vehicles': [{'name': 'car', 'position': {'y': 90}}]}}");
}

static wire *enter(test_server *test) {
    create(test);
    return test_server_play(test, "ann", "fog", "'seat': 'red'");
}

// Returns how many of the messages that have come so far are of that kind.
static size_t count_received(wire *client, unsigned kind) {
    size_t count = 0;
    const pb_server_message *message;
    for (uint32_t seq = wire_send(client, "'ping': {}"); (message = wire_next(client))->seq != seq;)
        count += message->kind_case == kind;
    return count;
}

static void each_role_starts_with_its_own_view(void **state) {
    test_server *test = *state;
    create(test);
    static const char *const cases[][3] = {
        {"player", "'seat': 'red'", "'ids': [1, 2, 5], 'prefabs': [{'prefab': 'spark'}]"},
        {"player", "'asPlayer': true", "'ids': [1, 2, 5]"},
        {"spectator", "'allEvents': true", "'ids': [1, 2, 3, 4, 5], 'prefabs': [{}, {}]"},
        {"backend", "'allEvents': true", "'ids': [1, 2, 3, 4, 5]"},
        {"backend", "'seat': 'enemy'", "'ids': [1, 2, 3, 5]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        wire *client =
            test_server_connect_as(test, cases[i][0], (char[]){(char)('a' + i), 0}, i < 3 ? "fog" : "");
        wire_send(client, "'world': 'fog', 'join': {'prefabs': true, %s}", cases[i][1]);
        assert_matches(wire_await(client, "'snapshot': {}")->snapshot, "%s", cases[i][2]);
    }
}

static void a_hidden_body_gets_the_errors_of_a_missing_one(void **state) {
    static const char *const requests[][3] = {
        {"'explain': {'body': ", "}", "explain.body"},
        {"'walk': {'body': ", "}", "walk.body"},
        {"'subscribeTelemetry': {'body': ", "}", "subscribeTelemetry.body"},
        {"'query': {'point': {}, 'ignore': [", "]}", "query.ignore"},
        {"'input': {'targetAngle': {'track': ", "}}", "input.targetAngle.track"},
        {"'setInterest': {'area': {'width': 9, 'height': 9, 'follow': ", "}}", "setInterest.area.follow"},
        {"'atTick': 9, 'setTargetVelocity': {'body': 'red', 'velocity': {}, 'relativeTo': ", "}",
         "setTargetVelocity.relativeTo"},
    };
    static const char *const names[] = {"'enemy'", "'trap'", "'enemi'", "3", "99"};
    wire *player = enter(*state);
    for (size_t i = 0; i < COUNT_OF(requests) * COUNT_OF(names); i++) {
        const char *const *request = requests[i / COUNT_OF(names)];
        assert_matches(
            wire_answer(player,
                        wire_send(player, "%s%s%s", request[0], names[i % COUNT_OF(names)], request[1]))
                ->error,
            "'code': 'permissionDenied', 'path': '%s', 'message': 'is not a body that you can see'",
            request[2]);
    }
    for (size_t i = 1; i < 3; i++) {
        wire *other = test_server_connect_as(*state, "player", "bob", "fog");
        assert_matches(wire_answer(other, wire_send(other, "'join': {'seat': %s}", names[i]))->error,
                       "'code': 'noSeat', 'message': 'is not a free seat'");
    }
}

static void running_into_one_names_nothing(void **state) {
    test_server *test = *state;
    wire *player = enter(test);
    ASK(test, "'createJoint': {'bodyA': %d, 'bodyB': 'trap', 'weld': {}}", WALL);
    ASK(test, "'subscribe': {'topics': ['contacts']}");
    wire_ask(player, "'subscribe': {'topics': ['contacts']}");
    wire_send(player, "'input': {'targetVelocity': {'velocity': {'x': -3}, 'maxForce': 9}}");
    count_received(player, PB_SERVER_MESSAGE_KIND_EVENT);
    wire_send(test->backend, "'world': 'fog', 'step': {'ticks': 60}");
    wire_await(test->backend, "'event': {'contact': {'bodyA': %d, 'bodyB': %d}}", RED, TRAP);
    wire_await(test->backend, "'reply': {'stepped': {}}");
    assert_int_equal(count_received(player, PB_SERVER_MESSAGE_KIND_EVENT), 0);
    assert_matches(wire_ask(player, "'explain': {'body': 'red'}")->explanation, "'obstacle': 0");
    assert_matches(ASK(test, "'explain': {'body': 'red'}")->explanation, "'obstacle': %d", TRAP);
}

static void a_query_finds_only_what_is_in_sight_now(void **state) {
    test_server *test = *state;
    wire *player = enter(test);
    const char *query = "'query': {'circle': {'radius': 20}}";
    ASK(test, "'giveBody': {'body': 'trap', 'player': %ju}", (uintmax_t)player->client_id);
    assert_matches(wire_ask(player, "%s", query)->hits, "'hits': [{'body': 1}, {'body': 2}]");
    ASK(test, "'teleport': {'body': 'enemy', 'position': {'y': 9}}");
    assert_matches(wire_ask(player, "%s", query)->hits, "'hits': [{'body': 1}, {'body': 2}, {'body': 3}]");
}

static void joints_pendulums_and_telemetry_go_with_their_bodies(void **state) {
    test_server *test = *state;
    wire *player = enter(test);
    wire_ask(player, "'subscribeTelemetry': {'body': 'car'}");
    ASK(test, "'createJoint': {'bodyA': 'red', 'bodyB': 'car', 'distance': {}}");
    wire_await(player, "'snapshot': {'addedJoints': [{'id': 1}]}");
    wire_expect(player, "'telemetry': {}");
    ASK(test, "'updateBody': {'body': 'car', 'visibility': 'team'}");
    wire_expect(player, "'snapshot': {'leftBodies': [%d], 'removedJoints': [1], 'updatedBodies': []}", CAR);
    ASK(test, "'createJoint': {'bodyA': 'red', 'bodyB': 'trap', 'distance': {}}");
    ASK(test, "'createPendulum': {'body': 'enemy', 'anchor': {'x': 10, 'y': 2}, 'g': 9.8}");
    assert_int_equal(count_received(player, PB_SERVER_MESSAGE_KIND_SNAPSHOT), 0);
    ASK(test, "'step': {}");
    assert_int_equal(count_received(player, PB_SERVER_MESSAGE_KIND_TELEMETRY), 0);
}

static void a_world_at_rest_shows_a_short_life_and_ends_it(void **state) {
    test_server *test = *state;
    wire *player = enter(test);
    ASK(test, "'atTick': 2, 'spawnPrefab': {'prefab': 'spark', 'position': {'y': 3}}");
    ASK(test, "'atTick': 2, 'spawnPrefab': {'prefab': 'spark', 'position': {'x': 8}}");
    ASK(test, "'step': {'ticks': 3}");
    wire_await(player, "'snapshot': {'addedBodies': [{'id': %d}]}", FIRST_SPAWNED);
    wire_expect(player, "'snapshot': {'tick': 3, 'removedBodies': [%d], 'leftBodies': []}", FIRST_SPAWNED);
}

static void a_backend_reads_the_whole_state_without_joining(void **state) {
    test_server *test = *state;
    wire *player = enter(test);
    wire_refused(player, "'getState': {}", "permissionDenied", "getState");
    ASK(test, "'setProperties': {'values': {'seed': 4}, 'audience': 'backend'}");
    ASK(test, "'createJoint': {'bodyA': 'red', 'bodyB': 'trap', 'distance': {}}");
    ASK(test, "'step': {'ticks': 2}");
    assert_matches(
        ASK(test, "'getState': {}")->state,
        "'tick': 2, 'full': true, 'paused': true, 'ids': [1, 2, 3, 4, 5], 'addedJoints': [{}], 'vehicles': "
        "[{}],"
        "'properties': [{'values': {'round': 1, 'seed': 4}}, {'body': 3, 'values': {'health': 9}}]");
    assert_matches(ASK(test, "'getState': {'bodies': ['trap', 3, 'enemy']}")->state,
                   "'ids': [3, 4], 'x': [10, -2], 'addedBodies': [{}, {}], 'addedJoints': []");
    assert_matches(ASK(test, "'getState': {'bodies': ['red'], 'propertiesOnly': true}")->state,
                   "'tick': 2, 'ids': [], 'addedBodies': [], 'properties': [{'body': 0}]");
    wire_refused(test->backend, "'world': 'fog', 'getState': {'bodies': [1, 'ghost']}", "unknownBody",
                 "getState.bodies[1]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SECURE_TEST(each_role_starts_with_its_own_view),
        SECURE_TEST(a_hidden_body_gets_the_errors_of_a_missing_one),
        SECURE_TEST(running_into_one_names_nothing),
        SECURE_TEST(a_query_finds_only_what_is_in_sight_now),
        SECURE_TEST(joints_pendulums_and_telemetry_go_with_their_bodies),
        SECURE_TEST(a_world_at_rest_shows_a_short_life_and_ends_it),
        SECURE_TEST(a_backend_reads_the_whole_state_without_joining),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
