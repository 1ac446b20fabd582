// Reads a Tiled map, with the files that it names.

#pragma once

#include "tiled.h"

// An error names the file that is at fault. Free the map whatever the result.
bool tiled_map_read(tiled_map *map, const char *file_path, tiled_opener *open, document_report *error);
void tiled_map_free(tiled_map *map);

// Ignores flips. Returns NULL for an empty cell, and for no other that the map has.
const tiled_tile *tiled_map_tile(const tiled_map *map, uint32_t id);
