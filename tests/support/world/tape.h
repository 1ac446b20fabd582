// Records a world in memory, as the bytes of a file with a record for each tick.

#pragma once

#include "sim.h"

typedef struct {
    sim *world;
    buffer file, stretch;
} memory_tape;

// The world must be as it was made. The tape must stay where it is until it is ended.
void tape_begin(memory_tape *self, sim *world);

// Returns the file, for the caller to free.
buffer tape_end(memory_tape *self);
