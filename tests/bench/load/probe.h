// Asks a running Detent about itself, each time over a new connection.

#pragma once

#include "histogram.h"
#include "server_process.h"

typedef struct {
    histogram lateness; // µs
    uint64_t skipped_ticks;
} tick_record;

// Of every tick since the server started, or since an earlier record.
tick_record probe_ticks(const server_process *server);
tick_record probe_ticks_since(const server_process *server, const tick_record *earlier);

// How many bodies are awake in the whole of a world.
double probe_awake(const server_process *server, const char *world);

// A percentile of a histogram of microseconds, in milliseconds. NaN if it is empty.
double probe_milliseconds(const histogram *times, double share);
