// Chooses which world to move, and where. Loads are shares of one worker's time, and are over 1 where it
// cannot keep up.

#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t worker;
    double load;
    bool movable;
} policy_world;

typedef struct {
    const policy_world *worlds;
    size_t world_count;
    const bool *stalled; // for each worker
    size_t worker_count;
    double threshold; // the load from which a worker is busy
    bool under_way;   // A world has just been moved, so a worker need be less busy to give up another.
} policy_input;

typedef struct {
    size_t world, to;
    double from_load, to_load; // of the two workers, before the move
} policy_move;

// Returns false if no move is worth making.
bool policy_choose(const policy_input *in, policy_move *out);
