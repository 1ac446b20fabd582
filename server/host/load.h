// What a worker has measured of its ticks. It alone writes; any thread may read.

#pragma once

#include "arena.h"
#include "histogram.h"

#include <stdatomic.h>

typedef struct {
    atomic_uint_least64_t lateness[HISTOGRAM_BUCKETS], tick_time[HISTOGRAM_BUCKETS]; // µs
    atomic_uint_least64_t skipped_ticks;
} tick_load;

// The times are in nanoseconds.
void load_record_tick(tick_load *self, uint64_t lateness, uint64_t duration, uint64_t skipped);

struct server;

// The result lives in `memory`.
pb_load *load_describe(const struct server *owner, arena *memory);
