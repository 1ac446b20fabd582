// Each limit has a flag, and a refusal that names it.

#include "test_server.h"

#define BALL "'shapes': [{'circle': {'radius': 0.5}}]"

static void expect_named(const pb_server_message *answer, const char *code, const char *flag) {
    require(answer->kind_case != PB_SERVER_MESSAGE_KIND_REPLY, "%s refused nothing", flag);
    assert_matches(answer->error, "'code': '%s'", code);
    assert_contains(answer->error->message, flag);
}

#define expect_limit(client, flag, ...)                                                                      \
    expect_named(wire_answer(client, wire_send(client, __VA_ARGS__)), "limitExceeded", flag)

static void the_limits_of_a_world(void **state) {
    wire *backend = ((test_server *)*state)->backend;
    expect_limit(backend, "--max-bodies", "'createWorld': {'builtinScene': 'arena'}");
    expect_limit(backend, "--max-joints",
                 "'world': 'yard', 'createJoint': {'bodyA': 1, 'bodyB': 2, 'weld': {}}");
    expect_limit(backend, "--max-step", "'world': 'yard', 'step': {'ticks': 10}");
    expect_limit(backend, "--max-query-work", "'world': 'yard', 'query': {'circle': {'radius': 99}}");
    wire_ask(backend, "'world': 'yard', 'atTick': 99, 'pause': {}");
    expect_limit(backend, "--max-scheduled", "'world': 'yard', 'atTick': 99, 'pause': {}");
    wire_ask(backend, "'world': 'live', 'createWorld': {'builtinScene': 'empty'}");
    expect_limit(backend, "--max-worlds", "'createWorld': {'builtinScene': 'empty'}");
    expect_limit(backend, "--max-spawns",
                 "'world': 'live', 'batch': {'commands': [{'spawn': {" BALL "}}, {'spawn': {" BALL
                 "}}, {'spawn': {" BALL "}}]}");
}

static void too_many_contacts_pause_the_world(void **state) {
    wire *watcher = test_server_join(*state, "yard", "");
    for (int i = 0; i < 3; i++)
        wire_ask(watcher, "'spawn': {" BALL "}");
    wire_send(watcher, "'step': {}");
    assert_contains(wire_await(watcher, "'event': {}")->event->world_faulted->message, "--max-contacts");
}

static void frames_are_small_but_for_backends(void **state) {
    test_server *test = *state;
    const char *flags[] = {"--max-player-frame", "--max-player-frame", "--max-frame"};
    wire *clients[] = {test_server_open(test, 0), test_server_play(test, "ann", "yard", ""), test->backend};
    wire_ask(test->backend, "'world': 'yard', 'spawn': {'type': 'static', 'userData': '%02000d'}", 0);
    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        wire_write(clients[i], i < 2 ? "\xe9\x07" : "\xb9\x17", 2); // only a length, of 1,001 or 3,001
        expect_named(wire_await(clients[i], "'goodbye': {}"), "frameTooLarge", flags[i]);
    }
}

static void a_flood_closes_that_connection_alone(void **state) {
    test_server *test = *state;
    wire *flooders[] = {test_server_play(test, "ann", "yard", "'takeSeat': true"), test_server_connect(test)};
    for (size_t i = 0; i < COUNT_OF(flooders); i++) {
        for (int k = 0; k < 200; k++)
            wire_queue(flooders[i], "'heartbeat': {}");
        wire_ask(flooders[i], "'ping': {}"); // A burst is allowed.
        for (int k = 0; k < 2000; k++)
            wire_queue(flooders[i], "'heartbeat': {}");
        expect_named(wire_answer(flooders[i], wire_send(flooders[i], "'ping': {}")), "rateLimited",
                     i ? "--max-rate" : "--max-player-rate");
    }
    wire_ask(test->backend, "'world': 'yard', 'step': {}");
}

static void a_connection_too_many_is_told_why(void **state) {
    test_server_connect(*state);
    expect_named(wire_next(test_server_open(*state, 0)), "limitExceeded", "--max-connections");
}

static void unread_events_are_bounded(void **state) {
    test_server *test = *state;
    wire *stalled = test_server_open(test, 4096);
    wire_greet(stalled);
    wire_ask(stalled, "'world': 'yard', 'join': {}");
    // The goodbye is kept only for a moment, so this stops as soon as the client has been dropped.
    for (int sent = 0; wire_ask(test->backend, "'listWorlds': {}")->world_list->worlds[0]->clients > 0;
         sent++) {
        assert_in_range(sent, 0, 900);
        wire_ask(test->backend, "'world': 'yard', 'tellPlayer': {'data': '%01364d'}", 0);
    }
    expect_named(wire_await(stalled, "'goodbye': {}"), "tooSlow", "--max-queued");
}

static void a_limit_that_makes_no_sense_is_bad_usage(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"--max-bodies", "0"}, {"--max-frame", "4MB"}, {"--grace", "-1"}, {"--idle-timeout", ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome result =
            child_run(ARGS(DETENTD_PATH, "--listen", "127.0.0.1:0", cases[i][0], cases[i][1]), NULL);
        outcome_expect(&result, 2);
        assert_contains(result.err, cases[i][0]);
        outcome_free(&result);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST_WITH(the_limits_of_a_world, "--max-worlds", "2", "--max-bodies", "8", "--max-joints", "0",
                         "--max-spawns", "2", "--max-scheduled", "1", "--max-step", "9", "--max-query-work",
                         "1"),
        SERVER_TEST_WITH(too_many_contacts_pause_the_world, "--max-contacts", "2"),
        SECURE_TEST_WITH(frames_are_small_but_for_backends, "--max-frame", "3000", "--max-player-frame",
                         "1000"),
        SECURE_TEST_WITH(a_flood_closes_that_connection_alone, "--max-rate", "50", "--max-player-rate", "50"),
        SERVER_TEST_WITH(a_connection_too_many_is_told_why, "--max-connections", "2"),
        SERVER_TEST_WITH(unread_events_are_bounded, "--max-queued", "524288"),
        cmocka_unit_test(a_limit_that_makes_no_sense_is_bad_usage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
