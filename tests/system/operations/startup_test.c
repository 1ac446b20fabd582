// detentd's command line, up to the point where it is listening.

#include "scratch.h"
#include "test_server.h"

#include <ctype.h>
#include <stdio.h>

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
    expect_failure(ARGS("--data-dir", "--record"), 2,
                   "--data-dir needs a value, but is followed by --record");
    expect_failure(ARGS("replay", "match.detrec"), 2, "replay must come first");
    expect_failure(ARGS("--workers", "0"), 2, "--workers must be a whole number from 1");
    expect_failure(ARGS("--workers", "-1"), 2, "--workers must be a whole number from 1");
    expect_failure(ARGS("--frame-timeout", "nan"), 2, "--frame-timeout must be");
    expect_failure(ARGS("--handshake-timeout", "0"), 2, "--handshake-timeout must be");
    expect_failure(ARGS("--listen", "127.0.0.1"), 2, "must be HOST:PORT");
    expect_failure(ARGS("--listen", "127.0.0.1:65536"), 2, "must be HOST:PORT");
    expect_failure(ARGS("--scene", "moon"), 2, "moon");
    expect_failure(ARGS("--scene", "empty", "--scene", "empty"), 2, "already a world named \"empty\"");
}

static void expect_failure_with(const char *variable, const char *complaint) {
    outcome result = child_run(ARGS("env", variable, DETENTD_PATH, "--listen", "127.0.0.1:0"), NULL);
    outcome_expect(&result, 2);
    assert_contains(result.err, complaint);
    outcome_free(&result);
}

static void a_bad_variable_is_named(void **state) {
    (void)state;
    expect_failure_with("DETENT_CHECKPOINT_INTERVAL=0.01",
                        "DETENT_CHECKPOINT_INTERVAL must be 0.05 to 3600 seconds");
    expect_failure_with("DETENT_LOG_LEVEL=loud", "DETENT_LOG_LEVEL must be debug, info, warning or error");
    expect_failure_with("DETENT_RECORD=yes", "DETENT_RECORD must be false, true, 0 or 1");
    expect_failure_with("DETENT_RECORD=true", "--record needs --data-dir");
    expect_failure_with("DETENT_ALLOW_ORIGIN=https://a.example,b", "DETENT_ALLOW_ORIGIN must be");
    expect_failure_with("DETENT_SECRET_FILE=/nonexistent", "DETENT_SECRET_FILE: cannot read");
}

static void every_number_in_the_help_has_a_variable(void **state) {
    (void)state;
    outcome help = child_run(ARGS(DETENTD_PATH, "--help"), NULL);
    *strstr(help.out, "Each of these") = '\0';
    size_t count = 0;
    for (char *rest = help.out, *line; (line = strsep(&rest, "\n"));) {
        char flag[32], value[16], variable[64], complaint[64];
        if (sscanf(line, " --%31s %15s", flag, value) != 2 ||
            (strcmp(value, "N") != 0 && strcmp(value, "S") != 0))
            continue;
        for (char *letter = flag; *letter; letter++)
            *letter = (char)(*letter == '-' ? '_' : toupper(*letter));
        snprintf(variable, sizeof variable, "DETENT_%s=many", flag);
        snprintf(complaint, sizeof complaint, "DETENT_%s must be", flag);
        expect_failure_with(variable, complaint);
        count++;
    }
    assert_true(count >= 22);
    outcome_free(&help);
}

static void expect_worlds(const char *const command[], const char *pattern) {
    server_process server;
    child_start(&server.process, ARGS("env", "DETENT_LISTEN=127.0.0.1:0"), command);
    const char *colon = strrchr(child_read_line(&server.process), ':');
    require(colon, "the server gave no port");
    wire client;
    wire_open(&client, (uint16_t)strtoul(colon + 1, NULL, 10), 0);
    wire_greet(&client);
    assert_matches(wire_ask(&client, "'listWorlds': {}")->world_list, "'worlds': [%s]", pattern);
    wire_close(&client);
    server_process_stop(&server);
}

static void variables_stand_in_for_flags_which_win(void **state) {
    (void)state;
    expect_worlds(ARGS("DETENT_SCENE=empty, arena,", "DETENT_WORKERS=1", "DETENT_SECRET_FILE=", DETENTD_PATH),
                  "{'name': 'arena', 'worker': 0}, {'name': 'empty', 'worker': 0}");
    expect_worlds(ARGS("DETENT_SCENE=empty", "DETENT_WORKERS=many", "DETENT_RECORD=1", DETENTD_PATH,
                       "--scene", "track", "--workers", "1", "--record=false"),
                  "{'name': 'track'}");
}

// The scene is missing as well, so that even a broken guard would not lead to listening there.
static void an_address_beyond_loopback_is_refused_without_insecure(void **state) {
    (void)state;
    expect_failure(ARGS("--listen", "0.0.0.0:0", "--scene", "moon"), 2, "give --secret-file, or --insecure");
}

static void a_port_in_use_is_explained_with_status_1(void **state) {
    test_server *test = *state;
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
    server_process server;
    server_process_start(&server, ARGS("--scene", file.path, "--scene", "arena"));
    wire client;
    wire_open(&client, server.port, 0);
    wire_greet(&client);
    assert_matches(wire_ask(&client, "'listWorlds': {}")->world_list,
                   "'worlds': [{'name': 'arena', 'seats': 16}, {'name': 'level.one', 'tickRate': 30}]");
    wire_ask(&client, "'world': 'level.one', 'join': {}");
    wire_expect(&client, "'snapshot': {'paused': false}");
    wire_close(&client);
    server_process_stop(&server);
    scratch_remove(&file);
}

static void by_default_a_client_may_be_silent_for_15_seconds(void **state) {
    (void)state;
    server_process server;
    server_process_start_with_defaults(&server, NULL);
    wire client;
    wire_open(&client, server.port, 0);
    assert_matches(wire_ask(&client, "'hello': {'protocolVersion': 1}")->welcome, "'idleTimeout': 15.0");
    wire_close(&client);
    server_process_stop(&server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_go_to_standard_output),
        cmocka_unit_test(bad_usage_is_explained_with_status_2),
        cmocka_unit_test(a_bad_variable_is_named),
        cmocka_unit_test(every_number_in_the_help_has_a_variable),
        cmocka_unit_test(variables_stand_in_for_flags_which_win),
        cmocka_unit_test(an_address_beyond_loopback_is_refused_without_insecure),
        SERVER_TEST(a_port_in_use_is_explained_with_status_1),
        cmocka_unit_test(a_bad_scene_file_is_refused_with_the_place),
        cmocka_unit_test(each_scene_starts_a_running_world_named_after_its_stem),
        cmocka_unit_test(by_default_a_client_may_be_silent_for_15_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
