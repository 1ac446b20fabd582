// Between a Checkpoint message and the bytes of a file.

#pragma once

#include "arena.h"
#include "buffer.h"
#include "fault.h"

void checkpoint_encode(buffer *out, const char *world, const pb_checkpoint *saved);

// Returns a sanitized checkpoint that has a world and lives in `memory`, or NULL and a fault that reads on
// from the file's name. `world`, which may be null, gets the name that it was saved under.
pb_checkpoint *checkpoint_decode(const uint8_t *data, size_t size, const char **world, arena *memory,
                                 fault *why);
