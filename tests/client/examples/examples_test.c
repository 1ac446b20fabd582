// The example clients, against a real server.

#include "cli.h"
#include "test_client.h"
#include "test_relay.h"

#include <glob.h>

// Runs the example in the running yard, and pauses that again.
static void run_example(const test_client *test, const char *const argv[], const char *output) {
    reply_to(test->client, detent_resume(test->client, NULL));
    child example;
    child_start(&example, argv, NULL);
    cli_finish(&example, 0, output);
    reply_to(test->client, detent_pause(test->client, NULL));
}

static void the_python_example_turns_a_body(void **state) {
    test_client *test = *state;
    glob_t schemas;
    assert_int_equal(glob(SOURCE_DIR "/proto/detent/v1/*.proto", 0, NULL, &schemas), 0);
    outcome generated = child_run(ARGS(PROTOC_PATH, "-I" SOURCE_DIR "/proto", "--python_out=" BINARY_DIR),
                                  (const char *const *)schemas.gl_pathv);
    globfree(&schemas);
    outcome_expect(&generated, 0);
    outcome_free(&generated);

    setenv("PYTHONPATH", BINARY_DIR, true);
    const char *script = SOURCE_DIR "/client/examples/turn.py";
    run_example(test, ARGS(PYTHON_PATH, script, test->server.address, "yard", "box", "-60"), "box is at ");
    assert_near(test_client_body(test, BOX)->angle, -M_PI / 3, 0.002);
}

static void the_c_example_drives_its_seat_and_stops_it(void **state) {
    test_client *test = *state;
    run_example(test, ARGS(DRIVE_PATH, test->server.address, "yard"), "red stopped at x = ");
    const detent_body *red = test_client_body(test, RED);
    assert_true(red->position.x >= 2);
    assert_near(red->velocity.x, 0, 0.01);
}

static void the_predicting_example_draws_its_seat_ahead_of_the_server(void **state) {
    test_client *test = *state;
    relay *network = test_relay_start(test->server.address, (network_conditions){.delay = 0.1});
    run_example(test, ARGS(PREDICT_PATH, relay_address(network), "yard"), "red is drawn +");
    relay_stop(network);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(the_python_example_turns_a_body),
        CLIENT_TEST(the_c_example_drives_its_seat_and_stops_it),
        CLIENT_TEST(the_predicting_example_draws_its_seat_ahead_of_the_server),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
