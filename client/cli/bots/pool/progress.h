// A line on standard error, rewritten in place, that says how the run is going. Only a terminal gets it.

#pragma once

#include "bot_stats.h"

typedef struct {
    const char *activity; // NULL if there is no terminal
    size_t bots;
    double started, shown; // s
    bot_stats before;      // as of the last line
} progress;

void progress_start(progress *self, const char *activity, size_t bots, const bot_stats *counts, double now);

// Shows the figures since the last line, if that is old enough.
void progress_update(progress *self, const bot_stats *counts, size_t playing, double now);
