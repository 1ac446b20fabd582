#include "report.h"

#include "buffer.h"
#include "settings.h"
#include "verdict.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Three digits, but no fewer than a whole number has.
#define FIGURE(value)                                                                                        \
    LABEL(fabs(value) < 1e9 && (fabs(value) >= 99.95 || (value) == round(value)) ? "%.0f" : "%#.3g", value)

static const char *const words[VERDICT_COUNT] = {
    [VERDICT_NONE] = "",
    [VERDICT_MET] = "met",
    [VERDICT_NEARLY_MISSED] = "met, within the noise",
    [VERDICT_NEARLY_MET] = "not met, within the noise",
    [VERDICT_MISSED] = "not met",
    [VERDICT_BETTER] = "better",
    [VERDICT_SAME] = "no change beyond the noise",
    [VERDICT_REGRESSION] = "REGRESSION",
    [VERDICT_INCOMPARABLE] = "not comparable",
    [VERDICT_INVALID] = "NOT VALID",
};

static struct {
    const char *benchmark;
    char section[128];
    json_t *figures;
    unsigned counts[VERDICT_COUNT];
    buffer lines[VERDICT_COUNT]; // for the summary
} run;

const char *report_label(char text[static 128], const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, 128, format, arguments);
    va_end(arguments);
    return text;
}

json_t *report_figures(void) {
    return run.figures ? run.figures : (run.figures = json_object());
}

void report_benchmark(const char *name, const char *summary) {
    printf("%s: %s\n", name, summary);
    run.benchmark = name;
    *run.section = '\0';
    json_object_set_new(report_figures(), name, json_object());
}

void report_section(const char *title) {
    if (strcmp(run.section, title) != 0)
        printf(" %s\n", title);
    snprintf(run.section, sizeof run.section, "%s", title);
}

// Jansson has no number that is not finite, and `o*` leaves out what it could not make.
static void save(const char *name, estimate figure, double target) {
    json_object_set_new(json_object_get(run.figures, run.benchmark), name,
                        json_pack("{so* so* so* so*}", "value", json_real(figure.value), "low",
                                  json_real(figure.low), "high", json_real(figure.high), "target",
                                  json_real(target)));
}

static void show(const char *label, estimate figure, double least, double most, verdict result) {
    const char *name = *run.section ? LABEL("%s: %s", run.section, label) : label;
    const char *value = isnan(figure.value) ? "-" : FIGURE(figure.value);
    const char *interval =
        isnan(figure.low) ? "" : LABEL(" (%s to %s)", FIGURE(figure.low), FIGURE(figure.high));
    const char *target = isfinite(least) && isfinite(most) ? LABEL("from %.3g to %.3g: ", least, most)
                         : isfinite(least)                 ? LABEL("at least %.4g: ", least)
                         : isfinite(most)                  ? LABEL("at most %.4g: ", most)
                                                           : "";
    printf("  %-52s %9s%-*s%s%s\n", label, value, result == VERDICT_NONE ? 0 : 24, interval, target,
           words[result]);
    buffer_print(&run.lines[result], "  %s: %s: %s%s; %s%s\n", run.benchmark, name, value, interval, target,
                 words[result]);
    run.counts[result]++;
    save(name, figure, isfinite(most) ? most : least);
}

static void judge(const char *label, estimate figure, double least, double most) {
    show(label, figure, least, most, verdict_on_target(figure, least, most));
}

void report_figure(const char *label, double value) {
    report_estimate(label, estimate_once(value));
}

void report_at_least(const char *label, double value, double target) {
    judge(label, estimate_once(value), target, INFINITY);
}

void report_at_most(const char *label, double value, double target) {
    judge(label, estimate_once(value), -INFINITY, target);
}

void report_estimate(const char *label, estimate figure) {
    show(label, figure, NAN, NAN, VERDICT_NONE);
}

void report_estimate_at_least(const char *label, estimate figure, double target) {
    judge(label, figure, target, INFINITY);
}

void report_estimate_at_most(const char *label, estimate figure, double target) {
    judge(label, figure, -INFINITY, target);
}

void report_require(const char *label, double value, double least, double most) {
    if (verdict_on_target(estimate_once(value), least, most) != VERDICT_MET)
        show(label, estimate_once(value), least, most, VERDICT_INVALID);
}

void report_change(const char *label, series ours, series theirs, double margin) {
    if (!settings.other_server)
        return;
    estimate ratio = theirs.count ? series_ratio(ours, theirs) : estimate_once(NAN);
    show(LABEL("%s, over the other commit's", label), ratio, NAN, NAN,
         theirs.count ? verdict_on_change(ratio, margin) : VERDICT_INCOMPARABLE);
}

static void list(verdict kind) {
    if (run.counts[kind])
        fwrite(run.lines[kind].data, 1, run.lines[kind].size, stdout);
}

int report_finish(void) {
    const unsigned *counts = run.counts;
    printf("\nTargets: %u met, %u not met\n", counts[VERDICT_MET] + counts[VERDICT_NEARLY_MISSED],
           counts[VERDICT_MISSED] + counts[VERDICT_NEARLY_MET]);
    list(VERDICT_MISSED);
    list(VERDICT_NEARLY_MET);
    if (settings.other_server) {
        printf("Against the other commit: %u worse, %u the same, %u better, %u not comparable\n",
               counts[VERDICT_REGRESSION], counts[VERDICT_SAME], counts[VERDICT_BETTER],
               counts[VERDICT_INCOMPARABLE]);
        list(VERDICT_REGRESSION);
    }
    if (counts[VERDICT_INVALID]) {
        puts("These trials were not valid, so do not trust their figures. Was the machine idle?");
        list(VERDICT_INVALID);
    }
    return verdict_status(counts);
}
