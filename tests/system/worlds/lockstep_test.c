// Steps that wait for backends, and steps of many worlds at once.

#include "durable_server.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

#define YARD "'world': 'yard', "
#define PATIENT "'subscribe': {'lockstep': true, 'turnTimeout': 3600}"
#define PUSH "'applyImpulse': {'body': 'box', 'impulse': {'x': 0.01}}"

static wire *add_backend(test_server *test) {
    wire *backend = test_server_connect(test);
    wire_ask(backend, YARD PATIENT);
    return backend;
}

static uint64_t await_turn(wire *backend, int tick, bool repeat) {
    const pb_event *event = wire_await(backend, "'event': {'turn': {}}")->event;
    assert_int_equal(event->tick, tick);
    assert_int_equal(event->turn->repeat, repeat);
    assert_int_not_equal(event->turn->id, 0);
    return event->turn->id;
}

static void end_turn(wire *backend, uint64_t id) {
    wire_send(backend, YARD "'endTurn': {'id': %ju}", (uintmax_t)id);
}

static void pass_turns(wire *backend, int first, int last) {
    for (int tick = first; tick <= last; tick++)
        end_turn(backend, await_turn(backend, tick, false));
}

static uint32_t begin_step(test_server *test, int ticks) {
    return wire_send(test->backend, YARD "'step': {'ticks': %d}", ticks);
}

static void expect_failure(test_server *test, uint32_t step, const char *code) {
    assert_matches(wire_answer(test->backend, step), "'error': {'code': '%s', 'path': 'step'}", code);
}

static void a_step_stands_still_and_answers_requests_during_each_turn(void **state) {
    test_server *test = *state;
    wire *backend = add_backend(test);
    uint32_t step = begin_step(test, 3);
    for (int tick = 0; tick <= 3; tick++) {
        uint64_t id = await_turn(backend, tick, false);
        assert_int_equal(wire_ask(backend, YARD "'getState': {}")->state->tick, tick);
        assert_int_equal(wire_ask(backend, YARD PUSH)->tick, tick + 1);
        assert_int_equal(wire_ask(test_server_join(test, "yard", ""), "'ping': {}")->tick, tick);
        end_turn(backend, id);
    }
    assert_int_equal(wire_reply(test->backend, step)->tick, 3);
}

static void events_between_steps_bring_a_turn_and_those_of_a_turn_wait_for_the_next(void **state) {
    test_server *test = *state;
    wire *backend = add_backend(test);
    uint32_t step = begin_step(test, 1);
    pass_turns(backend, 0, 1);
    wire_reply(test->backend, step);

    wire *player = test_server_join(test, "yard", "'takeSeat': true");
    step = begin_step(test, 1);
    wire_await(backend, "'event': {'playerJoined': {}}");
    end_turn(backend, await_turn(backend, 1, true));
    uint64_t id = await_turn(backend, 2, false);
    wire_send(backend, YARD "'giveBody': {'body': 'box', 'player': %ju}", (uintmax_t)player->client_id);
    wire_await(backend, "'event': {'playerChanged': {}}");
    end_turn(backend, id);
    wire_reply(test->backend, step);

    step = begin_step(test, 1);
    pass_turns(backend, 3, 3);
    wire_reply(test->backend, step);
}

static void a_joined_backend_has_a_snapshot_of_every_tick_and_can_step_the_world_itself(void **state) {
    wire *backend = add_backend(*state);
    wire_ask(backend, YARD "'join': {'interest': {'snapshotRate': 1}}");
    wire_refused(backend, "'step': {}", "wrongState", "step.concurrent");
    uint32_t step = wire_send(backend, "'step': {'ticks': 5, 'concurrent': true}");
    pass_turns(backend, 0, 0);
    for (int tick = 1; tick <= 5; tick++) {
        wire_await(backend, "'snapshot': {'tick': %d}", tick);
        pass_turns(backend, tick, tick);
    }
    wire_send(backend, "'leave': {}");
    assert_int_equal(wire_reply(backend, step)->tick, 5);
}

static void backends_take_their_turns_in_the_order_that_they_asked(void **state) {
    test_server *test = *state;
    wire *first = add_backend(test), *second = add_backend(test);
    wire_ask(first, YARD PATIENT);
    uint32_t step = begin_step(test, 2);
    for (int tick = 0; tick <= 2; tick++) {
        uint64_t id = await_turn(first, tick, false);
        uint32_t theft = wire_send(second, YARD "'endTurn': {'id': %ju}", (uintmax_t)id);
        assert_matches(wire_answer(second, theft), "'error': {'code': 'wrongState', 'path': 'endTurn.id'}");
        end_turn(first, id);
        pass_turns(second, tick, tick);
    }
    wire_reply(test->backend, step);
}

static void a_backend_that_goes_ends_the_step_and_is_not_waited_for_again(void **state) {
    static const char *const ways[] = {YARD "'unsubscribe': {}", YARD "'subscribe': {}", "'leave': {}", NULL};
    test_server *test = *state;
    for (int i = 0; i < (int)COUNT_OF(ways); i++) {
        wire *backend = add_backend(test);
        wire_ask(backend, YARD "'join': {}");
        uint32_t step = begin_step(test, 9);
        await_turn(backend, i, false);
        if (ways[i])
            wire_ask(backend, "%s", ways[i]);
        else
            wire_close(backend);
        expect_failure(test, step, "backendLost");
        assert_int_equal(wire_reply(test->backend, begin_step(test, 1))->tick, i + 1);
    }
}

static void a_backend_that_dies_between_steps_fails_the_next_unless_it_has_unsubscribed(void **state) {
    test_server *test = *state;
    wire *backend = add_backend(test);
    wire_ask(backend, YARD "'unsubscribe': {}");
    wire_close(backend);
    wire_reply(test->backend, begin_step(test, 1));
    wire_close(add_backend(test));
    expect_failure(test, begin_step(test, 1), "backendLost");
    assert_int_equal(wire_reply(test->backend, begin_step(test, 1))->tick, 2);
}

static void a_client_that_stops_sending_still_gets_the_answers_to_its_concurrent_steps(void **state) {
    test_server *test = *state;
    wire *backend = add_backend(test), *stepper = test_server_connect(test);
    uint32_t step = wire_send(stepper, YARD "'step': {'concurrent': true}");
    shutdown(stepper->fd, SHUT_WR);
    pass_turns(backend, 0, 1);
    wire_reply(stepper, step);
    step = wire_send(backend, YARD "'step': {'concurrent': true}");
    shutdown(backend->fd, SHUT_WR);
    assert_matches(wire_answer(backend, step), "'error': {'code': 'backendLost'}");
}

static void a_backend_that_hangs_or_fails_ends_the_step_and_is_waited_for_again(void **state) {
    test_server *test = *state;
    wire *backend = test_server_connect(test);
    wire_ask(backend, YARD "'subscribe': {'lockstep': true, 'turnTimeout': 0.01}");
    expect_failure(test, begin_step(test, 9), "backendTimeout");
    uint32_t late =
        wire_send(backend, YARD "'endTurn': {'id': %ju}", (uintmax_t)await_turn(backend, 0, false));
    assert_matches(wire_answer(backend, late), "'error': {'code': 'wrongState'}");

    wire_ask(backend, YARD PATIENT);
    uint32_t step = begin_step(test, 9);
    end_turn(backend, await_turn(backend, 0, true));
    wire_send(backend, YARD "'endTurn': {'id': %ju, 'failure': 'no referee'}",
              (uintmax_t)await_turn(backend, 1, false));
    const pb_server_message *answer = wire_answer(test->backend, step);
    assert_matches(answer, "'error': {'code': 'backendFailed'}");
    assert_non_null(strstr(answer->error->message, "at tick 1: no referee"));
    step = begin_step(test, 1);
    pass_turns(backend, 2, 2);
    wire_reply(test->backend, step);
}

static void a_running_world_gives_turns_but_waits_for_nobody(void **state) {
    test_server *test = *state;
    wire *backend = add_backend(test);
    uint32_t step = begin_step(test, 3);
    await_turn(backend, 0, false);
    wire_ask(test_server_connect(test), YARD "'resume': {}");
    wire_reply(test->backend, step);
    for (int tick = 1; tick <= 6; tick++)
        wire_expect(backend, "'event': {'tick': %d, 'turn': {'id': 0}}", tick);
}

static void a_wait_outlasts_a_pause_and_a_reset_but_not_its_world_or_the_server(void **state) {
    test_server *test = *state;
    wire *backend = add_backend(test), *other = test_server_connect(test);
    uint32_t step = begin_step(test, 9);
    uint64_t id = await_turn(backend, 0, false);
    wire_ask(other, YARD "'pause': {}");
    wire_ask(other, YARD "'resetWorld': {}");
    wire_await(backend, "'event': {'worldReset': {}}");
    end_turn(backend, id);
    await_turn(backend, 1, false);
    wire_ask(backend, YARD "'destroyWorld': {}");
    assert_matches(wire_answer(test->backend, step), "'error': {'code': 'unknownWorld'}");

    test_server_create(test, "yard");
    wire_ask(backend, YARD PATIENT);
    begin_step(test, 1);
    await_turn(backend, 0, false);
}

// More of them wait than the requests that a connection may otherwise have out.
static void concurrent_steps_pass_a_world_that_waits(void **state) {
    enum { WORLDS = 20, STEPS = 64 };
    test_server *test = *state;
    wire *backend = test->backend;
    test_server_create(test, "free");
    for (int i = 0; i < WORLDS; i++) {
        char name[16];
        snprintf(name, sizeof name, "w%d", i);
        test_server_create(test, name);
        wire_ask(backend, "'world': '%s', " PATIENT, name);
    }
    for (int i = 0; i < WORLDS * STEPS; i++)
        wire_queue(backend, "'world': 'w%d', 'step': {'concurrent': true}", i % WORLDS);
    wire_refused(backend, "'world': 'w0', 'step': {'concurrent': true}", "limitExceeded", "step.concurrent");
    wire_refused(backend, "'world': 'none', 'step': {'concurrent': true}", "unknownWorld", "world");
    assert_int_equal(wire_ask(backend, YARD "'step': {'ticks': 7, 'concurrent': true}")->tick, 7);
    assert_int_equal(wire_ask(backend, "'world': 'free', 'step': {'ticks': 8}")->tick, 8);
}

static void only_so_many_backends_may_ask_and_only_for_a_sound_timeout(void **state) {
    test_server *test = *state;
    wire *spectator = test_server_connect_as(test, "spectator", "cleo", "yard");
    wire_refused(spectator, YARD PATIENT, "permissionDenied", "subscribe.lockstep");
    wire_refused(spectator, YARD "'endTurn': {'id': 1}", "permissionDenied", "endTurn");
    wire_refused(test->backend, YARD "'endTurn': {}", "wrongState", "endTurn.id");
    wire_refused(test->backend, YARD "'subscribe': {'turnTimeout': 1}", "invalidArgument",
                 "subscribe.turnTimeout");
    wire_refused(test->backend, YARD "'subscribe': {'lockstep': true, 'turnTimeout': 0}", "invalidArgument",
                 "subscribe.turnTimeout");
    for (int i = 0; i < 16; i++)
        wire_ask(test_server_connect_as(test, "backend", "rules", ""), YARD PATIENT);
    wire_refused(test->backend, YARD PATIENT, "limitExceeded", "subscribe.lockstep");
}

// The backend kicks the ball up whenever it lands, by an amount that depends on the tick. Returns the hash.
static uint64_t play_match(wire *backend, const char *world, int ticks_per_step) {
    enum { TICKS = 120 };
    wire_ask(backend,
             "'world': '%s', 'createWorld': {'paused': true, 'scene': {'gravity': {'y': -10}, 'bodies': ["
             "{'name': 'ball', 'position': {'y': 0.7}, 'shapes': [{'circle': {'radius': 0.5}}]},"
             "{'type': 'static', 'shapes': [{'segment': {'a': {'x': -20}, 'b': {'x': 20}}}]}]}}",
             world);
    wire_ask(backend, "'world': '%s', " PATIENT, world);
    int kicks = 0;
    uint32_t step = 0;
    for (bool landed = false, stepping = false;;) {
        if (!stepping)
            step = wire_send(backend, "'world': '%s', 'step': {'ticks': %d, 'concurrent': true}", world,
                             ticks_per_step);
        const pb_server_message *message = wire_next(backend);
        stepping = message->seq != step;
        if (!stepping && message->reply->tick == TICKS) {
            assert_true(kicks > 3);
            return strtoull(message->reply->stepped->state_hash, NULL, 16);
        }
        if (message->kind_case != PB_SERVER_MESSAGE_KIND_EVENT)
            continue;
        const pb_event *event = message->event;
        landed |= event->kind_case == PB_EVENT_KIND_CONTACT;
        if (event->kind_case != PB_EVENT_KIND_TURN)
            continue;
        if (landed)
            wire_queue(backend,
                       "'world': '%s', 'applyImpulse': {'body': 'ball', 'impulse': {'x': %g, 'y': 1}}", world,
                       (double)event->tick / 1000);
        kicks += landed;
        landed = false;
        wire_send(backend, "'world': '%s', 'endTurn': {'id': %ju}", world, (uintmax_t)event->turn->id);
    }
}

static void a_match_is_the_same_however_it_is_stepped_and_its_recording_replays(void **state) {
    static const int ticks_per_step[] = {1, 2, 5, 8, 40, 120};
    durable_server *test = *state;
    wire *backend = durable_server_start(test, ARGS("--record"));
    uint64_t hash = play_match(backend, "first", 120);
    for (size_t i = 0; i < 2 * COUNT_OF(ticks_per_step); i++) {
        char name[16];
        snprintf(name, sizeof name, "w%zu", i);
        assert_int_equal(play_match(backend, name, ticks_per_step[i / 2]), hash);
    }
    durable_server_end(test, SIGTERM, 0);
    outcome replayed =
        durable_server_replay(test, durable_server_recording(test, "first"), ARGS("--hash"), 0);
    char text[17];
    snprintf(text, sizeof text, "%016jx", (uintmax_t)hash);
    assert_non_null(strstr(replayed.out, text));
    outcome_free(&replayed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_step_stands_still_and_answers_requests_during_each_turn),
        SERVER_TEST(events_between_steps_bring_a_turn_and_those_of_a_turn_wait_for_the_next),
        SERVER_TEST(a_joined_backend_has_a_snapshot_of_every_tick_and_can_step_the_world_itself),
        SERVER_TEST(backends_take_their_turns_in_the_order_that_they_asked),
        SERVER_TEST(a_backend_that_goes_ends_the_step_and_is_not_waited_for_again),
        SERVER_TEST(a_backend_that_dies_between_steps_fails_the_next_unless_it_has_unsubscribed),
        SERVER_TEST(a_client_that_stops_sending_still_gets_the_answers_to_its_concurrent_steps),
        SERVER_TEST(a_backend_that_hangs_or_fails_ends_the_step_and_is_waited_for_again),
        SERVER_TEST(a_running_world_gives_turns_but_waits_for_nobody),
        SERVER_TEST(a_wait_outlasts_a_pause_and_a_reset_but_not_its_world_or_the_server),
        SERVER_TEST(concurrent_steps_pass_a_world_that_waits),
        SECURE_TEST(only_so_many_backends_may_ask_and_only_for_a_sound_timeout),
        DURABLE_TEST(a_match_is_the_same_however_it_is_stepped_and_its_recording_replays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
