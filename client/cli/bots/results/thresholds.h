// Holds figures against the limits that the user gave.

#pragma once

#include "summary.h"

// For a verb's `uses`.
#define THRESHOLDS                                                                                           \
    TAKES(max_errors), TAKES(max_skipped), TAKES(min_tick_hz), TAKES(max_lateness), TAKES(max_latency),      \
        TAKES(max_effect), TAKES(max_gap)

enum { THRESHOLD_COUNT = 7 };

typedef struct {
    const char *option; // as in "--max-latency"
    bool passed;
    text_line reason; // as in "the p99 of input latency in ms is 120, above 100"
} verdict;

// One for each threshold that applies.
typedef struct {
    size_t count;
    verdict items[THRESHOLD_COUNT];
} verdicts;

verdicts thresholds_judge(const summary *figures, const arguments *args);

const verdict *verdicts_first_failure(const verdicts *self); // NULL if all passed
