// Bots, each with a connection of its own, on one event loop.

#pragma once

#include "bot.h"

typedef struct {
    detent_client *control; // open; the swarm keeps it alive
    char *const *worlds;
    size_t world_count;
    size_t players, spectators; // in each world
    detent_join_options player, spectator;
    mix behaviours;
    uint64_t seed;
    double ramp, join_timeout; // s
} swarm_plan;

typedef struct swarm swarm;

// Holds SIGINT and SIGTERM back, except while a swarm is running, so that the caller always gets to
// clean up.
void swarm_defer_signals(void);

// The plan must outlast the swarm. Complains and returns NULL if there can be no event loop.
swarm *swarm_create(const swarm_plan *plan);
void swarm_destroy(swarm *all);

// These two return early once no bot is left or one of those signals has come.
void swarm_gather(swarm *all); // until each bot has joined or failed to
void swarm_play(swarm *all, const char *activity, double seconds);
bool swarm_was_interrupted(const swarm *all);

// Empties the tally, and completes it.
void swarm_start_counting(swarm *all);
void swarm_finish_counting(swarm *all);

const commons *swarm_commons(const swarm *all);
