// Plays a recording into a world, tick by tick, and checks each tick against it.

#pragma once

#include "records.h"
#include "sim.h"

typedef struct replayer replayer;

// Takes ownership of the stream. Gives the world as it was at the start, for the caller to destroy. Returns
// NULL and a fault that reads on from the file's name.
replayer *replayer_open(FILE *stream, sim **world, fault *why);
void replayer_close(replayer *self);

const char *replayer_world_name(const replayer *self);

typedef enum {
    REPLAY_STEPPED,
    REPLAY_ENDED,
    REPLAY_CUT_SHORT, // as by a crash; every whole record has been played
    REPLAY_DIFFERS,
    REPLAY_DAMAGED,
} replay_status;

// Applies the next tick's commands and takes its step. Any other status is final, and comes with a sentence
// that reads on from the file's name.
replay_status replayer_step(replayer *self, fault *why);
