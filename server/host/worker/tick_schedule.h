// When a world's ticks are due. The caller supplies the time, in nanoseconds.
//
// Each deadline is worked out from the start of its second, never from the tick before, so neither
// lateness nor rounding adds up.

#pragma once

#include <stdint.h>

enum {
    // Worlds tick in this many groups, spread over the period. One group would make its last world
    // late, and a group each would cost a wake-up each.
    TICK_SCHEDULE_PHASES = 8,
    TICK_SCHEDULE_MAX_LAG = 250000000, // ns; what is later than this is given up, not caught up
};

typedef struct {
    uint32_t rate;   // Hz
    uint32_t tick;   // within the second
    uint64_t second; // when tick 0 is due
} tick_schedule;

// The first tick is due within one period after `now`.
tick_schedule tick_schedule_start(uint32_t rate, unsigned phase, uint64_t now);

uint64_t tick_schedule_deadline(const tick_schedule *self);

// Moves on from a tick that is due. Returns how many more it gave up.
uint64_t tick_schedule_advance(tick_schedule *self, uint64_t now);
