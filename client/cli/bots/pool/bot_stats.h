// What the bots count, all together. Zero is an empty one.

#pragma once

#include "format.h"
#include "spelling.h"
#include "tick_meter.h"

enum { MAX_ERROR_KINDS = 48 }; // More than there are.

// Errors, counted by kind.
typedef struct {
    uint64_t total;
    size_t kind_count;
    struct {
        spelling name; // as in "noSeat"
        uint64_t count;
    } kinds[MAX_ERROR_KINDS];
} error_counts;

// Complains of the first error of each kind.
void error_counts_add(error_counts *self, const char *kind, const char *text);
spelling error_counts_kind_of(const detent_error *error);

typedef struct {
    uint64_t inputs, dropped_inputs, snapshots, reconnects;
    uint64_t bodies, moving_bodies;     // summed across snapshots
    uint64_t bytes_read, bytes_written; // leaving out joins
    tick_meter ticks;
    histogram latency, gaps; // µs, of the bots that have no disruption
    histogram own_lateness;  // µs from when each turn was due until it was taken
    error_counts failures;
} bot_stats;

void bot_stats_record_time(histogram *times, double seconds);
