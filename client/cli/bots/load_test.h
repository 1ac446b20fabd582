// One run at one load: creates the worlds, measures the bots in them, and destroys them.

#pragma once

#include "bot_stats.h"
#include "context.h"
#include "server_load.h"

enum { MAX_BOTS = 50000 }; // One address has ports for little more.

typedef struct {
    uint32_t worlds, players; // The caller sets these, and leaves the rest at zero.

    size_t clients;     // bots that joined
    uint32_t tick_rate; // Hz, that the worlds are meant to keep
    bool interrupted;
    bool overloaded; // The server refused a world, so there are no figures.
    bool has_figures;
    uint64_t skipped_ticks;      // in these worlds, from before the bots joined
    error_counts setup_failures; // outside the measured window

    // These cover the measured window.
    double seconds, cpu_seconds;
    bot_stats counts;
    server_load server;
} load_test;

// Complains if the worlds cannot be created or destroyed. The bots' own errors do not change the status.
exit_status load_test_run(load_test *self, context *ctx);

uint64_t load_test_errors(const load_test *self);
double load_test_cpu_share(const load_test *self);

// Whether the bots fell so far behind that the figures say more about them than about the server.
bool load_test_is_limited_by_bots(const load_test *self);
