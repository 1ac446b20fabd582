// Inputs that carry their tick, and what the server tells a player that predicts.

#include "test_server.h"

#define GO(speed) "'input': {'targetVelocity': {'velocity': {'x': " #speed "}}}"
#define BALL "'shapes': [{'circle': {'radius': 0.5}}]"

static wire *predicting(test_server *test, const char *world) {
    wire *player = test_server_join(test, world, "'takeSeat': true");
    wire_ask(player, "'predict': {}");
    return player;
}

// Once what the player has sent is in.
static void step(test_server *test, wire *player, const char *world, int ticks) {
    wire_ask(player, "'ping': {}");
    wire_ask(test->backend, "'world': '%s', 'step': {'ticks': %d}", world, ticks);
}

static const pb_snapshot *state_of(test_server *test, const char *world, const char *body) {
    return wire_ask(test->backend, "'world': '%s', 'getState': {'bodies': ['%s']}", world, body)->state;
}

static void expect_only_snapshots(test_server *test, wire *player) {
    step(test, player, "yard", 30);
    wire_send(player, "'ping': {}");
    wire_expect(player, "'snapshot': {}");
    for (const pb_server_message *next;
         (next = wire_next(player))->kind_case != PB_SERVER_MESSAGE_KIND_REPLY;)
        assert_int_equal(next->kind_case, PB_SERVER_MESSAGE_KIND_SNAPSHOT);
}

static void it_starts_with_a_full_snapshot_and_the_settings_and_ends_when_told(void **state) {
    wire *player = test_server_join(*state, "yard", "'takeSeat': true");
    wire_send(player, "'predict': {}");
    wire_expect(player, "'snapshot': {'full': true}");
    wire_expect(player, "'prediction': {'settings': {'tickRate': 60}, 'seat': 3, 'owned': [3]}");
    step(*state, player, "yard", 3);
    assert_null(wire_await(player, "'prediction': {}")->prediction->settings);

    wire_ask(player, "'predict': {'stop': true}");
    expect_only_snapshots(*state, player);
}

static void only_a_player_can_predict(void **state) {
    wire_refused(test_server_connect(*state), "'world': 'yard', 'predict': {}", "wrongState", "predict");
    wire_refused(test_server_join(*state, "yard", ""), "'predict': {}", "wrongState", "predict");
}

static void a_player_that_does_not_predict_is_told_nothing_of_it(void **state) {
    predicting(*state, "yard");
    wire *player = test_server_join(*state, "yard", "'takeSeat': true");
    wire_send(player, "'atTick': 9, " GO(1));
    wire_send(player, "'atTick': 9, 'heartbeat': {}");
    expect_only_snapshots(*state, player);
}

static void an_input_applies_on_its_tick_and_a_late_one_at_once(void **state) {
    wire *player = predicting(*state, "yard");
    uint32_t seq = wire_send(player, "'atTick': 10, " GO(5));
    step(*state, player, "yard", 9);
    assert_near(state_of(*state, "yard", "red")->velocity_x[0], 0, 0);
    wire_await(player, "'snapshot': {'tick': 9, 'lastInput': 0}");
    step(*state, player, "yard", 1);
    assert_true(state_of(*state, "yard", "red")->velocity_x[0] > 0);
    wire_await(player, "'snapshot': {'tick': 10, 'lastInput': %u}", seq);
    wire_expect(player, "'prediction': {'inputs': 1, 'lateInputs': 0}");

    seq = wire_send(player, "'atTick': 10, " GO(0));
    wire_await(player, "'snapshot': {'tick': 10, 'lastInput': %u}", seq);
    wire_expect(player, "'prediction': {'inputs': 2, 'lateInputs': 1}");
}

static void a_running_world_says_how_early_a_heartbeat_came(void **state) {
    test_server *test = *state;
    wire *player = predicting(test, "yard");
    wire_ask(test->backend, "'world': 'yard', 'resume': {}");
    uint64_t before = wire_ask(player, "'ping': {}")->tick;
    wire_send(player, "'atTick': 1000000, 'heartbeat': {}");
    double earliness =
        wire_await(player, "'prediction': {'arrival': {'atTick': 1000000}}")->prediction->arrival->earliness;
    uint64_t after = wire_ask(player, "'ping': {}")->tick;
    assert_true(1000000 - earliness <= (double)after);
    assert_near(1000000 - earliness, (double)before, 60.0 * PATIENCE_MS / 1000);
}

static void create_runway(test_server *test, const char *world) {
    wire_ask(
        test->backend,
        "'world': '%s', 'createWorld': {'paused': true, 'scene': {'gravity': {'y': -10}, 'bodies': ["
        "{'name': 'hero', 'seat': true, 'character': {}, 'limits': {'maxSpeed': 5, 'maxAcceleration': 10}, "
        "'position': {'y': 0.51}, " BALL "}, "
        "{'type': 'static', 'shapes': [{'segment': {'a': {'x': -99}, 'b': {'x': 99}}}]}]}}",
        world);
    wire_ask(test->backend, "'world': '%s', 'step': {'ticks': 30}", world);
}

static void a_tap_that_comes_late_and_all_at_once_is_not_lost(void **state) {
    test_server *test = *state;
    create_runway(test, "run");
    wire *player = predicting(test, "run"), *listener = test_server_connect(test);
    wire_ask(listener, "'world': 'run', 'subscribe': {'topics': ['buttons', 'characters']}");
    wire_queue(player, "'atTick': 5, 'input': {'walk': {'jump': true}, 'buttons': 1}");
    wire_send(player, "'atTick': 9, 'input': {'walk': {}, 'buttons': 0}");
    step(test, player, "run", 1);
    wire_expect(listener, "'event': {'buttonPressed': {'body': 1}}");
    wire_expect(listener, "'event': {'buttonReleased': {'body': 1}}");
    wire_expect(listener, "'event': {'jumped': {'body': 1}}");
}

// Each round it sends that many inputs, for ticks from that far before the next on.
static double distance_run(test_server *test, const char *world, int inputs, int backdating) {
    create_runway(test, world);
    wire *player = predicting(test, world);
    for (int tick = 31; tick < 90; tick += 5) {
        for (int i = 0; i < inputs; i++)
            wire_queue(player, "'atTick': %d, 'input': {'walk': {'speed': 99}}", tick - backdating + i);
        step(test, player, world, 5);
    }
    return state_of(test, world, "hero")->x[0];
}

static void lying_about_the_clock_gains_nothing(void **state) {
    double honest = distance_run(*state, "honest", 1, 0);
    assert_near(honest, 3.8, 0.1);
    assert_near(distance_run(*state, "past", 1, 30), honest, 0);
    assert_near(distance_run(*state, "flood", 60, 30), honest, 0);
}

static void no_input_overtakes_one_that_waits_for_its_tick_when_prediction_ends(void **state) {
    wire *player = predicting(*state, "yard");
    wire_send(player, "'atTick': 10, " GO(5));
    wire_send(player, "'predict': {'stop': true}");
    wire_send(player, GO(-2));
    step(*state, player, "yard", 30);
    assert_near(state_of(*state, "yard", "red")->velocity_x[0], -2, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(it_starts_with_a_full_snapshot_and_the_settings_and_ends_when_told),
        SERVER_TEST(only_a_player_can_predict),
        SERVER_TEST(a_player_that_does_not_predict_is_told_nothing_of_it),
        SERVER_TEST(an_input_applies_on_its_tick_and_a_late_one_at_once),
        SERVER_TEST(a_running_world_says_how_early_a_heartbeat_came),
        SERVER_TEST(a_tap_that_comes_late_and_all_at_once_is_not_lost),
        SERVER_TEST(lying_about_the_clock_gains_nothing),
        SERVER_TEST(no_input_overtakes_one_that_waits_for_its_tick_when_prediction_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
