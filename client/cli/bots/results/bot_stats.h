// What the bots count, all together. Zero is an empty one.

#pragma once

#include "format.h"
#include "spelling.h"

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
void error_counts_add_quietly(error_counts *self, const char *kind, uint64_t count);
void error_counts_merge(error_counts *self, const error_counts *other);
json_t *error_counts_json(const error_counts *self); // a new reference
spelling error_counts_kind_of(const detent_error *error);

// A world's tick rate, as a running least-squares fit of tick against arrival time on one connection.
// Unlike the first and last arrivals alone, it is hardly moved by a snapshot that is read late.
typedef struct {
    uint64_t count;
    double mean_time, mean_tick;
    double time_squares, products; // sums over the deviations from those means
} tick_meter;

void tick_meter_record(tick_meter *reading, double time, uint64_t tick);

// Pools a connection's reading into a total, which is then good only for the rate.
void tick_meter_add(tick_meter *total, const tick_meter *reading);

// Hz, or zero with too few snapshots to tell.
double tick_meter_rate(const tick_meter *reading);

typedef struct {
    uint64_t inputs, dropped_inputs, snapshots, reconnects;
    uint64_t bodies, moving_bodies;     // summed across snapshots
    uint64_t bytes_read, bytes_written; // leaving out joins
    tick_meter ticks;
    histogram latency, effect, gaps;      // µs, of the bots that have no disruption
    histogram own_lateness;               // µs from when each turn was due until it was taken
    histogram prediction_errors;          // µm. This and the next two leave out the bots that stop reading.
    uint64_t stamped_inputs, late_inputs; // that the server has had
    error_counts failures;
} bot_stats;

void bot_stats_record_time(histogram *times, double seconds);
void bot_stats_merge(bot_stats *self, const bot_stats *other);
