// A real world, its publisher and libdetent's mirrors, joined in process so that every snapshot can be
// checked against the state that it was made from.

#pragma once

#include "mirror.h"
#include "publisher.h"
#include "test_world.h"

enum { MAX_VIEWERS = 12 };

typedef struct {
    bool present;
    bool stalled; // is passed over
    reader reader;
    mirror mirror;
    size_t snapshots, bytes; // so far
    bool fresh;              // got a snapshot in the last round
    bool was_reset;          // since its last snapshot
    size_t full_snapshots;
} viewer;

typedef struct {
    sim *world;
    publisher publisher;
    viewer viewers[MAX_VIEWERS];
    uint64_t last_client;
    buffer last; // the last snapshot that anyone got, without its frame
} mirrored_world;

// Takes ownership of the world.
void mirrored_world_open(mirrored_world *self, sim *world);
void mirrored_world_close(mirrored_world *self);

// An Interest is given as test_world.h gives JSON. `seat` is a body's id, or 0.
bool mirrored_world_read_interest(const mirrored_world *self, uint32_t seat, const char *json, interest *out,
                                  fault *why);
viewer *mirrored_world_join(mirrored_world *self, bool compact, uint32_t seat, const char *json, ...)
    FORMAT_AT(4);

// Takes a place that is not `present`. The second joins the world as a player, if that is the role, and wants
// all of it.
void mirrored_world_add(mirrored_world *self, viewer *each, reader_profile profile, const interest *wanted);
viewer *mirrored_world_enter(mirrored_world *self, encoding how, pb_role role, uint32_t seat);

void mirrored_world_set_interest(mirrored_world *self, viewer *each, const char *json, ...) FORMAT_AT(3);
void mirrored_world_leave(mirrored_world *self, viewer *each);

// Call once the world has been reset.
void mirrored_world_start_over(mirrored_world *self);

// One round of snapshots. Fails if a mirror refuses one, or if a body that it gave, or without a budget
// any body, is more than half a step from the truth. Fails if a mirror has a body or a property that is not
// for it, or lacks one that is. It leaves lines of sight to the test.
void mirrored_world_publish(mirrored_world *self, bool periodic);

// Each beat is three ticks, in which a reader at the usual rate gets one snapshot.
void mirrored_world_play(mirrored_world *self, int beats);

const detent_body *viewer_body(const viewer *each, uint32_t id); // or NULL

// The properties of a body, or with 0 of the world, as in "ammo=3 hat=cone ready=true". It lasts until the
// next call.
const char *viewer_properties(const viewer *each, uint32_t id);

bool ids_contain(detent_ids list, uint32_t id);
