// Reads the state in compact snapshots. docs/compact.md is the specification.

#pragma once

#include "compact.h"
#include "id_table.h"

// What both ends keep for a body.
typedef struct {
    uint32_t id;
    bool fresh; // it was added by this snapshot
    compact_body body;
    compact_vehicle *vehicle; // null unless it is a chassis
} decoded_body;

typedef struct {
    bool active; // the snapshots are compact
    compact_scale scale;
    id_table bodies; // The owner removes from it what it removes from its bodies.
} compact_decoder;

void compact_decoder_init(compact_decoder *self);

// Takes a full snapshot's word on the format. Returns false if that is impossible.
bool compact_decoder_start(compact_decoder *self, const pb_snapshot *full);

// Adds the snapshot's bodies, which must be new, and calls `moved` for each that has a record, with its
// place in order of id. Returns false if the stream is cut short or corrupt.
bool compact_decoder_read(compact_decoder *self, const pb_snapshot *snapshot,
                          void (*moved)(void *context, size_t index, const decoded_body *state),
                          void *context);
