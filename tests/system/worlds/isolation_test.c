// One world cannot hurt another on the same worker.

#include "test_server.h"

#include <poll.h>
#include <time.h>

#define BALL "'shapes': [{'circle': {'radius': 0.5}}]"

enum { HEAVY, LIGHT }; // in the list of worlds

static uint64_t worker_microseconds(test_server *test) {
    return wire_ask(test->backend, "'getLoad': {}")->load->workers[0]->cpu_time;
}

// The least of a few steps, as other programs can only add to one.
static uint64_t heavy_tick_microseconds(test_server *test) {
    // New bodies are tested for a crush in their fifth step, which is not what later ones cost.
    wire_ask(test->backend, "'world': 'heavy', 'step': {'ticks': 5}");
    uint64_t least = UINT64_MAX;
    for (int i = 0; i < 3; i++) {
        uint64_t before = worker_microseconds(test);
        wire_ask(test->backend, "'world': 'heavy', 'step': {}");
        uint64_t cost = worker_microseconds(test) - before;
        least = cost < least ? cost : least;
    }
    return least;
}

// A tight heap that never sleeps, solved a hundred times over. It grows until a tick takes this machine
// several times its period. Iterations of position would loosen it, and its ticks would then get cheaper.
static void create_heavy(test_server *test) {
    enum { ROW = 30, PERIOD_US = 1000000 / 240 };
    wire_ask(test->backend, "'world': 'heavy', 'createWorld': {'paused': true, 'scene': {'tickRate': 240,"
                            "'velocityIterations': 100, 'positionIterations': 1, 'gravity': {'y': -10}, "
                            "'bodies': [{'type': 'static',"
                            "'shapes': [{'chain': {'vertices': [{'x': -1, 'y': 999}, {'x': -1, 'y': -1}, "
                            "{'x': 30, 'y': -1}, {'x': 30, 'y': 999}]}}]}]}}");
    for (int balls = 0; heavy_tick_microseconds(test) < 4UL * PERIOD_US;) {
        for (int end = balls + balls / 4 + ROW; balls < end; balls++)
            wire_ask(
                test->backend,
                "'world': 'heavy', 'spawn': {'position': {'x': %d, 'y': %de-1}, 'allowSleep': false, " BALL
                "}",
                balls % ROW, balls / ROW * 8);
    }
}

static const pb_world_info *describe(test_server *test, size_t index) {
    return wire_ask(test->backend, "'listWorlds': {}")->world_list->worlds[index];
}

// A stall of the machine costs both worlds ticks, so this waits for a stretch without one. If the worker
// shared the loss between them, there would be no such stretch.
static void a_world_that_cannot_keep_up_is_the_one_that_slows(void **state) {
    enum { STRETCH = 400 }; // ticks that the heavy world skips
    test_server *test = *state;
    create_heavy(test);
    wire_ask(test->backend, "'world': 'light', 'createWorld': {'scene': {'tickRate': 240}}");
    wire *watcher = test_server_join(test, "light", "");
    wire_ask(test->backend, "'world': 'heavy', 'resume': {}");
    time_t began = time(NULL);
    uint64_t light;
    do {
        light = describe(test, LIGHT)->skipped_ticks;
        for (uint64_t heavy = describe(test, HEAVY)->skipped_ticks;
             describe(test, HEAVY)->skipped_ticks < heavy + STRETCH; wire_await(watcher, "'snapshot': {}"))
            require(time(NULL) - began < PATIENCE_MS / 1000, "the heavy world never skipped ticks alone");
    } while (describe(test, LIGHT)->skipped_ticks - light >= STRETCH / 3);
}

// Returns the refusal, or NULL.
static const pb_error *try_to_create(test_server *test) {
    uint32_t seq = wire_send(test->backend, "'world': 'new', 'createWorld': {'scene': {}, 'paused': true}");
    const pb_server_message *answer = wire_answer(test->backend, seq);
    if (answer->kind_case != PB_SERVER_MESSAGE_KIND_REPLY)
        return answer->error;
    wire_ask(test->backend, "'world': 'new', 'destroyWorld': {}");
    return NULL;
}

static void a_busy_worker_takes_no_world_until_its_load_has_gone(void **state) {
    test_server *test = *state;
    create_heavy(test);
    wire *watcher = test_server_join(test, "heavy", "'compact': true");
    wire_ask(watcher, "'resume': {}");
    const pb_error *refusal;
    for (time_t began = time(NULL); !(refusal = try_to_create(test)); wire_await(watcher, "'snapshot': {}"))
        require(time(NULL) - began < PATIENCE_MS / 1000, "the server is never overloaded");
    assert_matches(refusal, "'code': 'overloaded'");
    assert_contains(refusal->message, "--max-load");

    wire_ask(test->backend, "'world': 'heavy', 'destroyWorld': {}");
    for (time_t began = time(NULL); try_to_create(test); poll(NULL, 0, 20)) // Nothing tells of the change.
        require(time(NULL) - began < PATIENCE_MS / 1000, "the server is still overloaded");
}

static void a_long_step_gives_way_to_other_worlds_and_is_no_overload(void **state) {
    test_server *test = *state;
    wire_ask(test->backend, "'world': 'light', 'createWorld': {'builtinScene': 'empty'}");
    wire_ask(test->backend, "'world': 'long', 'createWorld': {'builtinScene': 'pendulums', 'paused': true}");
    wire *stepper = test_server_connect(test), *watcher = test_server_join(test, "light", "");
    wire_send(stepper, "'world': 'long', 'step': {'ticks': " ENDLESS_TICKS "}");
    for (int i = 0; i < 30; i++)
        wire_await(watcher, "'snapshot': {}");
    assert_true(describe(test, 1)->tick > 0);
    wire_ask(test->backend, "'createWorld': {'builtinScene': 'empty'}");
}

// Each tick of the step lasts for at least four of the neighbour's periods, when it is first measured.
static void a_neighbour_catches_up_between_the_ticks_of_a_heavy_step(void **state) {
    enum { STEPS = 30 };
    test_server *test = *state;
    create_heavy(test);
    wire_ask(test->backend, "'world': 'light', 'createWorld': {'scene': {'tickRate': 240}}");
    wire_queue(test->backend, "'world': 'light', 'ping': {}");
    wire_send(test->backend, "'world': 'heavy', 'step': {'ticks': %d}", STEPS);
    uint64_t before = wire_reply(test->backend, test->backend->seq - 1)->tick;
    wire_reply(test->backend, test->backend->seq);
    uint64_t after = wire_ask(test->backend, "'world': 'light', 'ping': {}")->tick;
    assert_in_range(after - before, 3 * STEPS / 2, UINT32_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST_WITH(a_world_that_cannot_keep_up_is_the_one_that_slows, "--workers", "1"),
        SERVER_TEST_WITH(a_neighbour_catches_up_between_the_ticks_of_a_heavy_step, "--workers", "1"),
        // The limit is low, as a busy machine gives the worker only a part of a core.
        SERVER_TEST_WITH(a_busy_worker_takes_no_world_until_its_load_has_gone, "--workers", "1", "--max-load",
                         "2"),
        SERVER_TEST_WITH(a_long_step_gives_way_to_other_worlds_and_is_no_overload, "--workers", "1",
                         "--max-load", "80", "--max-step", ENDLESS_TICKS),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
