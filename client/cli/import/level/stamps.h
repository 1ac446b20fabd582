// What each tile of a layer puts into the world. It is worked out once, however many cells have that tile.
//
// Lengths are in pixels from the top left corner of a cell, and y is up.

#pragma once

#include "draft.h"
#include "tiled_figure.h"
#include "weld.h"

typedef struct {
    tiled_figure figure;
    path outline;
    verdict decided;
    size_t group; // for the caller to set
} stamp_part;

typedef struct {
    subject it;
    uint32_t flips;
    size_t uses;
    bool moves;              // Each use is a body of its own, and it has no parts.
    ARRAY(stamp_part) parts; // those that are taken
    extent border, around;   // of the tile, and of the parts
} stamp;

typedef ARRAY(stamp) stamps;

// Makes one for each tile and flip that the layer has, and counts them in the report.
stamps stamps_create(draft *scene, const tiled_layer *layer);
void stamps_free(stamps *list);

// `cell` must be one of the layer's, and not empty.
const stamp *stamps_find(const stamps *list, const tiled_map *map, uint32_t cell);

// Welds the stamps of all these layers to each other.
void stamps_weld(stamps *lists, size_t count);
