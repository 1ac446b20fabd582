// Whether, and when, the bots could not keep up, so that their figures say little about the server.

#pragma once

#include "run_record.h"

// How hard one process found a part of its run.
typedef struct {
    const run_record *run;
    run_phase phase;
    double from, to;                   // s since 1970
    double cpu_share, relay_cpu_share; // of the one core that each can use
    double lateness;                   // ms at p99
} bottleneck;

bottleneck bottleneck_of_window(const run_record *run); // of the measured one, as a whole
bool bottleneck_is_real(const bottleneck *self);

typedef ARRAY(bottleneck) bottleneck_list;

// Each unbroken stretch of a phase in which they fell behind, with its worst figures. Free `items`.
bottleneck_list bottlenecks_find(const run_record *runs, size_t count);
