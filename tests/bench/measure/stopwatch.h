// Times two worlds against each other, in process.

#pragma once

#include "sim.h"

// Processor seconds per tick.
typedef struct {
    double first, second;
} stopwatch_race;

// Steps each by `ticks`, taking turns so that any noise falls on both, and destroys them.
stopwatch_race stopwatch_compare(sim *first, sim *second, int ticks);
