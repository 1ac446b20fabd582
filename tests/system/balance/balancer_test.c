// A real server, which measures its worlds and moves them by itself.

#include "scrape.h"

#include <signal.h>
#include <time.h>

#define MOVES "detent_world_moves_total"
#define BALL "'allowSleep': false, 'shapes': [{'circle': {'radius': 0.5}}]"

static uint32_t create(test_server *test, const char *world) {
    return wire_ask(test->backend,
                    "'world': '%s', 'createWorld': {'paused': true, 'scene': {'gravity': {'y': -10}, "
                    "'velocityIterations': 100, 'bodies': [{'type': 'static', 'position': {'y': -1}, "
                    "'shapes': [{'box': {'width': 9999, 'height': 1}}]}]}}",
                    world)
        ->created->worker;
}

static uint32_t worker_of(test_server *test, size_t index) {
    return wire_ask(test->backend, "'listWorlds': {}")->world_list->worlds[index]->worker;
}

// Both worlds grow until they are too much for --max-load, however fast the machine is.
static void worlds_that_fill_up_on_one_worker_are_parted_and_stay_so(void **state) {
    test_server *test = *state;
    assert_int_equal(create(test, "c"), 1);
    assert_int_equal(create(test, "a"), 0);
    assert_int_equal(create(test, "d"), 1);
    assert_int_equal(create(test, "b"), 0);
    wire *members[] = {test_server_join(test, "a", "'compact': true"),
                       test_server_join(test, "b", "'compact': true")};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        wire_ask(members[i], "'resume': {}");
    time_t began = time(NULL);
    for (int x = 0; worker_of(test, 0) == worker_of(test, 1); x += 2) {
        require(time(NULL) - began < PATIENCE_MS / 1000, "no world has moved");
        for (size_t i = 0; i < COUNT_OF(members); i++) {
            for (int y = 0; y < 16; y++)
                wire_ask(members[i], "'spawn': {'position': {'x': %d, 'y': %d}, " BALL "}", x, y);
            wire_await(members[i], "'snapshot': {}");
        }
    }
    for (int snapshots = 0; snapshots < 20; snapshots++) {
        for (size_t i = 0; i < COUNT_OF(members); i++)
            wire_await(members[i], "'snapshot': {}");
    }
    assert_near(scrape_value(scrape_metrics(test), MOVES), 1, 0);
    outcome result = test_server_stop(test, SIGINT);
    assert_contains(result.err, "load) moves from worker 0 (");
    outcome_free(&result);
}

// One worker is as busy as it can be, but with a step, which gives way to ticks.
static void a_light_load_and_a_long_step_move_nothing(void **state) {
    test_server *test = *state;
    assert_int_equal(create(test, "other"), 1);
    assert_int_equal(create(test, "light"), 0);
    wire_send(test_server_connect(test), "'world': 'yard', 'step': {'ticks': " ENDLESS_TICKS "}");
    wire *watcher = test_server_join(test, "light", "");
    wire_ask(watcher, "'resume': {}");
    for (int snapshots = 0; snapshots < 25; snapshots++)
        wire_await(watcher, "'snapshot': {}");
    assert_near(scrape_value(scrape_metrics(test), MOVES), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST_WITH(worlds_that_fill_up_on_one_worker_are_parted_and_stay_so, "--workers", "2",
                         "--max-load", "4"),
        SERVER_TEST_WITH(a_light_load_and_a_long_step_move_nothing, "--workers", "2", "--max-step",
                         ENDLESS_TICKS),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
