// The benchmarks that are written in other languages. Each prints a line of JSON for each figure, with its
// `label`, its `value` and perhaps `atLeast` or `atMost`, a `section`, or `rounds` in place of the value.

#include "benchmarks.h"
#include "check.h"
#include "report.h"
#include "trial.h"

static void report_line(const char *line) {
    json_t *figure = json_loads(line, 0, NULL);
    const char *label = json_string_value(json_object_get(figure, "label"));
    require(label, "this is not a figure: %s", line);
    const char *section = json_string_value(json_object_get(figure, "section"));
    if (section)
        report_section(section);
    series rounds = {0};
    size_t i;
    const json_t *round;
    json_array_foreach (json_object_get(figure, "rounds"), i, round)
        series_add(&rounds, json_number_value(round));
    double value = trial_figure(figure, "value");
    double least = trial_figure(figure, "atLeast"), most = trial_figure(figure, "atMost");
    estimate found = rounds.count ? series_estimate(rounds) : estimate_once(value);
    if (!isnan(least))
        report_estimate_at_least(label, found, least);
    else if (!isnan(most))
        report_estimate_at_most(label, found, most);
    else
        report_estimate(label, found);
    json_decref(figure);
}

static void run(const char *const command[]) {
    child script;
    child_start(&script, ARGS("env", "DETENTD=" DETENTD_PATH, "DETENT=" DETENT_PATH), command);
    outcome ending = child_finish_slow(&script);
    if (ending.status != 0)
        fputs(ending.err, stderr);
    char *rest = ending.out;
    for (const char *line; (line = strtok_r(rest, "\n", &rest));)
        report_line(line);
    report_require("the script's exit status", ending.status, -INFINITY, 0);
    outcome_free(&ending);
}

void bench_viewer(void) {
    run(ARGS("node", "tests/bench/viewer.js"));
}

void bench_prediction(void) {
    run(ARGS("node", "tests/bench/prediction/main.js"));
}

void bench_python(void) {
    run(ARGS("PYTHONPATH=client/python", "/usr/bin/python3", "tests/bench/python/main.py"));
}
