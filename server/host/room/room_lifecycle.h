// How a room is made, kept on the disk and ended.

#pragma once

#include "room.h"

// All but the first two may be left zero.
typedef struct {
    const char *name;
    sim *world;
    uint64_t empty_timeout_ms;
    record_setting record;
    bool warns;                    // of what is probably a mistake in its scene, which is the user's own
    const pb_checkpoint *restored; // that the world came from; needed only until the room is made
    bool ids_skipped;              // That checkpoint's were raised, so none is reserved for it yet.
    requester creator;             // on hold, to be answered once the world is on the disk
    replayer *recording;           // that is to drive the world, in place of commands
} room_plan;

// Fills in what a checkpoint says. sim_restore explains `trusted`.
bool room_plan_restore(room_plan *plan, const pb_checkpoint *saved, const sim_limits *limits, bool trusted,
                       fault *why);

// Checks the seconds that a user gave in the field at `path`, and converts them for a plan.
bool room_read_empty_timeout(double seconds, const char *path, uint64_t *milliseconds, fault *why);

// From any thread. Takes ownership of the world and the recording, and readies `start`, for the caller to
// post.
room *room_create(const room_plan *plan, server_context *context, worker *home, unsigned serial);

// The rest are for the room's own worker.

// Tells the members and everyone who is waiting for an answer, and last `destroyer`, if it has an inbox.
void room_destroy(room *self, requester destroyer);

// Ends what has waited too long: players' places, and the room itself. Times are in ms on the loop's clock.
void room_expire(room *self, uint64_t now);

// For a server that has a store. Takes a checkpoint and flushes the recording if those are due. Returns how
// long the oldest change that is not on the disk has waited.
uint64_t room_store(room *self, uint64_t now);

// Resumes a recording that had stopped, if the disk allows. Returns how long that took, in ns.
uint64_t room_resume_recording(room *self, uint64_t now);
