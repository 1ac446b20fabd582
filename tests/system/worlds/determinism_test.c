// The same scene and commands take the same course, however and wherever they are run.

#include "pattern.h"
#include "test_server.h"

// For the arena. They are out of order, and two share a tick.
static const char *const commands[] = {
    "'atTick': 40, 'destroyBody': {'body': 'crate2'}",
    "'setTargetVelocity': {'body': 'player1', 'velocity': {'x': 9, 'y': 8}}",
    "'atTick': 2, 'setTargetAngle': {'body': 'crate1', 'angle': 2.5}",
    "'atTick': 10, 'spawn': {'name': 'shot', 'bullet': true, 'shapes': [{'circle': {'radius': 0.8}}]}",
    "'atTick': 10, 'applyImpulse': {'body': 'shot', 'impulse': {'x': 60, 'y': 45}}",
    "'atTick': 20, 'createJoint': {'bodyA': 'player1', 'bodyB': 'crate3', 'distance': {}}",
    "'atTick': 35, 'teleport': {'body': 'crate4', 'position': {'x': 1.5, 'y': 1.5}}",
    "'atTick': 50, 'clearTargets': {'body': 'player1'}",
};

enum { TICKS = 60 };

// Returns the last line of `detentd simulate`.
static json_t *simulate(void) {
    child process;
    child_start(&process, ARGS(DETENTD_PATH, "simulate", "arena", "--commands", "-", "--hash"),
                ARGS("--ticks", "60", "--every", "60"));
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        json_t *command = pattern_parse(commands[i]);
        json_dumpfd(command, process.input, 0);
        child_write(&process, "\n");
        json_decref(command);
    }
    outcome result = child_finish(&process);
    outcome_expect(&result, 0);
    json_t *line = json_loads(result.out, 0, NULL);
    require(json_is_string(json_object_get(line, "hash")), "no hash in %s", result.out);
    outcome_free(&result);
    return line;
}

static wire *prepare(test_server *test, const char *world) {
    wire_ask(test->backend, "'world': '%s', 'createWorld': {'builtinScene': 'arena', 'paused': true}", world);
    wire *member = test_server_join(test, world, "");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        wire_ask(member, "%s", commands[i]);
    return member;
}

static void compare_live_with_offline(void **state) {
    json_t *offline = simulate();
    const char *hash = json_string_value(json_object_get(offline, "hash"));
    wire *running = prepare(*state, "running"), *stepped = prepare(*state, "stepped");
    wire *nudged = prepare(*state, "nudged");

    wire_ask(running, "'atTick': %d, 'pause': {}", TICKS);
    wire_ask(running, "'resume': {}");
    assert_string_equal(wire_ask(stepped, "'step': {'ticks': %d}", TICKS)->stepped->state_hash, hash);

    // The least difference shows, so the agreement means something.
    wire_ask(nudged, "'atTick': 30, 'applyImpulse': {'body': 'shot', 'impulse': {'x': 0.001}}");
    assert_string_not_equal(wire_ask(nudged, "'step': {'ticks': %d}", TICKS)->stepped->state_hash, hash);

    wire_await(running, "'snapshot': {'paused': true, 'tick': %d}", TICKS - 1);
    assert_string_equal(wire_ask(running, "'step': {}")->stepped->state_hash, hash);
    json_decref(offline);
}

static void one_worker_matches_the_offline_world(void **state) {
    compare_live_with_offline(state);
}

static void two_workers_match_the_offline_world(void **state) {
    compare_live_with_offline(state);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST_WITH(one_worker_matches_the_offline_world, "--workers", "1"),
        SERVER_TEST_WITH(two_workers_match_the_offline_world, "--workers", "2"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
