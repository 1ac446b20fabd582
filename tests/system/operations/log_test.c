// The log's levels and forms, and what a client's text can do to it.

#include "log.h"
#include "test_server.h"
#include "text.h"

#include <jansson.h>
#include <limits.h>
#include <regex.h>
#include <signal.h>
#include <unistd.h>

#define TIME "[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}\\.[0-9]{3}Z"

static void assert_fits(const char *text, const char *pattern) {
    regex_t compiled;
    assert_int_equal(regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB), 0);
    bool fits = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    require(fits, "%s does not fit %s", text, pattern);
}

// Has the server log a client's text, as the name of a world that it does not have.
static outcome log_after_awkward_names(test_server *test) {
    static const char *const names[] = {"a\\nFORGED", "b\\r\\u001b[2K",
                                        "c\\u2028\\u2029\\u202e\\u2066\\u0085", "d\\u0022}\\\\",
                                        "e%s%n\\u20ac"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        wire_answer(test->backend, wire_send(test->backend, "'world': '%s', 'pause': {}", names[i]));
    return test_server_stop(test, SIGTERM);
}

static void a_clients_text_stays_within_its_line(void **state) {
    outcome result = log_after_awkward_names(*state);
    assert_contains(result.err, "debug: client 1 is a backend");
    assert_contains(result.err, "\"a?FORGED\"");
    assert_contains(result.err, "\"c??????????????\"");
    assert_contains(result.err, "\"e%s%n\xe2\x82\xac\"");
    for (char *rest = result.err, *line; (line = strsep(&rest, "\n")) && rest;) {
        assert_fits(line, "^" TIME " (debug|info|warning): ");
        assert_true(text_is_printable(line));
    }
    outcome_free(&result);
}

static void each_line_of_the_json_form_is_one_object(void **state) {
    outcome result = log_after_awkward_names(*state);
    bool quoted = false;
    for (char *rest = result.err, *line; (line = strsep(&rest, "\n")) && rest;) {
        const char *time, *level, *message;
        json_t *entry = json_loads(line, JSON_REJECT_DUPLICATES, NULL);
        require(json_unpack(entry, "{ss ss ss !}", "time", &time, "level", &level, "message", &message) == 0,
                "%s", line);
        assert_fits(time, "^" TIME "$");
        assert_fits(level, "^(debug|info|warning)$");
        quoted |= strstr(message, "named \"d\"}\\\"") != NULL;
        json_decref(entry);
    }
    assert_true(quoted);
    outcome_free(&result);
}

static void debug_is_left_out_by_default(void **state) {
    outcome result = log_after_awkward_names(*state);
    assert_contains(result.err, "info: world \"yard\" created");
    assert_null(strstr(result.err, "debug"));
    outcome_free(&result);
}

static void a_level_leaves_out_what_is_below_it(void **state) {
    (void)state;
    scratch secret = scratch_create("secret", "short");
    server_process server;
    server_process_start(&server, ARGS("--log-level", "warning", "--secret-file", secret.path));
    child_signal(&server.process, SIGTERM);
    outcome result = child_finish(&server.process);
    assert_fits(result.err, "^" TIME " warning: a secret of under [^\n]*\n$");
    outcome_free(&result);
    scratch_remove(&secret);
}

// No request gets such text past the checks before the log, so this writes to the log itself.
static void long_or_broken_text_still_makes_one_line_of_json(void **state) {
    (void)state;
    char text[5000] = "\xff\xe2\x80\n", line[8192] = "";
    memset(text + strlen(text), '"', sizeof text - 1 - strlen(text));
    int ends[2], errors = dup(STDERR_FILENO);
    assert_int_equal(pipe(ends), 0);
    dup2(ends[1], STDERR_FILENO);
    log_configure(LOG_LEVEL_INFO, LOG_FORMAT_JSON);
    log_error("%s", text);
    dup2(errors, STDERR_FILENO);
    assert_in_range(read(ends[0], line, sizeof line - 1), 1, PIPE_BUF);

    json_t *entry = json_loads(line, 0, NULL);
    require(entry, "%s", line);
    assert_fits(json_string_value(json_object_get(entry, "message")), "^\\?{4}\"+\\.\\.\\.$");
    json_decref(entry);
    close(ends[0]);
    close(ends[1]);
    close(errors);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST_WITH(a_clients_text_stays_within_its_line, "--log-level", "debug"),
        SERVER_TEST_WITH(each_line_of_the_json_form_is_one_object, "--log-level", "debug", "--log-format",
                         "json"),
        SERVER_TEST(debug_is_left_out_by_default),
        cmocka_unit_test(a_level_leaves_out_what_is_below_it),
        cmocka_unit_test(long_or_broken_text_still_makes_one_line_of_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
