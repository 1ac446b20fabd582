// One world cannot hurt another on the same worker.

#include "test_server.h"

#include <time.h>

#define BALL "'shapes': [{'circle': {'radius': 0.5}}]"

// Each tick takes many times its period: a tight heap that never sleeps, solved a hundred times over.
static void create_heavy(test_server *test) {
    wire_ask(test->backend, "'world': 'heavy', 'createWorld': {'paused': true, 'scene': {'tickRate': 240,"
                            "'velocityIterations': 100, 'positionIterations': 100, 'gravity': {'y': -10}, "
                            "'bodies': [{'type': 'static',"
                            "'shapes': [{'chain': {'vertices': [{'x': -1, 'y': 99}, {'x': -1, 'y': -1}, "
                            "{'x': 30, 'y': -1}, {'x': 30, 'y': 99}]}}]}]}}");
    for (int i = 0; i < 900; i++)
        wire_ask(test->backend,
                 "'world': 'heavy', 'spawn': {'position': {'x': %d, 'y': %de-1}, 'allowSleep': false, " BALL
                 "}",
                 i % 30, i / 30 * 8);
    wire_ask(test->backend, "'world': 'heavy', 'resume': {}");
}

static const pb_world_info *describe(test_server *test, size_t index) {
    return wire_ask(test->backend, "'listWorlds': {}")->world_list->worlds[index];
}

static void a_world_that_cannot_keep_up_is_the_one_that_slows_and_then_no_more_are_taken(void **state) {
    enum { HEAVY, LIGHT };
    test_server *test = *state;
    wire_ask(test->backend, "'world': 'light', 'createWorld': {'scene': {'tickRate': 240}}");
    wire *watcher = test_server_join(test, "light", "");
    create_heavy(test);
    for (time_t began = time(NULL); describe(test, HEAVY)->skipped_ticks < 400;) {
        require(time(NULL) - began < PATIENCE_MS / 1000, "the heavy world is keeping up");
        wire_await(watcher, "'snapshot': {}");
    }
    uint64_t skipped = describe(test, LIGHT)->skipped_ticks; // none, unless the machine itself stalls
    assert_true(skipped < describe(test, HEAVY)->skipped_ticks / 3);

    const pb_error *refusal =
        wire_answer(test->backend, wire_send(test->backend, "'createWorld': {'builtinScene': 'empty'}"))
            ->error;
    assert_matches(refusal, "'code': 'overloaded'");
    assert_contains(refusal->message, "--max-load");
    wire_ask(test->backend, "'world': 'heavy', 'destroyWorld': {}");
    for (time_t began = time(NULL);; wire_await(watcher, "'snapshot': {}")) {
        require(time(NULL) - began < PATIENCE_MS / 1000, "the server is still overloaded");
        if (wire_answer(test->backend, wire_send(test->backend, "'createWorld': {'builtinScene': 'empty'}"))
                ->kind_case == PB_SERVER_MESSAGE_KIND_REPLY)
            break;
    }
}

static void a_long_step_gives_way_to_other_worlds_and_is_no_overload(void **state) {
    test_server *test = *state;
    wire_ask(test->backend, "'world': 'light', 'createWorld': {'builtinScene': 'empty'}");
    wire_ask(test->backend, "'world': 'long', 'createWorld': {'builtinScene': 'pendulums', 'paused': true}");
    wire *stepper = test_server_connect(test), *watcher = test_server_join(test, "light", "");
    wire_send(stepper, "'world': 'long', 'step': {'ticks': 1000000}");
    for (int i = 0; i < 30; i++)
        wire_await(watcher, "'snapshot': {}");
    assert_in_range(describe(test, 1)->tick, 1, 999999);
    wire_ask(test->backend, "'createWorld': {'builtinScene': 'empty'}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST_WITH(a_world_that_cannot_keep_up_is_the_one_that_slows_and_then_no_more_are_taken,
                         "--workers", "1", "--max-load", "20"),
        SERVER_TEST_WITH(a_long_step_gives_way_to_other_worlds_and_is_no_overload, "--workers", "1"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
