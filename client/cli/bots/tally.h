// What the bots count, all together. Zero is an empty one.

#pragma once

#include "errors.h"
#include "histogram.h"
#include "meter.h"

typedef struct {
    uint64_t inputs, dropped_inputs, snapshots, reconnects;
    uint64_t bodies, moving_bodies;     // summed across snapshots
    uint64_t bytes_read, bytes_written; // leaving out joins
    meter ticks;
    histogram latency, gaps; // µs, of the bots that have no habit
    histogram own_lateness;  // µs from when each turn was due until it was taken
    errors failures;
} tally;

static inline void tally_record_time(histogram *times, double seconds) {
    histogram_record(times, seconds > 0 ? (uint64_t)(seconds * 1e6) : 0);
}

static inline double tally_percentile_ms(const histogram *times, double share) {
    return (double)histogram_percentile(times, share) / 1e3;
}
