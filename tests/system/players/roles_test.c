// Every request, from every role.

#include "spelling.h"
#include "test_server.h"

#include <stdio.h>

#define BALL "'shapes': [{'circle': {'radius': 0.5}}]"

static const char scene[] =
    "'bodies': [{'name': 'floor', 'type': 'static'},"
    "{'name': 'red', 'seat': true, 'limits': {'maxSpeed': 4}, 'position': {'y': 10}, " BALL "},"
    "{'name': 'blue', 'seat': true, 'position': {'y': 20}, " BALL "},"
    "{'name': 'box', 'position': {'y': 30}, " BALL "}, {'name': 'bob', 'position': {'y': -5}, " BALL "},"
    "{'name': 'hero', 'character': {}, 'position': {'y': 40}, " BALL "}],"
    "'prefabs': {'ball': {" BALL "}},"
    "'rules': {},"
    "'vehicles': [{'name': 'car', 'position': {'x': 50}}],"
    "'joints': [{'name': 'rod', 'bodyA': 'floor', 'bodyB': 'box', 'distance': {}}],"
    "'pendulums': [{'body': 'bob', 'g': 9, 'amplitude': 0.5}]";

// The sender has joined: a backend or a player as the owner of "red", "car" and "hero". Another player has
// "blue", and %ju stands for that one's id. Whoever is listed must be obeyed, and the rest must be denied.
static const struct {
    const char *request, *fields, *allowed;
} requests[] = {
    {"ping", "", "bps"},
    {"heartbeat", "", "bps"},
    {"listWorlds", "", "bps"},
    {"leave", "", "bps"},
    {"setInterest", "'snapshotRate': 5", "bps"},
    {"subscribe", "", "bps"},
    {"subscribe", "'topics': ['players']", "b"},
    {"subscribe", "'topics': ['contacts', 'messages']", "b"},
    {"subscribe", "'lockstep': true", "b"},
    {"endTurn", "", "b"},
    {"unsubscribe", "", "bps"},
    {"subscribeTelemetry", "'body': 'car'", "bps"},
    {"query", "'point': {}", "bps"},
    {"query", "'point': {}, 'tick': 0", "b"},
    {"query", "'point': {}, 'player': %ju", "b"},
    {"explain", "'body': 'red'", "bps"},
    {"explain", "'body': 'blue'", "bs"},
    {"getTargets", "", "bs"},
    {"input", "'targetVelocity': {'velocity': {'x': 1}}", "bp"},
    {"input", "'body': 'car', 'drive': {'throttle': 1}", "bp"},
    {"input", "'body': 'blue', 'targetAngle': {'angle': 1}", ""},
    {"input", "'targetVelocity': {'velocity': {}, 'method': 'set'}", ""},
    {"setTargetAngle", "'body': 'red', 'angle': 1", "bp"},
    {"setTargetAngle", "'body': 'red', 'angle': 1, 'method': 'teleport'", "b"},
    {"setTargetAngle", "'body': 'blue', 'angle': 1", "b"},
    {"setTargetVelocity", "'body': 'red', 'velocity': {'x': 1}", "bp"},
    {"setTargetVelocity", "'body': 'red', 'velocity': {'x': 1}, 'method': 'set'", "b"},
    {"setTargetVelocity", "'body': 'box', 'velocity': {'x': 1}", "b"},
    {"setTargetPosition", "'body': 'red', 'position': {}", "bp"},
    {"setTargetPosition", "'body': 'blue', 'position': {}", "b"},
    {"clearTargets", "'body': 'red'", "bp"},
    {"clearTargets", "'body': 'blue'", "b"},
    {"drive", "'body': 'car', 'throttle': 1", "bp"},
    {"shiftGear", "'body': 'car', 'gear': 1", "bp"},
    {"shiftGear", "'body': 'car', 'gear': 1, 'immediate': true", "b"},
    {"walk", "'body': 'hero', 'speed': 1", "bp"},
    {"input", "'body': 'hero', 'walk': {'jump': true}", "bp"},
    {"setProperties", "'body': 'red', 'values': {'health': 999}", "b"},
    {"spawnPrefab", "'prefab': 'ball'", "b"},
    {"cancelScheduled", "'tag': 'wave'", "bp"},
    {"input", "'buttons': 1", "bp"},
    {"subscribe", "'topics': ['buttons']", "b"},
    {"tellBackend", "'data': 'aGk='", "bp"},
    {"predict", "", "bp"},
    {"setRules", "'source': ''", "b"},
    {"tellRules", "'data': 'aGk='", "b"},
    {"tellPlayer", "'player': %ju", "b"},
    {"getState", "", "b"},
    {"listPlayers", "", "b"},
    {"giveBody", "'body': 'box', 'player': %ju", "b"},
    {"kick", "'player': %ju", "b"},
    {"getLoad", "", "b"},
    {"createWorld", "'builtinScene': 'empty'", "b"},
    {"destroyWorld", "", "b"},
    {"resetWorld", "", "b"},
    {"findBodies", "'takenSeats': true", "bps"},
    {"findBodies", "'hiddenFromTeam': 1", "b"},
    {"saveWorld", "", "b"},
    {"step", "", "b"},
    {"pause", "", "b"},
    {"resume", "", "b"},
    {"applyImpulse", "'body': 'red', 'impulse': {'x': 1}", "b"},
    {"applyRadialImpulse", "'radius': 9, 'impulse': 1", "b"},
    {"teleport", "'body': 'red', 'position': {'x': 3}", "b"},
    {"spawn", "'type': 'static'", "b"},
    {"destroyBody", "'body': 'red'", "b"},
    {"updateBody", "'body': 'red', 'limits': {'maxSpeed': 99}", "b"},
    {"createJoint", "'bodyA': 'red', 'bodyB': 'blue', 'distance': {}", "b"},
    {"destroyJoint", "'joint': 'rod'", "b"},
    {"createPendulum", "'body': 'red', 'g': 9, 'amplitude': 0.1", "b"},
    {"setPendulumAmplitude", "'body': 'bob', 'amplitude': 0.1", "b"},
    {"destroyPendulum", "'body': 'bob'", "b"},
    {"spawnVehicle", "'position': {'x': -50}", "b"},
    {"setAutomatic", "'body': 'car', 'automatic': false", "b"},
    {"resetVehicle", "'body': 'car'", "b"},
    {"batch", "'commands': [{'setTargetAngle': {'body': 'red', 'angle': 1}}]", "b"},
};

static const char *const roles[] = {"backend", "player", "spectator"};

static void create(test_server *test, const char *world) {
    wire_ask(test->backend, "'world': '%s', 'createWorld': {'paused': true, 'scene': {%s}}", world, scene);
}

static uint64_t hash_after_steps(test_server *test, const char *world) {
    return strtoull(
        wire_ask(test->backend, "'world': '%s', 'step': {'ticks': 5}", world)->stepped->state_hash, NULL, 16);
}

// Returns the code that it is refused with, or 0. Some requests have no answer but a refusal.
static pb_error_code try_request(wire *sender, size_t index, uint64_t other) {
    char fields[256];
    const char *mark = strstr(requests[index].fields, "%ju");
    if (mark)
        snprintf(fields, sizeof fields, "%.*s%ju", (int)(mark - requests[index].fields),
                 requests[index].fields, (uintmax_t)other);
    uint32_t seq =
        wire_queue(sender, "'%s': {%s}", requests[index].request, mark ? fields : requests[index].fields);
    uint32_t last = wire_send(sender, "'listWorlds': {}");
    pb_error_code code = 0;
    for (const pb_server_message *message; (message = wire_next(sender))->seq != last;) {
        if (message->seq == seq && message->kind_case == PB_SERVER_MESSAGE_KIND_ERROR)
            code = message->error->code;
    }
    return code;
}

static void each_role_may_do_what_it_should_and_a_denial_changes_nothing(void **state) {
    test_server *test = *state;
    create(test, "untouched");
    uint64_t untouched = hash_after_steps(test, "untouched");
    for (size_t i = 0; i < COUNT_OF(requests) * COUNT_OF(roles); i++) {
        size_t index = i / COUNT_OF(roles);
        const char *role = roles[i % COUNT_OF(roles)];
        char world[32];
        snprintf(world, sizeof world, "w%zu", i);
        create(test, world);
        wire *other = test_server_play(test, "bob", world, "'seat': 'blue'");
        wire *sender = test_server_connect_as(test, role, "ann", world);
        wire_ask(sender, "'world': '%s', 'join': {%s}", world, role[0] == 's' ? "" : "'seat': 'red'");
        for (int given = 0; role[0] != 's' && given < 2; given++)
            wire_ask(test->backend, "'world': '%s', 'giveBody': {'body': '%s', 'player': %ju}", world,
                     given ? "hero" : "car", (uintmax_t)sender->client_id);

        bool allowed = strchr(requests[index].allowed, role[0]);
        pb_error_code code = try_request(sender, index, other->client_id);
        // No turn is open, so there is none to end.
        pb_error_code granted =
            strcmp(requests[index].request, "endTurn") == 0 ? PB_ERROR_CODE_WRONG_STATE : 0;
        require(code == (allowed ? granted : PB_ERROR_CODE_PERMISSION_DENIED),
                "%s {%s} from a %s gave code %d", requests[index].request, requests[index].fields, role,
                code);
        if (!allowed)
            assert_int_equal(hash_after_steps(test, world), untouched);
        wire_close(sender);
        wire_close(other);
    }
}

static void the_walk_has_every_request_of_the_schema(void **state) {
    (void)state;
    const ProtobufCMessageDescriptor *type = &pb_client_message_descriptor;
    for (const ProtobufCFieldDescriptor *field = type->fields; field < type->fields + type->n_fields;
         field++) {
        // These two have tests of their own.
        bool found =
            field->id == PB_CLIENT_MESSAGE_REQUEST_HELLO || field->id == PB_CLIENT_MESSAGE_REQUEST_JOIN;
        for (size_t i = 0; i < COUNT_OF(requests); i++)
            found |= strcmp(requests[i].request, spelling_of_field(field).text) == 0;
        require(found || !(field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF), "%s is not walked", field->name);
    }
}

static void a_token_is_for_one_world_and_a_spectator_takes_no_part(void **state) {
    test_server *test = *state;
    test_server_create(test, "secret-yard");
    for (size_t i = 1; i < COUNT_OF(roles); i++) {
        wire *client = test_server_connect_as(test, roles[i], "ann", "yard");
        wire_refused(client, "'world': 'secret-yard', 'join': {}", "permissionDenied", "world");
        wire_refused(client, "'world': 'nowhere', 'ping': {}", "permissionDenied", "world");
        wire_refused(client, "'hello': {'protocolVersion': 1}", "wrongState", "hello");
        assert_matches(wire_ask(client, "'listWorlds': {}")->world_list, "'worlds': [{'name': 'yard'}]");

        client = test_server_connect_as(test, roles[i], "ann", "secret-yarn");
        const pb_error *error = wire_answer(client, wire_send(client, "'join': {}"))->error;
        assert_string_equal(error->message, "there is no world named \"secret-yarn\"");
    }
    wire *spectator = test_server_connect_as(test, "spectator", "sam", "yard");
    wire_refused(spectator, "'join': {'takeSeat': true}", "permissionDenied", "join.takeSeat");
    wire_refused(spectator, "'join': {'seat': 'red'}", "permissionDenied", "join.seat");
    wire_refused(spectator, "'join': {'asPlayer': true}", "permissionDenied", "join.asPlayer");
    wire_refused(spectator, "'join': {'resumeToken': 'x'}", "permissionDenied", "join.resumeToken");
    wire_refused(spectator, "'world': 'yard', 'atTick': 99, 'explain': {'body': 'red'}", "permissionDenied",
                 "atTick");
    wire_refused(test_server_connect_as(test, "player", "ann", "yard"),
                 "'world': 'yard', 'clearTargets': {'body': 'red'}", "permissionDenied", "clearTargets");
}

static void a_player_can_tighten_its_limits_but_not_raise_them(void **state) {
    test_server *test = *state;
    create(test, "pit");
    wire *player = test_server_play(test, "ann", "pit", "'seat': 'red'");
    const double asked[] = {100, 2}, reached[] = {4, 2};
    for (size_t i = 0; i < COUNT_OF(asked); i++) {
        wire_ask(player, "'setTargetVelocity': {'body': 'red', 'velocity': {'x': 50}, 'maxSpeed': %g}",
                 asked[i]);
        wire_ask(test->backend, "'world': 'pit', 'step': {'ticks': 30}");
        const pb_snapshot *last = wire_await(player, "'snapshot': {'tick': %zu}", 30 * (i + 1))->snapshot;
        assert_near(last->velocity_x[0], reached[i], 0.004);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SECURE_TEST(each_role_may_do_what_it_should_and_a_denial_changes_nothing),
        cmocka_unit_test(the_walk_has_every_request_of_the_schema),
        SECURE_TEST(a_token_is_for_one_world_and_a_spectator_takes_no_part),
        SECURE_TEST(a_player_can_tighten_its_limits_but_not_raise_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
