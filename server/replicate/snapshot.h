// Encodes a world's snapshots, once for all of its clients.
//
// Changes are found by comparing the world with what was last encoded, so the simulation need not
// track them and none can be missed.

#pragma once

#include "sim.h"

typedef struct snapshot_encoder snapshot_encoder;

snapshot_encoder *snapshot_encoder_create(const sim *world);
void snapshot_encoder_destroy(snapshot_encoder *encoder);

// Takes the world as it is now. Returns whether that differs from the previous time.
bool snapshot_advance(snapshot_encoder *encoder);

// Appends one client's frame: the changes that the last advance found, or the whole world as it
// was then. The world must not have changed since.
void snapshot_append(snapshot_encoder *encoder, bool full, uint32_t last_input, buffer *out);
