// One run at one load: creates the worlds, measures the bots in them, and destroys them. Its figures
// are then held against the thresholds.

#pragma once

#include "bot_stats.h"
#include "server_load.h"

enum { MAX_BOTS = 50000 }; // One address has ports for little more.
enum { THRESHOLD_COUNT = 6 };

typedef struct {
    const char *option; // as in "--max-latency"
    text_line reason;   // as in "the p99 of input latency in ms is 120, above 100"
} breach;

typedef struct {
    uint32_t worlds, players; // The caller sets these, and leaves the rest at zero.

    size_t clients;     // bots that joined
    uint32_t tick_rate; // Hz, that the worlds are meant to keep
    bool predicts;
    bool interrupted;
    bool overloaded; // The server refused a world, so there are no figures.
    bool has_figures;
    uint64_t skipped_ticks;      // in these worlds, from before the bots joined
    error_counts setup_failures; // outside the measured window
    uint64_t errors;             // inside it too
    size_t breach_count;         // Zero is a pass.
    breach breaches[THRESHOLD_COUNT];

    // These cover the measured window.
    double seconds, cpu_share;
    bool limited_by_bots; // They fell so far behind that the figures say more about them than the server.
    bot_stats counts;
    server_load server;
} load_test;

// Complains if the worlds cannot be created or destroyed. The bots' own errors do not change the status.
exit_status load_test_run(load_test *self, context *ctx);
