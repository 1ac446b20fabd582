// A line on standard error, rewritten in place, that says how the run is going. Only a terminal gets it.

#pragma once

#include "tally.h"

typedef struct {
    const char *activity; // NULL if there is no terminal
    size_t bots;
    double started, shown; // s
    tally before;          // as of the last line
} progress;

void progress_start(progress *self, const char *activity, size_t bots, const tally *counts, double now);

// Shows the figures since the last line, if that is old enough.
void progress_update(progress *self, const tally *counts, size_t playing, double now);

// Makes way for other output.
void progress_erase(void);
