// Tilesets, within a map or in files of their own.

#pragma once

#include "tiled_reader.h"

// `reference` has a "firstgid", and either a "source" or the tileset itself. There is always a result.
tiled_range tiled_read_tileset(tiled_reader *in, json_t *reference);

// Returns NULL if the id is not one of the range's.
const tiled_tile *tiled_range_tile(tiled_range range, uint32_t id);
