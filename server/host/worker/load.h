// What a worker has measured of its ticks. It alone writes; any thread may read.

#pragma once

#include "counter.h"
#include "histogram.h"

#include <time.h>

typedef struct {
    counter counts[HISTOGRAM_BUCKETS]; // of µs
    counter sum;                       // ns
} tick_times;

typedef struct {
    tick_times lateness, tick_time;
    counter skipped_ticks;
} tick_load;

// The times are in nanoseconds.
void load_record_tick(tick_load *self, uint64_t lateness, uint64_t duration, uint64_t skipped);

// How much of its time a worker has lately given to running worlds.
typedef struct {
    atomic_uint measured, promised; // in millionths; `promised` is a guess for worlds too new to have counted
    uint64_t read_at, cpu, busy;    // µs, as of the last update
} load_meter;

// On the worker's thread, a few times a second. `busy` is all the nanoseconds that it has spent on ticks.
void load_meter_update(load_meter *self, uint64_t busy);

// From any thread.
void load_meter_promise(load_meter *self, double share);
double load_meter_share(const load_meter *self);

// In µs.
uint64_t load_read_clock(clockid_t clock);
