// Whether Detent served a benchmark's whole workload, without which its figures mean nothing.

#pragma once

#include "trial.h"

// A window's edges may cut off a snapshot or two.
#define FULL_PACE 0.98

// Zero is perfect health.
typedef struct {
    double faults, skipped_ticks;
    double lost_tick_rate, lost_pace; // in the worst trial, as shares
} health;

void health_add(health *self, const trial *run);
void health_report(const health *self);
