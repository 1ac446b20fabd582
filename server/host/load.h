// What a worker has measured of its ticks. It alone writes; any thread may read.

#pragma once

#include "arena.h"
#include "counter.h"
#include "histogram.h"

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
} load_gauge;

// On the worker's thread, a few times a second. `busy` is all the nanoseconds that it has spent on ticks.
void load_gauge_update(load_gauge *self, uint64_t busy);

// From any thread.
void load_gauge_promise(load_gauge *self, double share);
double load_gauge_share(const load_gauge *self);

// µs of processor time, of all the threads.
uint64_t load_process_time(void);

struct server;

// The result lives in `memory`.
pb_load *load_describe(const struct server *owner, arena *memory);
