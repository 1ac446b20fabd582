// Decides which of the predicted bodies are drawn ahead: the player's, the moving platforms, the loose bodies
// that the player is about to touch, and all that any of those touch or are joined to.
//
// Other players stay where the interpolated clock has them for as long as they can, as their next move is
// unknown.

#pragma once

#include "stand_ins.h"

typedef struct {
    const sim *world;
    const known_world *known;
    const id_array *owned, *platforms;
    const stand_ins *waiting;
} involvement;

void involvement_review(const involvement *self, tracks *drawn, double now);
