// Records a world in memory, as the bytes of a file with a record for each tick.

#pragma once

#include "sim.h"

typedef struct {
    sim *world;
    buffer file, stretch;
} memory_recorder;

// The world must be as it was made. The recorder must stay where it is until it is ended.
void memory_recorder_begin(memory_recorder *self, sim *world);

// Returns the file, for the caller to free.
buffer memory_recorder_end(memory_recorder *self);
