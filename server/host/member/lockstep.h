// The backends that a world's steps wait for, and whose turn it is. The schema's Turn has the rules.

#pragma once

#include "alloc.h"
#include "member.h"

typedef struct {
    inbox *inbox;
    double timeout;      // s
    uint64_t fresh_tick; // the first at which it has had no turn
    bool due;            // It must end a turn before a step goes on.
    bool told;           // of an event, since the last step ended
} lockstep_backend;

typedef struct {
    const sim *world;
    const char *world_name;
    ARRAY(lockstep_backend) backends; // in the order that they asked
    uint64_t lost;                    // a backend that has gone, until a step has failed for it
    const inbox *awaited;             // null between turns
    uint64_t turns;                   // so far, which is the id of the last
    unsigned rounds;                  // of housekeeping, since that began
} lockstep;

void lockstep_free(lockstep *self);

bool lockstep_includes(const lockstep *self, const inbox *backend);

// The first checks any subscription. The second takes one that has passed and asks for lockstep.
bool lockstep_check_request(lockstep *self, const inbox *sender, const pb_subscribe *request, fault *why);
void lockstep_add(lockstep *self, inbox *backend, const pb_subscribe *request);

// Does nothing unless the client is one of the backends. It counts as lost if it was `needed`.
void lockstep_remove(lockstep *self, const inbox *client, bool needed);

// Call for each event that any client is sent.
void lockstep_note_event(lockstep *self, uint64_t client);

// Call the first when a world at rest is asked to step, and the second when it has no step left.
void lockstep_begin_steps(lockstep *self);
void lockstep_end_steps(lockstep *self);

// Call after each tick and its events. Unless the world `waits`, each backend gets a turn with no id.
void lockstep_note_tick(lockstep *self, bool waits);

// The backend that is due for a turn, or NULL. It lasts until the next other call.
lockstep_backend *lockstep_next(const lockstep *self);

void lockstep_begin_turn(lockstep *self, lockstep_backend *next);
bool lockstep_end_turn(lockstep *self, const inbox *sender, uint64_t id, fault *why);

// These return false and the fault for which the steps must end. Call the second in each round of
// housekeeping while a backend is awaited.
bool lockstep_check_present(lockstep *self, fault *why);
bool lockstep_check_timeout(lockstep *self, fault *why);
