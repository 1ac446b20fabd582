// Clients that read slowly, or not at all.

#include "test_server.h"

#include <signal.h>

enum { SMALL_BUFFER = 16 << 10, USER_DATA = 4096 };

static wire *join_with_small_buffer(test_server *test, const char *options) {
    wire *reader = test_server_open(test, SMALL_BUFFER);
    wire_greet(reader);
    wire_ask(reader, "'world': 'yard', 'join': {%s}", options);
    return reader;
}

static void spawn_ballast(wire *sender, unsigned at_tick) {
    wire_ask(sender, "'world': 'yard', 'atTick': %u, 'spawn': {'type': 'static', 'userData': '%0*d'}",
             at_tick, USER_DATA, 0);
}

// Sends every member about 4 MB of snapshots, and leaves the yard with the bodies that it had.
static void churn(wire *member) {
    for (unsigned body = 5; body < 1005; body++) {
        spawn_ballast(member, 0);
        wire_ask(member, "'destroyBody': {'body': %u}", body);
    }
}

static void a_stalled_reader_is_skipped_and_then_brought_up_to_date(void **state) {
    wire *stalled = join_with_small_buffer(*state, ""), *healthy = test_server_join(*state, "yard", "");
    churn(healthy);
    wire_ask(healthy, "'teleport': {'body': 'box', 'position': {'x': 9}}");

    wire_await(stalled, "'snapshot': {'full': true, 'ids': [1, 2, 3, 4], 'x': [0, 9, 0, 0]}");
    assert_true(stalled->bytes_read < healthy->bytes_read / 8);

    wire_ask(healthy, "'teleport': {'body': 'box', 'position': {'x': 8}}");
    wire_expect(stalled, "'snapshot': {'full': false, 'ids': [2], 'x': [8]}");
}

static void a_stalled_reader_holds_up_nobody_in_a_running_world(void **state) {
    wire *stalled = join_with_small_buffer(*state, ""), *healthy = test_server_join(*state, "yard", "");
    churn(healthy);
    wire_ask(healthy, "'resume': {}");
    for (uint64_t tick = 3; tick <= 15; tick += 3)
        wire_expect(healthy, "'snapshot': {'tick': %ju, 'full': false}", (uintmax_t)tick);
    assert_true(wire_await(stalled, "'snapshot': {'full': true, 'paused': false}")->snapshot->tick > 15);
}

static void a_stalled_reader_misses_no_reply_or_event(void **state) {
    wire *stalled = join_with_small_buffer(*state, ""), *healthy = test_server_join(*state, "yard", "");
    uint32_t turn = wire_send(stalled, "'setTargetAngle': {'body': 'box', 'angle': 1}");
    wire_reply(stalled, turn);
    churn(healthy);
    uint32_t step = wire_send(stalled, "'step': {'ticks': 60}");
    wire_await(healthy, "'snapshot': {'tick': 60}");

    wire_await(stalled, "'event': {'seq': %u, 'reached': {}}", turn);
    wire_expect(stalled, "'snapshot': {'tick': 60, 'full': true}");
    wire_expect(stalled, "'seq': %u, 'reply': {'tick': 60}", step);
}

// The step's last snapshot has to be queued behind an earlier one, and each is over the limit.
static void large_snapshots_do_not_count_as_unread_replies(void **state) {
    test_server *test = *state;
    wire *reader = join_with_small_buffer(test, "");
    for (int i = 0; i < 1200; i++)
        spawn_ballast(test->backend, 2);
    uint32_t step = wire_send(reader, "'step': {'ticks': 10}");
    while (wire_ask(test->backend, "'world': 'yard', 'ping': {}")->tick < 10) {
    }
    wire_reply(reader, step);
    assert_int_equal(wire_ask(reader, "'ping': {}")->tick, 10);
}

// The answers come to 7 MB, and the server has time to make them all before any is read.
static void large_answers_from_another_thread_wait_for_a_slow_reader(void **state) {
    enum { BODIES = 1000, QUERIES = 100 };
    test_server *test = *state;
    for (int i = 0; i < BODIES; i++)
        wire_queue(test->backend,
                   "'world': 'yard', 'spawn': {'name': 'x%063d', 'type': 'static', 'position': {'x': %d},"
                   "'shapes': [{'circle': {'radius': 0.1}}]}",
                   i, i);
    wire_ask(test->backend, "'world': 'yard', 'ping': {}");
    wire *slow = test_server_open(test, SMALL_BUFFER);
    wire_greet(slow);
    const char *query = "'world': 'yard', 'query': {'circle': {'radius': 1000}}";
    for (int i = 1; i < QUERIES; i++)
        wire_queue(slow, "%s", query);
    uint32_t last = wire_send(slow, "%s", query);
    for (int i = 0; i < QUERIES; i++)
        wire_ask(test->backend, "%s", query);
    assert_int_equal(wire_reply(slow, last)->hits->n_hits, BODIES);
}

static void a_client_that_never_reads_its_events_is_dropped(void **state) {
    test_server *test = *state;
    join_with_small_buffer(test, "'allEvents': true");

    // Each of these fails when its tick comes, in an event of over a hundred bytes.
    for (unsigned batch = 1; batch <= 100; batch++) {
        for (int i = 0; i < 500; i++)
            wire_queue(test->backend, "'world': 'yard', 'atTick': %u, 'destroyBody': {'body': 'x%063d'}",
                       2 * batch, 0);
        wire_ask(test->backend, "'world': 'yard', 'step': {'ticks': 2}");
    }
    test_server_await_clients(test, 0);
    outcome result = test_server_stop(test, SIGTERM);
    assert_contains(result.err, "replies and events went unread");
    outcome_free(&result);
}

enum { BURST = 50000 };

// Each of these fails on tick 2, in an event of over a hundred bytes.
static void schedule_burst(wire *sender) {
    for (int i = 1; i <= BURST; i++) {
        wire_queue(sender, "'world': 'yard', 'atTick': 2, 'destroyBody': {'body': 'x%063d'}", 0);
        if (i % 500 == 0)
            wire_ask(sender, "'world': 'yard', 'ping': {}");
    }
}

static void read_burst(test_server *test, wire *reader) {
    schedule_burst(reader);
    size_t before = reader->bytes_read;
    wire_send(test->backend, "'world': 'yard', 'step': {'ticks': 2}");
    for (int events = 0; events < BURST;) {
        const pb_server_message *next = wire_next(reader);
        assert_int_not_equal(next->kind_case, PB_SERVER_MESSAGE_KIND_GOODBYE);
        events += next->kind_case == PB_SERVER_MESSAGE_KIND_EVENT;
    }
    assert_true(reader->bytes_read - before > 5 << 20);
    wire_ask(reader, "'ping': {}");
}

static void one_ticks_events_do_not_drop_a_member_that_reads(void **state) {
    read_burst(*state, join_with_small_buffer(*state, ""));
}

static void nor_a_client_that_has_not_joined(void **state) {
    wire *reader = test_server_open(*state, SMALL_BUFFER);
    wire_greet(reader);
    read_burst(*state, reader);
}

static void they_do_drop_one_that_does_not_read(void **state) {
    test_server *test = *state;
    schedule_burst(join_with_small_buffer(test, ""));
    wire_ask(test->backend, "'world': 'yard', 'step': {'ticks': 2}");
    child_await_error(&test->server.process, "replies and events went unread");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_stalled_reader_is_skipped_and_then_brought_up_to_date),
        SERVER_TEST(a_stalled_reader_holds_up_nobody_in_a_running_world),
        SERVER_TEST(a_stalled_reader_misses_no_reply_or_event),
        SERVER_TEST(large_snapshots_do_not_count_as_unread_replies),
        SERVER_TEST(large_answers_from_another_thread_wait_for_a_slow_reader),
        SERVER_TEST(a_client_that_never_reads_its_events_is_dropped),
        SERVER_TEST(one_ticks_events_do_not_drop_a_member_that_reads),
        SERVER_TEST(nor_a_client_that_has_not_joined),
        SERVER_TEST(they_do_drop_one_that_does_not_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
