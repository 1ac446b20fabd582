// A world's time: rates, pausing, stepping and commands that wait for their tick.

#include "test_server.h"

static uint64_t next_snapshot_tick(wire *member) {
    return wire_expect(member, "'snapshot': {}")->snapshot->tick;
}

static void snapshots_are_spaced_as_the_rate_says(void **state) {
    static const struct {
        unsigned tick_rate, snapshot_rate, snapshots, ticks; // so many snapshots take so many ticks
    } cases[] = {{240, 240, 1, 1}, {240, 40, 1, 6}, {100, 30, 3, 10}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        wire *member = test_server_connect(*state);
        wire_ask(member, "'world': 'w%zu', 'createWorld': {'scene': {'tickRate': %u, 'snapshotRate': %u}}", i,
                 cases[i].tick_rate, cases[i].snapshot_rate);
        wire_ask(member, "'world': 'w%zu', 'join': {}", i);
        uint64_t ticks[10];
        for (size_t k = 0; k < COUNT_OF(ticks); k++)
            ticks[k] = next_snapshot_tick(member);
        for (size_t k = cases[i].snapshots; k < COUNT_OF(ticks); k++)
            assert_int_equal(ticks[k] - ticks[k - cases[i].snapshots], cases[i].ticks);
    }
}

static void a_world_never_runs_ahead_of_its_tick_rate(void **state) {
    wire *member = test_server_join(*state, "yard", "");
    uint64_t began = wire_ask(member, "'ping': {}")->pong->server_time;
    wire_ask(member, "'resume': {}");
    while (next_snapshot_tick(member) < 30) {
    }
    const pb_reply *now = wire_ask(member, "'ping': {}");
    assert_in_range(now->tick, 30, (now->pong->server_time - began) * 60 / 1000000 + 1);
}

static void pausing_and_resuming_are_announced_before_their_replies(void **state) {
    wire *member = test_server_join(*state, "yard", "");
    uint32_t resume = wire_send(member, "'resume': {}");
    wire_expect(member, "'snapshot': {'tick': 0, 'paused': false}");
    wire_expect(member, "'seq': %u, 'reply': {'tick': 1}", resume);
    wire_refused(member, "'step': {}", "wrongState", "step");
    assert_true(next_snapshot_tick(member) > 0);

    uint32_t pause = wire_send(member, "'pause': {}");
    uint64_t tick = wire_await(member, "'snapshot': {'paused': true}")->snapshot->tick;
    assert_int_equal(wire_expect(member, "'seq': %u, 'reply': {}", pause)->reply->tick, tick + 1);
}

static void a_scheduled_pause_stops_the_world_just_before_its_tick(void **state) {
    test_server *test = *state;
    wire *member = test_server_join(test, "yard", "");
    wire_ask(member, "'atTick': 12, 'pause': {}");
    wire_ask(member, "'resume': {}");
    assert_int_equal(wire_await(member, "'snapshot': {'paused': true}")->snapshot->tick, 11);

    // Another world's clock shows that time has gone by.
    wire_ask(test->backend, "'world': 'clock', 'createWorld': {'builtinScene': 'empty'}");
    wire *watcher = test_server_join(test, "clock", "");
    while (next_snapshot_tick(watcher) < 10) {
    }
    assert_int_equal(wire_ask(member, "'ping': {}")->tick, 11);
}

static void a_step_is_answered_after_its_snapshot_and_later_requests_wait(void **state) {
    wire *member = test_server_join(*state, "yard", "");
    uint32_t step = wire_queue(member, "'step': {'ticks': 100}");
    uint32_t ping = wire_send(member, "'ping': {}");
    while (next_snapshot_tick(member) < 100) {
    }
    wire_expect(member, "'seq': %u, 'reply': {'tick': 100, 'stepped': {}}", step);
    wire_expect(member, "'seq': %u, 'reply': {'tick': 100}", ping);
}

// Otherwise a client's mirror would be ahead of the state whose hash the reply gives.
static void no_later_snapshot_comes_between_a_step_and_its_reply(void **state) {
    test_server *test = *state;
    wire *member = test_server_join(test, "yard", "");
    for (int round = 0; round < 5; round++) {
        uint32_t mine = wire_send(member, "'step': {'ticks': 10000}");
        uint64_t seen = next_snapshot_tick(member);
        uint32_t theirs = wire_send(test->backend, "'world': 'yard', 'step': {'ticks': 30}");
        const pb_server_message *message;
        while ((message = wire_next(member))->seq != mine)
            seen = message->snapshot->tick;
        assert_int_equal(seen, message->reply->tick);
        wire_reply(test->backend, theirs);
    }
}

static void a_long_step_does_not_hold_up_another_world_on_its_worker(void **state) {
    test_server *test = *state;
    wire *stepper = test_server_connect(test), *member = test_server_join(test, "yard", "");
    wire_ask(stepper, "'world': 'slow', 'createWorld': {'builtinScene': 'arena', 'paused': true}");
    wire_ask(stepper, "'world': 'slow', 'setTargetVelocity': {'body': 'player1', 'velocity': {'x': 6}}");
    wire_send(stepper, "'world': 'slow', 'step': {'ticks': " ENDLESS_TICKS "}");

    wire_ask(member, "'resume': {}");
    while (next_snapshot_tick(member) < 10) {
    }
    assert_true(wire_ask(test->backend, "'world': 'slow', 'ping': {}")->tick > 0);
}

static void commands_apply_by_tick_and_then_by_arrival(void **state) {
    wire *member = test_server_join(*state, "yard", "");
    assert_int_equal(wire_ask(member, "'atTick': 5, 'teleport': {'body': 2, 'position': {'x': 1}}")->tick, 5);
    wire_ask(member, "'atTick': 5, 'teleport': {'body': 2, 'position': {'x': 2}}");
    wire_ask(member, "'atTick': 3, 'teleport': {'body': 2, 'position': {'x': 3}}");

    wire_ask(member, "'step': {'ticks': 2}");
    wire_send(member, "'step': {}");
    wire_expect(member, "'snapshot': {'tick': 3, 'ids': [2], 'x': [3]}");
    wire_ask(member, "'step': {}");
    wire_send(member, "'step': {}");
    wire_expect(member, "'snapshot': {'tick': 5, 'ids': [2], 'x': [2]}");
}

static void a_past_tick_means_now(void **state) {
    wire *member = test_server_join(*state, "yard", "");
    wire_ask(member, "'step': {'ticks': 10}");
    wire_send(member, "'atTick': 4, 'teleport': {'body': 2, 'position': {'x': 7}}");
    wire_expect(member, "'snapshot': {'tick': 10, 'ids': [2], 'x': [7]}");
    wire_expect(member, "'reply': {'tick': 11}");
}

static void a_command_that_fails_when_its_tick_comes_says_so_in_an_event(void **state) {
    wire *backend = ((test_server *)*state)->backend;
    uint32_t late = wire_send(backend, "'world': 'yard', 'atTick': 5, 'destroyBody': {'body': 'box'}");
    wire_reply(backend, late);
    wire_ask(backend, "'world': 'yard', 'destroyBody': {'body': 'box'}");
    wire_send(backend, "'world': 'yard', 'step': {'ticks': 5}");
    wire_expect(backend,
                "'event': {'seq': %u, 'commandFailed': {'code': 'unknownBody', 'path': 'destroyBody.body'}}",
                late);
    wire_expect(backend, "'reply': {'tick': 5}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(snapshots_are_spaced_as_the_rate_says),
        SERVER_TEST(a_world_never_runs_ahead_of_its_tick_rate),
        SERVER_TEST(pausing_and_resuming_are_announced_before_their_replies),
        SERVER_TEST(a_scheduled_pause_stops_the_world_just_before_its_tick),
        SERVER_TEST(a_step_is_answered_after_its_snapshot_and_later_requests_wait),
        SERVER_TEST(no_later_snapshot_comes_between_a_step_and_its_reply),
        SERVER_TEST_WITH(a_long_step_does_not_hold_up_another_world_on_its_worker, "--workers", "1",
                         "--max-step", ENDLESS_TICKS),
        SERVER_TEST(commands_apply_by_tick_and_then_by_arrival),
        SERVER_TEST(a_past_tick_means_now),
        SERVER_TEST(a_command_that_fails_when_its_tick_comes_says_so_in_an_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
