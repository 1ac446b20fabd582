// A live world: a simulation with a clock, an audience and players.

#pragma once

#include "member.h"
#include "replayer.h"
#include "worker.h"

typedef struct room room;

typedef enum { RECORD_AS_SERVER, RECORD_ALWAYS, RECORD_NEVER } record_setting;

// All but the first two may be left zero.
typedef struct {
    const char *name;
    sim *world;
    uint64_t empty_timeout_ms;
    record_setting record;
    const pb_checkpoint *restored; // that the world came from; needed only until the room is made
    caller creator;                // on hold, to be answered once the world is on the disk
    replayer *reel;                // that is to drive the world, in place of commands
} room_plan;

// Fills in what a checkpoint says. sim_restore explains `trusted`.
bool room_plan_restore(room_plan *plan, const pb_checkpoint *saved, const sim_limits *limits, bool trusted,
                       fault *why);

void room_answer_creator(caller creator, pb_world_info *made);

// Checks the seconds that a user gave in the field at `path`, and converts them for a plan.
bool room_read_empty_timeout(double seconds, const char *path, uint64_t *milliseconds, fault *why);

// From any thread. Takes ownership of the world and the reel, and starts it on its worker.
room *room_create(const room_plan *plan, worker *home, unsigned serial);

// From any thread, for as long as the directory keeps the room from being destroyed.
const char *room_name(const room *self);
worker *room_home(const room *self);

// The result lives in `memory`.
pb_world_info *room_describe(const room *self, arena *memory);

// Removes its checkpoints, as it leaves the directory for good.
void room_erase(room *self);

// The rest are for the room's own worker.

// Tells the members and everyone who is waiting for an answer, and last `destroyer`, if it has an inbox.
void room_destroy(room *self, caller destroyer);

// Ends what has waited too long in each of a worker's rooms: players' places, and rooms themselves.
void rooms_patrol(worker *home);

// Takes the checkpoints and flushes the recordings that are due. For a server that has a store.
void rooms_store(worker *home);

// For when no worker is running. The first takes a checkpoint now if one is needed; none may be on its way.
void room_flush(room *self);
bool room_is_unsaved(const room *self);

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
