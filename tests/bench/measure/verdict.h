// What a figure means, given its noise.

#pragma once

#include "series.h"

typedef enum {
    VERDICT_NONE,
    VERDICT_MET,
    VERDICT_NEARLY_MISSED, // The value meets the target, which lies within the interval.
    VERDICT_NEARLY_MET,    // The value does not, and likewise.
    VERDICT_MISSED,
    VERDICT_BETTER,
    VERDICT_SAME,
    VERDICT_REGRESSION,
    VERDICT_INCOMPARABLE,
    VERDICT_INVALID,
    VERDICT_COUNT
} verdict;

enum { EXIT_REGRESSION = 1, EXIT_USAGE = 2, EXIT_INVALID = 3 };

// The target is a range, of which an end may be infinite.
verdict verdict_on_target(estimate figure, double least, double most);

// `ratio` is a cost over that of another commit. It has changed if all of its interval is further from 1 than
// `margin`, which is a share.
verdict verdict_on_change(estimate ratio, double margin);

// The exit status of a run that has had so many of each verdict.
int verdict_status(const unsigned counts[VERDICT_COUNT]);
