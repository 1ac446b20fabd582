// What a worker has measured of its ticks. It alone writes; any thread may read.

#pragma once

#include "histogram.h"
#include "loop.h"

#include <time.h>

typedef struct {
    counter counts[HISTOGRAM_BUCKETS]; // of µs
    counter sum;                       // ns
} tick_times;

void load_record(tick_times *times, uint64_t nanoseconds);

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

// The load from which a worker gives worlds to others. `max_load` is that from which it takes no new one.
double load_busy_threshold(double max_load);

// In µs.
uint64_t load_read_clock(clockid_t clock);
