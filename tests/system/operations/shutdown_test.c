// Stopping the server. Under the sanitizers, status 0 also says that nothing leaked.

#include "test_server.h"

#include <signal.h>

static void expect_clean_stop(test_server *test, int signal, const char *logged) {
    outcome result = test_server_stop(test, signal);
    assert_contains(result.err, logged);
    outcome_free(&result);
    for (size_t i = 0; i < test->wires.count; i++)
        wire_await_goodbye(test->wires.items[i], "shuttingDown");
}

static void gather_clients(test_server *test) {
    test_server_open(test, 0);
    test_server_join(test, "yard", "");
    wire *player = test_server_join(test, "yard", "'takeSeat': true");
    wire_send(player, "'input': {'targetAngle': {'angle': 1}}");
    wire_ask(player, "'resume': {}");
}

static void sigterm_says_goodbye_to_everyone(void **state) {
    gather_clients(*state);
    expect_clean_stop(*state, SIGTERM, "SIGTERM");
}

static void sigint_says_goodbye_to_everyone(void **state) {
    gather_clients(*state);
    expect_clean_stop(*state, SIGINT, "SIGINT");
}

static void work_in_flight_does_not_keep_the_server_from_stopping(void **state) {
    test_server *test = *state;
    wire *stepper = test_server_connect(test), *joiner = test_server_connect(test), *rovers[8];
    for (size_t i = 0; i < COUNT_OF(rovers); i++)
        rovers[i] = test_server_connect(test);
    wire_ask(stepper, "'world': 'slow', 'createWorld': {'builtinScene': 'arena', 'paused': true}");
    wire_ask(stepper, "'world': 'slow', 'atTick': 2000000, 'destroyBody': {'body': 'crate1'}");
    wire_send(stepper, "'world': 'slow', 'step': {'ticks': " ENDLESS_TICKS "}");
    wire_ask(joiner, "'world': 'rare', 'createWorld': {'scene': {'snapshotRate': 1}}");
    wire_send(joiner, "'world': 'rare', 'join': {}");

    for (size_t i = 0; i < COUNT_OF(rovers); i++) {
        for (int visit = 0; visit < 20; visit++) {
            wire_queue(rovers[i], "'world': 'slow', 'ping': {}");
            wire_queue(rovers[i], "'world': 'yard', 'join': {}");
            wire_queue(rovers[i], "'leave': {}");
        }
        wire_send(rovers[i], "'ping': {}");
    }
    wire_next(rovers[0]);
    expect_clean_stop(test, SIGTERM, "SIGTERM");
}

// The signal takes a moment to reach the server's loop.
static void begin_drain(test_server *test) {
    child_signal(&test->server.process, SIGTERM);
    child_await_error(&test->server.process, "draining");
}

static void expect_end_of_drain(test_server *test, const char *logged) {
    expect_clean_stop(test, 0, logged); // Signal 0 is none.
}

static void a_drain_takes_no_new_worlds_and_ends_with_the_last(void **state) {
    test_server *test = *state;
    test_server_create(test, "other");
    begin_drain(test);
    wire_refused(test->backend, "'createWorld': {'builtinScene': 'arena'}", "shuttingDown", "");
    wire_ask(test->backend, "'world': 'other', 'destroyWorld': {}");

    wire *latecomer = test_server_join(test, "yard", "'takeSeat': true");
    wire_ask(latecomer, "'resume': {}");
    wire_await(latecomer, "'snapshot': {}");
    wire_ask(test->backend, "'world': 'yard', 'destroyWorld': {}");
    expect_end_of_drain(test, "the last world has ended");
}

static void a_drain_ends_when_its_last_world_has_stood_empty(void **state) {
    test_server *test = *state;
    wire_ask(test->backend, "'world': 'match', 'createWorld': {'builtinScene': 'arena', 'emptyTimeout': 2}");
    wire *player = test_server_join(test, "match", "'takeSeat': true");
    wire_ask(test->backend, "'world': 'yard', 'destroyWorld': {}");
    begin_drain(test);
    wire_ask(player, "'leave': {}");
    expect_end_of_drain(test, "the last world has ended");
}

static void a_drain_with_no_worlds_is_over_at_once(void **state) {
    test_server *test = *state;
    wire_ask(test->backend, "'world': 'yard', 'destroyWorld': {}");
    expect_clean_stop(test, SIGTERM, "SIGTERM");
}

static void a_drain_lasts_no_longer_than_its_timeout(void **state) {
    gather_clients(*state);
    expect_clean_stop(*state, SIGTERM, "run out of time (--drain-timeout); worlds left: 1");
}

static void a_second_signal_cuts_a_drain_short(void **state) {
    gather_clients(*state);
    begin_drain(*state);
    expect_clean_stop(*state, SIGTERM, "draining for up to 3600 s");
}

#define PATIENT_TEST(name) SERVER_TEST_WITH(name, "--workers", "2", "--drain-timeout", "3600")

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(sigterm_says_goodbye_to_everyone),
        PATIENT_TEST(sigint_says_goodbye_to_everyone),
        SERVER_TEST_WITH(work_in_flight_does_not_keep_the_server_from_stopping, "--workers", "2",
                         "--max-step", ENDLESS_TICKS),
        PATIENT_TEST(a_drain_takes_no_new_worlds_and_ends_with_the_last),
        PATIENT_TEST(a_drain_ends_when_its_last_world_has_stood_empty),
        PATIENT_TEST(a_drain_with_no_worlds_is_over_at_once),
        PATIENT_TEST(a_second_signal_cuts_a_drain_short),
        SERVER_TEST_WITH(a_drain_lasts_no_longer_than_its_timeout, "--drain-timeout", "0.2"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
