// Players over bad networks, and what a backend does with them.

#include "test_server.h"

#include <stdio.h>

#define GO_RIGHT "'input': {'targetVelocity': {'velocity': {'x': 5}}}"

enum { BOX = 2, RED, BLUE };

typedef struct {
    wire *link;
    uintmax_t id;
    char resume[64];
} seated;

static seated take_seat(test_server *test, const char *subject) {
    wire_ask(test->backend, "'world': 'yard', 'subscribe': {'topics': ['players', 'messages']}");
    seated player = {.link = test_server_connect_as(test, "player", subject, "yard")};
    const pb_joined *joined = wire_ask(player.link, "'join': {'takeSeat': true}")->joined;
    player.id = joined->player->id;
    snprintf(player.resume, sizeof player.resume, "%s", joined->resume_token);
    wire_await(test->backend,
               "'event': {'world': 'yard', 'playerJoined': {'id': %ju, 'subject': '%s', 'connected': true}}",
               player.id, subject);
    return player;
}

static void expect_target(test_server *test, const char *body, bool has_one) {
    const pb_explanation *why =
        wire_ask(test->backend, "'world': 'yard', 'explain': {'body': '%s'}", body)->explanation;
    assert_int_equal(strstr(why->text, "no target") == NULL, has_one);
}

static void a_dropped_player_stops_and_its_seat_waits_for_it(void **state) {
    test_server *test = *state;
    seated ann = take_seat(test, "ann");
    wire_send(ann.link, GO_RIGHT);
    wire_ask(ann.link, "'ping': {}");
    expect_target(test, "red", true);
    wire_close(ann.link);
    wire_expect(test->backend, "'event': {'playerDropped': {'id': %ju, 'seat': %d, 'connected': false}}",
                ann.id, RED);
    expect_target(test, "red", false);
    wire_refused(test_server_connect_as(test, "player", "bob", "yard"), "'join': {'seat': 'red'}", "noSeat",
                 "join.seat");

    wire *again = test_server_connect_as(test, "player", "ann", "yard");
    assert_matches(wire_ask(again, "'join': {'resumeToken': '%s'}", ann.resume)->joined,
                   "'resumed': true, 'seat': %d, 'player': {'id': %ju}, 'world': {'players': 1}", RED,
                   ann.id);
    wire_expect(test->backend, "'event': {'playerResumed': {'id': %ju, 'connected': true}}", ann.id);
    wire_await(again, "'snapshot': {'lastInput': %u}", wire_send(again, GO_RIGHT));
}

static void the_seat_is_freed_when_the_grace_period_ends(void **state) {
    test_server *test = *state;
    seated ann = take_seat(test, "ann");
    wire_close(ann.link);
    wire_await(test->backend, "'event': {'playerLeft': {'player': {'id': %ju}, 'reason': 'timedOut'}}",
               ann.id);
    wire *late = test_server_connect_as(test, "player", "ann", "yard");
    wire_send(late, "'join': {'resumeToken': '%s'}", ann.resume);
    wire_expect(late, "'error': {'code': 'unknownPlayer', 'path': 'join.resumeToken'}");
    assert_matches(wire_ask(late, "'join': {'takeSeat': true}")->joined, "'seat': %d, 'resumed': false", RED);
}

static void a_resume_replaces_a_connection_that_looks_alive_and_a_wrong_token_disturbs_nobody(void **state) {
    test_server *test = *state;
    seated ann = take_seat(test, "ann");
    wire_send(ann.link, GO_RIGHT);
    char wrong[64];
    snprintf(wrong, sizeof wrong, "%.31sx", ann.resume);
    const char *const tries[][2] = {{"ann", wrong}, {"ann", "short"}, {"bob", ann.resume}};
    for (size_t i = 0; i < COUNT_OF(tries); i++) {
        wire *other = test_server_connect_as(test, "player", tries[i][0], "yard");
        wire_send(other, "'join': {'takeSeat': true, 'resumeToken': '%s'}", tries[i][1]);
        wire_expect(other, "'error': {'code': 'unknownPlayer'}");
    }
    wire *again = test_server_connect_as(test, "player", "ann", "yard");
    wire_send(again, "'join': {'resumeToken': '%s', 'interest': {'snapshotRate': 0}}", ann.resume);
    wire_expect(again, "'error': {'code': 'invalidArgument'}");
    wire_ask(ann.link, "'ping': {}");
    expect_target(test, "red", true);

    wire_ask(again, "'join': {'resumeToken': '%s'}", ann.resume);
    wire_await_goodbye(ann.link, "replaced");
    wire_expect(test->backend, "'event': {'playerResumed': {'id': %ju}}", ann.id);
}

static void one_token_holds_one_seat(void **state) {
    test_server *test = *state;
    seated ann = take_seat(test, "ann");
    test_server_play(test, "ann", "yard", "");
    wire_ask(ann.link, "'ping': {}");
    assert_matches(
        wire_ask(test_server_connect_as(test, "player", "ann", "yard"), "'join': {'seat': 'blue'}")->joined,
        "'seat': %d, 'resumed': true, 'world': {'players': 1}", RED);
    wire_await_goodbye(ann.link, "replaced");
    wire *old = test_server_connect_as(test, "player", "ann", "yard");
    wire_send(old, "'join': {'resumeToken': '%s'}", ann.resume);
    wire_expect(old, "'error': {'code': 'unknownPlayer'}");
}

static void a_silent_client_is_asked_for_a_heartbeat_and_then_dropped(void **state) {
    test_server *test = *state;
    seated ann = take_seat(test, "ann");
    ann.link->mute = true;
    wire_expect(test->backend, "'event': {'playerDropped': {'id': %ju}}",
                ann.id); // It answers its own meanwhile.
    wire_await(ann.link, "'heartbeat': {}");
    wire_await_goodbye(ann.link, "timeout");
    wire_ask(test->backend, "'listWorlds': {}");
}

// The answers fill the socket, so the join waits for a snapshot that cannot be sent.
static void a_client_that_falls_silent_while_joining_does_not_keep_its_seat(void **state) {
    test_server *test = *state;
    wire_ask(test->backend, "'world': 'yard', 'subscribe': {'topics': ['players']}");
    wire *stalled = test_server_open(test, 2048);
    wire_greet(stalled);
    for (int i = 0; i < 6000; i++)
        wire_queue(stalled, "'ping': {'clientTime': 1000000000000}");
    wire_send(stalled, "'world': 'yard', 'join': {'takeSeat': true}");
    wire_expect(test->backend, "'event': {'playerJoined': {}}");
    wire_expect(test->backend, "'event': {'playerLeft': {}}");
}

static void a_body_is_given_and_taken_away(void **state) {
    test_server *test = *state;
    seated ann = take_seat(test, "ann");
    wire *bob = test_server_play(test, "bob", "yard", "'asPlayer': true");
    wire_refused(bob, GO_RIGHT, "noSeat", "input");
    wire_ask(test->backend, "'world': 'yard', 'giveBody': {'body': 'box', 'player': %ju}", ann.id);
    wire_await(ann.link, "'event': {'playerChanged': {'seat': %d, 'bodies': [%d, %d]}}", RED, BOX, RED);
    wire_await(ann.link, "'snapshot': {'lastInput': %u}",
               wire_send(ann.link, "'input': {'body': 'box', 'targetAngle': {'angle': 1}}"));
    wire_ask(ann.link, "'atTick': 2, 'setTargetAngle': {'body': 'box', 'angle': 2}");
    expect_target(test, "box", true);

    wire_ask(test->backend, "'world': 'yard', 'giveBody': {'body': 'box', 'player': %ju}",
             (uintmax_t)bob->client_id);
    wire_await(ann.link, "'event': {'playerChanged': {'bodies': [%d]}}", RED);
    wire_await(bob, "'event': {'playerChanged': {'seat': %d}}", BOX);
    wire_ask(test->backend, "'world': 'yard', 'step': {'ticks': 3}");
    expect_target(test, "box", false);
    wire_refused(ann.link, "'clearTargets': {'body': 'box'}", "permissionDenied", "clearTargets.body");
    wire_refused(test->backend, "'world': 'yard', 'giveBody': {'body': 'box', 'player': 999}",
                 "unknownPlayer", "giveBody.player");

    wire_ask(test->backend, "'world': 'yard', 'destroyBody': {'body': 'box'}");
    assert_matches(
        wire_ask(test->backend, "'world': 'yard', 'listPlayers': {}")->player_list,
        "'players': [{'subject': 'ann', 'bodies': [%d]}, {'subject': 'bob', 'seat': 0, 'bodies': []}]", RED);
}

static void a_kicked_player_is_told_why_and_cannot_resume(void **state) {
    test_server *test = *state;
    seated ann = take_seat(test, "ann");
    wire_refused(test->backend, "'world': 'yard', 'kick': {'reason': 'two\\nlines'}", "invalidArgument",
                 "kick.reason");
    wire_send(test->backend, "'world': 'yard', 'kick': {'player': %ju, 'reason': '100%% rude'}", ann.id);
    wire_expect(test->backend, "'event': {'playerLeft': {'reason': 'kicked'}}");
    wire_await(ann.link, "'goodbye': {'code': 'kicked', 'message': '100%% rude'}");
    wire *again = test_server_connect_as(test, "player", "ann", "yard");
    wire_send(again, "'join': {'resumeToken': '%s'}", ann.resume);
    wire_expect(again, "'error': {'code': 'unknownPlayer'}");
}

static void messages_go_between_a_player_and_its_backend_and_to_nobody_else(void **state) {
    test_server *test = *state;
    seated ann = take_seat(test, "ann"), bob = take_seat(test, "bob");
    wire_ask(bob.link, "'subscribe': {}");
    wire_ask(ann.link, "'tellBackend': {'data': 'AP8K', 'seenTick': 2.5}");
    wire_expect(test->backend, "'event': {'message': {'player': %ju, 'data': 'AP8K', 'seenTick': 2.5}}",
                ann.id);
    wire_ask(test->backend, "'world': 'yard', 'tellPlayer': {'player': %ju, 'data': 'YQ=='}", ann.id);
    wire_ask(test->backend, "'world': 'yard', 'tellPlayer': {'data': 'Yg=='}");
    wire_expect(ann.link, "'event': {'message': {'player': 0, 'data': 'YQ=='}}");
    wire_expect(ann.link, "'event': {'message': {'data': 'Yg=='}}");
    wire_expect(bob.link, "'event': {'message': {'data': 'Yg=='}}");
    wire_send(ann.link, "'tellBackend': {'data': '%01368d'}", 0);
    wire_expect(ann.link, "'error': {'code': 'invalidArgument', 'path': 'tellBackend.data'}");
}

static void a_late_input_is_applied_at_once_and_counted(void **state) {
    test_server *test = *state;
    seated ann = take_seat(test, "ann");
    wire_ask(test->backend, "'world': 'yard', 'step': {'ticks': 5}");
    wire_send(ann.link, "'atTick': 6, " GO_RIGHT);
    wire_await(ann.link, "'snapshot': {'tick': 5, 'lastInput': %u}",
               wire_send(ann.link, "'atTick': 5, " GO_RIGHT));
    assert_matches(wire_ask(test->backend, "'world': 'yard', 'listPlayers': {}")->player_list,
                   "'players': [{'lateInputs': 1}]");
    assert_matches(wire_ask(test->backend, "'listWorlds': {}")->world_list, "'worlds': [{'lateInputs': 1}]");
}

static void a_world_ends_after_standing_empty_and_not_while_a_player_is_in_it(void **state) {
    test_server *test = *state;
    const char *create = "'createWorld': {'builtinScene': 'playground', 'emptyTimeout': 1.5}";
    wire_ask(test->backend, "'world': 'busy', %s", create);
    wire *player = test_server_play(test, "ann", "busy", "'takeSeat': true");
    wire_ask(test->backend, "'world': 'idle', %s", create);
    wire_ask(test->backend, "'world': 'idle', 'subscribe': {'topics': ['joints']}");
    wire_ask(test->backend, "'world': 'busy', 'subscribe': {'topics': ['joints']}");
    wire_expect(test->backend, "'event': {'world': 'idle', 'worldDestroyed': {}}");
    wire_ask(player, "'leave': {}");
    wire_expect(test->backend, "'event': {'world': 'busy', 'worldDestroyed': {}}");
    assert_matches(wire_ask(test->backend, "'listWorlds': {}")->world_list, "'worlds': [{'name': 'yard'}]");
    wire_refused(test->backend, "'createWorld': {'builtinScene': 'empty', 'emptyTimeout': 0}",
                 "invalidArgument", "createWorld.emptyTimeout");
}

static void when_a_seat_is_destroyed_another_of_the_players_bodies_takes_its_place(void **state) {
    test_server *test = *state;
    seated ann = take_seat(test, "ann");
    wire_ask(test->backend, "'world': 'yard', 'giveBody': {'body': 'box', 'player': %ju}", ann.id);
    wire_ask(test->backend, "'world': 'yard', 'destroyBody': {'body': 'red'}");
    wire_await(ann.link, "'event': {'playerChanged': {'seat': %d, 'bodies': [%d]}}", BOX, BOX);
    wire_await(ann.link, "'snapshot': {'lastInput': %u}", wire_send(ann.link, GO_RIGHT));
    expect_target(test, "box", true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SECURE_TEST(a_dropped_player_stops_and_its_seat_waits_for_it),
        SECURE_TEST_WITH(the_seat_is_freed_when_the_grace_period_ends, "--grace", "0.3"),
        SECURE_TEST(a_resume_replaces_a_connection_that_looks_alive_and_a_wrong_token_disturbs_nobody),
        SECURE_TEST(one_token_holds_one_seat),
        SECURE_TEST_WITH(a_silent_client_is_asked_for_a_heartbeat_and_then_dropped, "--idle-timeout", "2"),
        SERVER_TEST_WITH(a_client_that_falls_silent_while_joining_does_not_keep_its_seat, "--idle-timeout",
                         "2"),
        SECURE_TEST(a_body_is_given_and_taken_away),
        SECURE_TEST(a_kicked_player_is_told_why_and_cannot_resume),
        SECURE_TEST(messages_go_between_a_player_and_its_backend_and_to_nobody_else),
        SECURE_TEST(a_late_input_is_applied_at_once_and_counted),
        SECURE_TEST(a_world_ends_after_standing_empty_and_not_while_a_player_is_in_it),
        SECURE_TEST(when_a_seat_is_destroyed_another_of_the_players_bodies_takes_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
