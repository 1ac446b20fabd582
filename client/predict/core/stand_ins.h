// Bodies that the player expects the server to spawn, until it has.
//
// The server's body is known by its prefab, its name, the body that it was spawned relative to, and then by
// being the nearest. So the rules or the backend that spawn it need not know about prediction.

#pragma once

#include "known_world.h"
#include "tracks.h"

typedef struct {
    uint32_t id, parent;
    uint64_t tick;              // whose step is its first
    pb_client_message *command; // a spawnPrefab
    buffer info;                // an encoded BodyInfo
    uint32_t lifetime;
    ARRAY(sim_state) path; // after each step from `tick` on, for as long as it lasted
} stand_in;

typedef struct {
    ARRAY(stand_in) all; // oldest first
    uint32_t count;      // that there have been
} stand_ins;

void stand_ins_free(stand_ins *self);

// Returns NULL and the fault if the world would refuse it.
const stand_in *stand_ins_add(stand_ins *self, sim *world, pb_spawn_prefab *request, uint64_t tick,
                              fault *why);

// Call before each step, and after it.
void stand_ins_spawn_due(stand_ins *self, sim *world);
void stand_ins_record(stand_ins *self, const sim *world);

// Hands each over to a body that has come for it, or gives it up if none has in time.
void stand_ins_settle(stand_ins *self, known_world *known, uint32_t tick_rate, tracks *drawn, double now);

// Returns NULL if it is not in the world after that tick's step.
const sim_state *stand_in_state_at(const stand_in *self, uint64_t tick);
