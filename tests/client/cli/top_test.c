// `detent top`, and the environment variables that every verb reads.

#include "check.h"
#include "cli.h"
#include "server_process.h"

#include <signal.h>
#include <stdio.h>

static int start_server(void **state) {
    static server_process server;
    server_process_start(&server, ARGS("--workers", "2", "--scene", "arena"));
    cli_expect(server.address, ARGS("create", "still", "empty", "--paused"), 0, "created");
    *state = &server;
    return 0;
}

static int stop_server(void **state) {
    server_process_stop(*state);
    return 0;
}

#define SERVED(name) cmocka_unit_test_setup_teardown(name, start_server, stop_server)

static const char *address_of(void **state) {
    return ((server_process *)*state)->address;
}

static void each_line_of_json_has_the_rates_since_the_last(void **state) {
    child top;
    cli_start(&top, address_of(state), ARGS("top", "--json", "--interval", "0.1"));
    json_t *before = parse_json(child_read_line(&top)), *line = NULL;
    for (;; json_decref(before), before = line) {
        line = parse_json(child_read_line(&top));
        if (number_at(line, "worlds.0.tick") > number_at(before, "worlds.0.tick") + 1)
            break;
    }
    double ticks = number_at(line, "worlds.0.tick") - number_at(before, "worlds.0.tick");
    assert_near(number_at(line, "worlds.0.tickHz"),
                ticks / (number_at(line, "uptime") - number_at(before, "uptime")), 0.1);
    assert_string_equal(string_at(line, "worlds.1.name"), "still");
    assert_near(number_at(line, "worlds.1.tickHz"), 0, 0);
    assert_near(number_at(line, "workers"), 2, 0);
    assert_near(number_at(line, "connections"), 1, 0);
    assert_true(number_at(line, "tickTimeMs.p99") > 0 && number_at(line, "cpuShare") > 0);
    assert_true(number_at(line, "tickLatenessMs.p99") >= number_at(line, "tickLatenessMs.p50"));
    json_decref(before);
    json_decref(line);

    cli_expect(address_of(state), ARGS("create", "young", "empty"), 0, "created");
    const char *text;
    while (!strstr(text = child_read_line(&top), "young"))
        continue;
    assert_contains(text, "\"tickHz\": null");
    child_signal(&top, SIGINT);
    cli_finish(&top, 0, "");
}

static void a_pipe_gets_plain_tables_with_the_fullest_world_first(void **state) {
    cli_expect(address_of(state), ARGS("pause", "arena"), 0,
               "takes effect"); // One that is behind comes first.
    child watch, top;
    cli_start(&watch, address_of(state), ARGS("watch", "still", "--json"));
    child_read_line(&watch);
    cli_start(&top, address_of(state), ARGS("top", "--interval", "0.01", "--count", "2"));
    for (int i = 0; i < 2; i++) {
        assert_contains(child_read_line(&top), "worlds 2  connections 2  workers 2");
        assert_contains(child_read_line(&top), "p50/p99 ms: tick");
        assert_memory_equal(child_read_line(&top), "NAME ", 5);
        assert_memory_equal(child_read_line(&top), "still  paused ", 14);
        assert_memory_equal(child_read_line(&top), "arena ", 6);
        assert_string_equal(child_read_line(&top), "");
    }
    outcome rest = child_finish(&top);
    outcome_expect(&rest, 0);
    assert_string_equal(rest.out, "");
    outcome_free(&rest);
    child_signal(&watch, SIGINT);
    cli_finish(&watch, 0, "");
}

static void a_terminal_gets_what_fits(void **state) {
    enum { ROWS = 5, COLUMNS = 40, ESCAPES = sizeof "\033[H\033[K\r" };
    child top;
    child_start_on_terminal(
        &top, ARGS(DETENT_PATH, "--server", address_of(state), "top", "--interval", "0.01", "--count", "1"),
        ROWS, COLUMNS);
    outcome screen = child_finish(&top);
    outcome_expect(&screen, 0);
    assert_memory_equal(screen.out, "\033[H", 3);
    assert_contains(screen.out, "arena ");
    assert_null(strstr(screen.out, "still"));
    for (char *rest = screen.out, *line; (line = strsep(&rest, "\n"));)
        assert_true(strlen(line) < COLUMNS + ESCAPES);
    outcome_free(&screen);
}

static void it_ends_cleanly_when_its_reader_goes_and_fails_when_the_server_does(void **state) {
    start_server(state);
    child unread, bereft;
    cli_start(&unread, address_of(state), ARGS("top", "--interval", "0.01"));
    cli_start(&bereft, address_of(state), ARGS("top", "--interval", "0.01"));
    child_read_line(&bereft);
    child_close_output(&unread);
    cli_finish(&unread, 0, "");
    stop_server(state);
    cli_finish(&bereft, 1, "shutting down");
}

static void expect_with(const char *const words[], int status, const char *part) {
    child process;
    child_start(&process, ARGS("env"), words);
    cli_finish(&process, status, part);
}

static void variables_stand_in_for_the_common_options_which_win(void **state) {
    const char *address = address_of(state);
    char server[128];
    snprintf(server, sizeof server, "DETENT_SERVER=%s", address);
    expect_with(ARGS(server, "DETENT_JSON=true", DETENT_PATH, "worlds"), 0, "{\"worlds\": [");
    expect_with(ARGS(server, "DETENT_JSON=0", "DETENT_TIMEOUT=", DETENT_PATH, "worlds"), 0, "NAME ");
    expect_with(ARGS("DETENT_SERVER=nowhere", DETENT_PATH, "--server", address, "worlds"), 0, "arena");
    expect_with(ARGS(server, "DETENT_TLS=1", DETENT_PATH, "worlds"), 1, "TLS");
    expect_with(ARGS(server, "DETENT_TLS_CA=/nonexistent.pem", DETENT_PATH, "worlds"), 2, "/nonexistent.pem");
    expect_with(ARGS(server, "DETENT_TIMEOUT=soon", DETENT_PATH, "worlds"), 2, "DETENT_TIMEOUT: must be");
    expect_with(ARGS(server, "DETENT_TLS=maybe", DETENT_PATH, "worlds"), 2, "DETENT_TLS: must be");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVED(each_line_of_json_has_the_rates_since_the_last),
        SERVED(a_pipe_gets_plain_tables_with_the_fullest_world_first),
        SERVED(a_terminal_gets_what_fits),
        cmocka_unit_test(it_ends_cleanly_when_its_reader_goes_and_fails_when_the_server_does),
        SERVED(variables_stand_in_for_the_common_options_which_win),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
