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
} track;

typedef struct {
    bool active; // the snapshots are compact
    compact_scale scale;
    roster tracks; // The owner removes from it what it removes from its bodies.
} decoder;

void decoder_init(decoder *self);

// Takes a full snapshot's word on the format. Returns false if that is impossible.
bool decoder_start(decoder *self, const pb_snapshot *full);

// Adds the snapshot's bodies, which must be new, and calls `moved` for each that has a record, with its
// place in order of id. Returns false if the stream is cut short or corrupt.
bool decoder_read(decoder *self, const pb_snapshot *snapshot,
                  void (*moved)(void *context, size_t index, const track *state), void *context);
