// A run's figures, one a line, with their verdicts and a closing summary.

#pragma once

#include "series.h"

#include <jansson.h>

// The margins of a comparison with another commit. Two builds of the same code can differ by so much, as
// their layouts do, however many rounds there are.
#define MARGIN_OF_TIME 0.03
#define MARGIN_OF_MEMORY 0.05
#define MARGIN_OF_COUNT 0.02

// A label that is formatted. It lasts until the end of the enclosing block.
#define LABEL(...) report_label((char[128]){0}, __VA_ARGS__)
const char *report_label(char text[static 128], const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// These name what follows. A section that has begun already goes on.
void report_benchmark(const char *name, const char *summary);
void report_section(const char *title);

// A figure that could not be measured is NaN. With a target, that makes the run invalid.
void report_figure(const char *label, double value);
void report_at_least(const char *label, double value, double target);
void report_at_most(const char *label, double value, double target);
void report_estimate(const char *label, estimate figure);
void report_estimate_at_least(const char *label, estimate figure, double target);
void report_estimate_at_most(const char *label, estimate figure, double target);

// A condition without which the other figures mean nothing. It is shown only if it fails.
void report_require(const char *label, double value, double least, double most);

// Compares a cost with the other commit's, if the run has one. `theirs` is empty if that commit cannot do the
// same work.
void report_change(const char *label, series ours, series theirs, double margin);

// The figures so far, as {BENCHMARK: {LABEL: {"value", "low", "high", "target"}}}, less what one lacks.
json_t *report_figures(void);

// Prints the summary, and returns the exit status.
int report_finish(void);
