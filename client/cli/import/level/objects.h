// Objects, each of which becomes a body of its own.

#pragma once

#include "draft.h"

bool objects_add_layer(draft *scene, const tiled_layer *layer);

// For a tile in a tile layer that is to move. `corner` is its cell's top left one, in pixels.
bool objects_add_cell(draft *scene, const subject *it, uint32_t flips, point corner);
