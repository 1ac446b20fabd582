// The tiles of a layer or a chunk, in each encoding and compression that Tiled has.

#pragma once

#include "fault.h"

#include <jansson.h>

// `data` is a list of numbers, CSV, or base64 if `encoding` says so. It must hold just `count` ids.
bool tiled_cells_read(json_t *data, const char *encoding, const char *compression, uint32_t *cells,
                      size_t count, fault *why);
