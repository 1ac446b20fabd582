// Times two worlds against each other, in process.

#pragma once

#include "series.h"
#include "sim.h"

typedef struct {
    double first, second; // processor seconds per tick
    estimate ratio;       // the second over the first, with each tenth of the race as a round
} stopwatch_race;

// Steps each by `ticks`, a multiple of 100, taking turns so that any noise falls on both, and destroys them.
stopwatch_race stopwatch_compare(sim *first, sim *second, int ticks);
