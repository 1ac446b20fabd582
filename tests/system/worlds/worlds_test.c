// The directory of worlds, and requests that cross from one worker to another.

#include "test_server.h"

static void worlds_are_listed_by_name_and_spread_over_the_workers(void **state) {
    test_server *test = *state;
    wire_ask(test->backend, "'createWorld': {'builtinScene': 'arena'}");
    wire_ask(test->backend, "'world': 'moon', 'createWorld': {'scene': {'tickRate': 30, 'snapshotRate': 5,"
                            " 'gravity': {'y': -1.5}}}");
    test_server_create(test, "annex");
    assert_matches(
        wire_ask(test->backend, "'listWorlds': {}")->world_list,
        "'worlds': [{'name': 'annex', 'worker': 1, 'paused': true},"
        " {'name': 'moon', 'worker': 0, 'tickRate': 30, 'snapshotRate': 5, 'gravity': {'y': -1.5}},"
        " {'name': 'world-1', 'worker': 1, 'paused': false, 'bodies': 104, 'seats': 16},"
        " {'name': 'yard', 'worker': 0}]");
}

static void a_client_is_in_one_world_and_hears_nothing_after_leaving(void **state) {
    test_server *test = *state;
    test_server_create(test, "annex");
    wire *client = test_server_join(test, "yard", "");
    wire_refused(client, "'world': 'annex', 'join': {}", "wrongState", "join");
    wire_refused(client, "'world': 'annex', 'leave': {}", "wrongState", "leave");
    wire_ask(client, "'leave': {}");

    wire_ask(test->backend, "'world': 'yard', 'step': {'ticks': 10}");
    wire_expect(client, "'seq': %u", wire_send(client, "'ping': {}"));
}

static void members_of_a_destroyed_world_are_told_and_can_join_another(void **state) {
    test_server *test = *state;
    test_server_create(test, "annex");
    wire *member = test_server_join(test, "yard", "'takeSeat': true");
    wire_ask(test->backend, "'world': 'yard', 'destroyWorld': {}");

    wire_expect(member, "'event': {'world': 'yard', 'worldDestroyed': {}}");
    wire_refused(member, "'world': 'yard', 'ping': {}", "unknownWorld", "world");
    assert_matches(wire_ask(member, "'world': 'annex', 'join': {}"),
                   "'joined': {'world': {'name': 'annex'}}");
}

static void destroying_a_world_answers_a_step_that_is_under_way(void **state) {
    test_server *test = *state;
    wire *stepper = test_server_connect(test), *member = test_server_connect(test);
    wire_ask(stepper, "'world': 'slow', 'createWorld': {'builtinScene': 'arena', 'paused': true}");
    wire_ask(member, "'world': 'slow', 'join': {}");
    uint32_t step = wire_send(stepper, "'world': 'slow', 'step': {'ticks': " ENDLESS_TICKS "}");
    wire_expect(member, "'snapshot': {}");

    wire_ask(test->backend, "'world': 'slow', 'destroyWorld': {}");
    wire_expect(stepper, "'seq': %u, 'error': {'code': 'unknownWorld'}", step);
}

// Whichever wins, the joiner must end up knowing that it is in no world.
static void a_join_that_races_a_destruction_is_refused_or_told_afterwards(void **state) {
    test_server *test = *state;
    wire *joiner = test_server_connect(test);
    for (int round = 0; round < 100; round++) {
        wire_ask(test->backend, "'world': 'brief', 'createWorld': {'builtinScene': 'empty', 'paused': %s}",
                 round % 2 ? "true" : "false");
        uint32_t join = wire_send(joiner, "'world': 'brief', 'join': {}");
        wire_ask(test->backend, "'world': 'brief', 'destroyWorld': {}");

        const pb_server_message *answer = wire_await(joiner, "'seq': %u", join);
        if (answer->kind_case == PB_SERVER_MESSAGE_KIND_REPLY)
            wire_await(joiner, "'event': {'worldDestroyed': {}}");
        else
            assert_matches(answer, "'error': {'code': 'unknownWorld'}");
    }
}

static void a_name_is_free_for_the_request_after_its_world_is_destroyed(void **state) {
    wire *backend = ((test_server *)*state)->backend;
    wire_queue(backend, "'world': 'yard', 'destroyWorld': {}");
    wire_queue(backend, "'world': 'yard', 'createWorld': {'builtinScene': 'empty'}");
    assert_int_equal(wire_ask(backend, "'world': 'yard', 'spawn': {'type': 'static'}")->body_id, 1);
}

static void pipelined_requests_keep_their_order_as_a_connection_moves_between_workers(void **state) {
    enum { VISITS = 40, FIRST_NEW_BODY = 5 };
    static const char *const worlds[] = {"yard", "annex"};
    test_server *test = *state;
    assert_int_equal(test_server_create(test, "annex"), 1);

    wire *client = test_server_connect(test);
    uint32_t seq = client->seq;
    for (int visit = 0; visit < VISITS; visit++) {
        wire_queue(client, "'world': '%s', 'spawn': {'type': 'static'}", worlds[visit % 2]);
        wire_queue(client, "'world': '%s', 'join': {}", worlds[visit % 2]);
        wire_queue(client, "'spawn': {'type': 'static'}");
        wire_queue(client, "'leave': {}");
    }
    wire_send(client, "'ping': {}");

    for (int visit = 0; visit < VISITS; visit++) {
        int body = FIRST_NEW_BODY + visit / 2 * 2;
        wire_expect(client, "'seq': %u, 'reply': {'bodyId': %d}", ++seq, body);
        wire_expect(client, "'snapshot': {'full': true}");
        wire_expect(client, "'seq': %u, 'reply': {'joined': {'world': {'worker': %d}}}", ++seq, visit % 2);
        wire_expect(client, "'snapshot': {'ids': [%d]}", body + 1);
        wire_expect(client, "'seq': %u, 'reply': {'bodyId': %d}", ++seq, body + 1);
        wire_expect(client, "'seq': %u, 'reply': {}", ++seq);
    }
}

static void a_command_for_a_world_on_another_worker_brings_back_its_event(void **state) {
    test_server *test = *state;
    assert_int_equal(test_server_create(test, "annex"), 1);
    wire *sender = test_server_join(test, "yard", "");
    uint32_t turn = wire_send(sender, "'world': 'annex', 'setTargetAngle': {'body': 'box', 'angle': 1}");
    wire_reply(sender, turn);

    wire_ask(test->backend, "'world': 'annex', 'step': {'ticks': 60}");
    wire_expect(sender, "'event': {'world': 'annex', 'seq': %u, 'reached': {'body': 2}}", turn);
}

static void the_events_of_others_go_only_to_members_that_ask(void **state) {
    test_server *test = *state;
    wire *curious = test_server_join(test, "yard", "'allEvents': true"),
         *plain = test_server_join(test, "yard", "");
    wire_ask(test->backend, "'world': 'yard', 'setTargetAngle': {'body': 'box', 'angle': 1}");
    wire_ask(test->backend, "'world': 'yard', 'clearTargets': {'body': 'box'}");

    wire_await(curious, "'event': {'client': %ju, 'targetEnded': {'reason': 'cleared'}}",
               (uintmax_t)test->backend->client_id);
    uint32_t ping = wire_send(plain, "'ping': {}");
    for (const pb_server_message *message; (message = wire_next(plain))->seq != ping;)
        assert_int_not_equal(message->kind_case, PB_SERVER_MESSAGE_KIND_EVENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(worlds_are_listed_by_name_and_spread_over_the_workers),
        SERVER_TEST(a_client_is_in_one_world_and_hears_nothing_after_leaving),
        SERVER_TEST(members_of_a_destroyed_world_are_told_and_can_join_another),
        SERVER_TEST_WITH(destroying_a_world_answers_a_step_that_is_under_way, "--workers", "2", "--max-step",
                         ENDLESS_TICKS),
        SERVER_TEST(a_join_that_races_a_destruction_is_refused_or_told_afterwards),
        SERVER_TEST(a_name_is_free_for_the_request_after_its_world_is_destroyed),
        SERVER_TEST(pipelined_requests_keep_their_order_as_a_connection_moves_between_workers),
        SERVER_TEST(a_command_for_a_world_on_another_worker_brings_back_its_event),
        SERVER_TEST(the_events_of_others_go_only_to_members_that_ask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
