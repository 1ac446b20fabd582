// detentd's command line, up to the point where it is listening.

#include "scratch.h"
#include "stage.h"

static void expect_failure(const char *const arguments[], int status, const char *complaint) {
    outcome result = child_run(ARGS(DETENTD_PATH, "--listen", "127.0.0.1:0"), arguments);
    outcome_expect(&result, status);
    assert_contains(result.err, complaint);
    assert_string_equal(result.out, "");
    outcome_free(&result);
}

static void help_and_version_go_to_standard_output(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"--help", "Examples:"}, {"--version", "detentd " DETENT_VERSION}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome result = child_run(ARGS(DETENTD_PATH, cases[i][0]), NULL);
        outcome_expect(&result, 0);
        assert_contains(result.out, cases[i][1]);
        outcome_free(&result);
    }
}

static void bad_usage_is_explained_with_status_2(void **state) {
    (void)state;
    expect_failure(ARGS("--bogus"), 2, "unknown option --bogus");
    expect_failure(ARGS("-x"), 2, "unknown option -x");
    expect_failure(ARGS("arena"), 2, "a scene goes after --scene");
    expect_failure(ARGS("--workers"), 2, "--workers needs a value");
    expect_failure(ARGS("--workers", "0"), 2, "--workers must be a whole number from 1");
    expect_failure(ARGS("--workers", "-1"), 2, "--workers must be a whole number from 1");
    expect_failure(ARGS("--frame-timeout", "nan"), 2, "--frame-timeout must be");
    expect_failure(ARGS("--handshake-timeout", "0"), 2, "--handshake-timeout must be");
    expect_failure(ARGS("--listen", "127.0.0.1"), 2, "must be HOST:PORT");
    expect_failure(ARGS("--listen", "127.0.0.1:65536"), 2, "must be HOST:PORT");
    expect_failure(ARGS("--scene", "moon"), 2, "moon");
    expect_failure(ARGS("--scene", "empty", "--scene", "empty"), 2, "already a world named \"empty\"");
}

// The scene is missing as well, so that even a broken guard would not lead to listening there.
static void an_address_beyond_loopback_is_refused_without_insecure(void **state) {
    (void)state;
    expect_failure(ARGS("--listen", "0.0.0.0:0", "--scene", "moon"), 2, "give --secret-file, or --insecure");
}

static void a_port_in_use_is_explained_with_status_1(void **state) {
    stage *test = *state;
    expect_failure(ARGS("--listen", test->server.address), 1, "Address already in use");
}

static void a_bad_scene_file_is_refused_with_the_place(void **state) {
    (void)state;
    scratch file = scratch_create("bad.json", "{\n  \"tickRate\": 5\n}\n");
    expect_failure(ARGS("--scene", file.path), 2, "bad.json:2:3: tickRate: must be 10 to 240");
    scratch_remove(&file);
}

static void each_scene_starts_a_running_world_named_after_its_stem(void **state) {
    (void)state;
    scratch file = scratch_create("level.one.json", "{\"tickRate\": 30}");
    server_fixture server;
    server_fixture_start(&server, ARGS("--scene", file.path, "--scene", "arena"));
    wire client;
    wire_open(&client, server.port, 0);
    wire_greet(&client);
    assert_matches(wire_ask(&client, "'listWorlds': {}")->world_list,
                   "'worlds': [{'name': 'arena', 'seats': 16}, {'name': 'level.one', 'tickRate': 30}]");
    wire_ask(&client, "'world': 'level.one', 'join': {}");
    wire_expect(&client, "'snapshot': {'paused': false}");
    wire_close(&client);
    server_fixture_stop(&server);
    scratch_remove(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_go_to_standard_output),
        cmocka_unit_test(bad_usage_is_explained_with_status_2),
        cmocka_unit_test(an_address_beyond_loopback_is_refused_without_insecure),
        STAGE_TEST(a_port_in_use_is_explained_with_status_1),
        cmocka_unit_test(a_bad_scene_file_is_refused_with_the_place),
        cmocka_unit_test(each_scene_starts_a_running_world_named_after_its_stem),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
