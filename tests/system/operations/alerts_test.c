// The alert rules fire when they should, and they and the manual name the metrics that are really served.

#include "scrape.h"

#include <regex.h>
#include <stdio.h>

static const char alerts_path[] = SOURCE_DIR "/deploy/prometheus/alerts.yml",
                  cases_path[] = SOURCE_DIR "/tests/system/operations/alerts_test.yml",
                  manual_path[] = SOURCE_DIR "/docs/monitoring.md";

static void expect_success(const char *const command[]) {
    outcome result = child_run(command, NULL);
    require(result.status == 0, "%s%s", result.out, result.err);
    outcome_free(&result);
}

static void the_rules_pass_their_own_tests(void **state) {
    (void)state;
    expect_success(ARGS(PROMTOOL_PATH, "check", "rules", "--lint-fatal", alerts_path));
    expect_success(ARGS(PROMTOOL_PATH, "test", "rules", cases_path));
}

// Fails unless `other` has, in the given form, the first group of each match in `text`.
static void expect_each_in(const char *text, const char *pattern, const char *before, const char *after,
                           const char *other) {
    regex_t compiled;
    assert_int_equal(regcomp(&compiled, pattern, REG_EXTENDED), 0);
    size_t count = 0;
    for (regmatch_t match[2]; regexec(&compiled, text, 2, match, 0) == 0; text += match[0].rm_eo, count++) {
        char wanted[256];
        snprintf(wanted, sizeof wanted, "%s%.*s%s", before, match[1].rm_eo - match[1].rm_so,
                 text + match[1].rm_so, after);
        require(strstr(other, wanted), "this is missing: %s", wanted + strspn(wanted, "\n"));
    }
    regfree(&compiled);
    assert_true(count > 0);
}

// Returns each series with its labels left out, and then again with them, a line each. Free it.
static char *list_series(const char *metrics) {
    buffer list = {0};
    for (const char *line = metrics; (line = strchr(line, '\n')); line++) {
        buffer_append(&list, line, strcspn(line, "{ "));
        buffer_append(&list, line, strcspn(line, " "));
    }
    buffer_append(&list, "\n", 2);
    return (char *)list.data;
}

static void every_series_that_the_rules_name_is_served(void **state) {
    outcome rules = child_run(ARGS("cat", alerts_path), NULL);
    char *served = list_series(scrape_metrics(*state));
    expect_each_in(rules.out, "((detent|process)_[a-z_]+(\\{[^}]*})?)", "\n", "\n", served);
    free(served);
    outcome_free(&rules);
}

static void the_manual_has_every_metric_and_alert_and_no_others(void **state) {
    outcome manual = child_run(ARGS("cat", manual_path), NULL),
            rules = child_run(ARGS("cat", alerts_path), NULL);
    const char *metrics = scrape_metrics(*state);
    expect_each_in(metrics, "# TYPE ([a-z_]+)", "`", "`", manual.out);
    expect_each_in(manual.out, "`((detent|process)_[a-z_]+)`", "# TYPE ", " ", metrics);
    expect_each_in(rules.out, "alert: ([A-Za-z]+)", "`", "`", manual.out);
    expect_each_in(manual.out, "`(Detent[A-Za-z]+)`", "alert: ", "\n", rules.out);
    outcome_free(&rules);
    outcome_free(&manual);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rules_pass_their_own_tests),
        SERVER_TEST(every_series_that_the_rules_name_is_served),
        SERVER_TEST(the_manual_has_every_metric_and_alert_and_no_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
