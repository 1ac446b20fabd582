// One process's run, from its first bot to its end, in slices. Times are in seconds since 1970.

#pragma once

#include "server_load.h"

typedef enum { PHASE_JOINING, PHASE_WARMING_UP, PHASE_MEASURING, PHASE_COUNT } run_phase;

extern const char *const phase_names[PHASE_COUNT]; // as in "warming up"

typedef struct {
    run_phase phase;
    double from, to;
    double bot_seconds;              // that bots spent in their worlds
    double cpu_time, relay_cpu_time; // s, of the bots' thread and of the bad network's
    uint64_t inputs, snapshots, bytes_read, errors;
    histogram latency, effect, gaps, own_lateness; // as in bot_stats
    server_load server;                            // zero if the server was slow to say
} slice;

void slice_add(slice *self, const slice *other); // Leaves the phase and the times alone.
double slice_middle(const slice *self);

enum { MAX_SLICES = 256 };

// Zero is an empty one. Free `slices.items` when done.
typedef struct {
    ARRAY(slice) slices;
    uint64_t halvings; // Each time that it fills up, its slices become twice as long.
} timeline;

// Slices end on multiples of this, so that those of different machines line up.
double timeline_step(const timeline *self);

void timeline_add(timeline *self, const slice *next);
