// Holds a test's figures against the thresholds.

#pragma once

#include "load_test.h"

enum { THRESHOLD_COUNT = 6 };

typedef struct {
    size_t count; // Zero is a pass.
    struct {
        const char *option; // as in "--max-latency"
        char text[128];     // as in "the p99 of input latency in ms is 120, above 100"
    } breaches[THRESHOLD_COUNT];
} threshold_results;

// With --find-capacity, ticks must not slip even if no threshold says so.
threshold_results thresholds_check(const load_test *run, const arguments *args);
