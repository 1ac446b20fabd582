// The figures of one run, or of several taken together. What several of them saw of one server, or of one
// world, counts once.

#pragma once

#include "run_record.h"

typedef struct {
    const run_record *runs; // not owned
    size_t run_count;

    // These cover the whole of the runs.
    double began, ended; // s since 1970
    uint64_t servers, worlds, clients, tick_rate;
    bool predicts, interrupted;
    uint64_t skipped_ticks; // in those worlds
    uint64_t errors, refused_by_address;
    error_counts setup_failures;

    // These cover the measured windows.
    double seconds;        // for which any run was measured
    double shared_seconds; // for which all were
    double client_seconds;
    double cpu_share, server_cpu_share; // cores
    bool limited_by_bots; // They fell so far behind that the figures say more about them than the server.
    bot_stats counts;
    server_load server;
} summary;

// There must be at least one run.
summary summary_of(const run_record *runs, size_t count);

// The index of the first run that had the same server as this one.
size_t summary_server_of(const summary *self, size_t run);
