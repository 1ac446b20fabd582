// A real world, its publisher and libdetent's mirrors, joined in process so that every snapshot can be
// checked against the state that it was made from.

#pragma once

#include "mirror.h"
#include "publisher.h"
#include "rig.h"

enum { THEATRE_SEATS = 12 };

typedef struct {
    bool present;
    bool stalled; // is passed over
    reader reader;
    mirror mirror;
    size_t snapshots, bytes; // so far
    bool fresh;              // got a snapshot in the last round
} viewer;

typedef struct {
    sim *world;
    publisher publisher;
    viewer viewers[THEATRE_SEATS];
    buffer last; // the last snapshot that anyone got, without its frame
} theatre;

// Takes ownership of the world.
void theatre_open(theatre *self, sim *world);
void theatre_close(theatre *self);

// An Interest is given as rig.h gives JSON. `seat` is a body's id, or 0.
bool theatre_read_interest(const theatre *self, uint32_t seat, const char *json, interest *out, fault *why);
viewer *theatre_join(theatre *self, bool compact, uint32_t seat, const char *json, ...) FORMAT_AT(4);
void theatre_set_interest(theatre *self, viewer *each, const char *json, ...) FORMAT_AT(3);
void theatre_leave(theatre *self, viewer *each);

// One round of snapshots. Fails if a mirror refuses one, or if a body that it gave, or without a budget
// any body, is more than half a step from the truth.
void theatre_publish(theatre *self, bool on_beat);

// Each beat is three ticks, in which a reader at the usual rate gets one snapshot.
void theatre_play(theatre *self, int beats);

const detent_body *viewer_body(const viewer *each, uint32_t id); // or NULL
bool ids_contain(detent_ids list, uint32_t id);
