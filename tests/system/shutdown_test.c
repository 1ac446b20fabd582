// Stopping the server. Under the sanitizers, status 0 also says that nothing leaked.

#include "stage.h"

#include <signal.h>

static void expect_clean_stop(stage *test, int signal, const char *logged) {
    outcome result = stage_stop(test, signal);
    assert_contains(result.err, logged);
    outcome_free(&result);
    for (size_t i = 0; i < test->wires.count; i++)
        wire_await_goodbye(test->wires.items[i], "shuttingDown");
}

static void gather_clients(stage *test) {
    stage_open(test, 0);
    stage_join(test, "yard", "");
    wire *player = stage_join(test, "yard", "'takeSeat': true");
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
    stage *test = *state;
    wire *stepper = stage_connect(test), *joiner = stage_connect(test), *rovers[8];
    for (size_t i = 0; i < COUNT_OF(rovers); i++)
        rovers[i] = stage_connect(test);
    wire_ask(stepper, "'world': 'slow', 'createWorld': {'builtinScene': 'arena', 'paused': true}");
    wire_ask(stepper, "'world': 'slow', 'atTick': 2000000, 'destroyBody': {'body': 'crate1'}");
    wire_send(stepper, "'world': 'slow', 'step': {'ticks': 1000000}");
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

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(sigterm_says_goodbye_to_everyone),
        STAGE_TEST(sigint_says_goodbye_to_everyone),
        STAGE_TEST(work_in_flight_does_not_keep_the_server_from_stopping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
