// Bots, each with a connection of its own, on one event loop.

#pragma once

#include "meter.h"

#include <stddef.h>

typedef struct {
    const char *address; // in numbers, so that no bot looks it up or has its descriptor change
    char *const *worlds;
    size_t world_count, players; // `players` is for each world
    double join_seconds, play_seconds;
    uint64_t seed;
} swarm_plan;

// All but `clients` and `errors` cover only the time after the last bot joined.
typedef struct {
    size_t clients, errors;
    double seconds;
    uint64_t bytes, inputs;
    meter received;
} swarm_result;

// Holds SIGINT and SIGTERM back, except while swarm_run is there to take them, so that the caller
// always gets to clean up.
void swarm_defer_signals(void);

// Runs until the time is up, no bot is left, or one of those signals comes. Complains of errors.
swarm_result swarm_run(const swarm_plan *plan);
