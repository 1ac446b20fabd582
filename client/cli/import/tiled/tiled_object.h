// Objects and their templates.

#pragma once

#include "tiled_reader.h"

// Finds the tile of an object, or fails. `reference` is the tileset of its template, or NULL for the map's.
typedef const tiled_tile *tiled_tile_finder(tiled_reader *in, json_t *reference, uint32_t id);

// `find` is NULL for the shapes of a tile, which cannot be tiles themselves.
tiled_objects tiled_read_objects(tiled_reader *in, json_t *group, tiled_tile_finder *find);
