// The part of the known world that can matter to the player before the next snapshot, as a save.

#pragma once

#include "stand_ins.h"

typedef struct {
    const known_world *known;
    const pb_saved_world *excerpt; // Prediction.state
    const pb_precision *precision;
    const stand_ins *waiting;
    const tracks *drawn;
    const id_array *owned;
    double lead; // s for which it will be run
} seed_source;

// The result is for sim_reseed. It lives in `memory`, and points into the source.
pb_saved_world *seed_gather(const seed_source *source, arena *memory);
