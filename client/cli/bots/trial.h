// One run at one load: sets the stage for a swarm, measures it, and clears it away.

#pragma once

#include "job.h"
#include "server_load.h"
#include "tally.h"

enum { MAX_BOTS = 50000 }; // One address has ports for little more.

typedef struct {
    uint32_t worlds, players; // The caller sets these, and leaves the rest at zero.

    size_t clients;     // bots that joined
    uint32_t tick_rate; // Hz, that the worlds are meant to keep
    bool interrupted;
    bool overloaded; // The server refused a world, so there are no figures.
    bool has_figures;
    uint64_t skipped_ticks; // in these worlds, from before the bots joined
    errors setup_failures;  // outside the measured window

    // These cover the measured window.
    double seconds, cpu_seconds;
    tally counts;
    server_load server;
} trial;

// Complains if the stage cannot be set or cleared. The bots' own errors do not change the status.
exit_status trial_run(trial *self, job *work);

uint64_t trial_errors(const trial *self);
double trial_cpu_share(const trial *self);

// Whether the bots fell so far behind that the figures say more about them than about the server.
bool trial_is_held_back_by_bots(const trial *self);
