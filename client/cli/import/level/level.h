// Turns a Tiled map into a scene.

#pragma once

#include "report.h"

#define LEVEL_MIN_SCALE 0.01 // pixels in a metre
#define LEVEL_MAX_SCALE 1e5

typedef struct {
    const role_rule *rules;
    size_t rule_count;
    double pixels_per_metre; // or 0 for the width of a tile
} level_options;

// Returns a new reference to a Scene's JSON, or NULL. Either way the report says why.
json_t *level_import(const tiled_map *map, const level_options *options, report *said);
