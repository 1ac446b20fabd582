// A benchmark's figures, one a line, and whether they met their targets.

#pragma once

// A figure that could not be measured is NaN, and misses any target.
void report_figure(const char *label, double value);
void report_at_least(const char *label, double value, double target);
void report_at_most(const char *label, double value, double target);
void report_near(const char *label, double value, double target, double tolerance);

// How many targets have been missed so far.
unsigned report_misses(void);
