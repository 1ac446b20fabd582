// A live world: a simulation with a clock, an audience and players.

#pragma once

#include "member.h"
#include "worker.h"

typedef struct room room;

typedef struct {
    const char *name;
    sim *world;
    uint64_t empty_timeout_ms; // or 0
} room_plan;

// Checks the seconds that a user gave in the field at `path`, and converts them for a plan.
bool room_read_empty_timeout(double seconds, const char *path, uint64_t *milliseconds, fault *why);

// From any thread. Takes ownership of the world, and starts it on its worker.
room *room_create(const room_plan *plan, worker *home, unsigned serial);

// From any thread, for as long as the directory keeps the room from being destroyed.
const char *room_name(const room *self);
worker *room_home(const room *self);

// The result lives in `memory`.
pb_world_info *room_describe(const room *self, arena *memory);

// The rest are for the room's own worker.

// Tells the members and everyone who is waiting for an answer.
void room_destroy(room *self);

// Ends what has waited too long in each of a worker's rooms: players' places, and rooms themselves.
void rooms_patrol(worker *home);

// Answers a request that the sender's role allows, and may change the message. `sender` is null unless it
// is a member. A step's caller must be on hold.
void room_handle(room *self, member *sender, pb_client_message *message, caller from);

// The caller must be on hold: it is answered after the member's first snapshot.
void room_join(room *self, member *newcomer, const pb_join *join, caller from);

// A player that drops keeps its place for a while, and one that leaves does not.
void room_leave(member *leaver);
void room_drop(member *leaver);

// Call when a member's connection may have drained. A paused world has no next snapshot to wait for.
void room_refresh(member *client);

uint64_t room_tick(const room *self);
