#include "report.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>

#define FIGURE "  %-40s %10.4g"

static unsigned misses;

static void judge(const char *label, double value, const char *relation, double target, bool met) {
    printf(FIGURE "   %-8s %-8.4g %s\n", label, value, relation, target, met ? "pass" : "MISS");
    misses += !met;
}

void report_figure(const char *label, double value) {
    printf(FIGURE "\n", label, value);
}

void report_at_least(const char *label, double value, double target) {
    judge(label, value, "at least", target, value >= target);
}

void report_at_most(const char *label, double value, double target) {
    judge(label, value, "at most", target, value <= target);
}

void report_near(const char *label, double value, double target, double tolerance) {
    char relation[32];
    snprintf(relation, sizeof relation, "%g from", tolerance);
    judge(label, value, relation, target, fabs(value - target) <= tolerance);
}

unsigned report_misses(void) {
    return misses;
}
