// What the parts of a room share.

#pragma once

#include "audience.h"
#include "keeper.h"
#include "notices.h"
#include "players.h"
#include "recorder.h"
#include "room.h"

#include <stdatomic.h>

typedef struct {
    caller from;
    uint64_t until; // the tick that it is waiting for
} step_request;

struct room {
    sim *world;
    worker *home;
    char *name;
    sim_settings settings;
    audience audience;
    players players;
    notices notices;
    metronome clock;
    task start, stepping, ending;
    ARRAY(step_request) steps;              // oldest first
    bool unpublished;                       // It is paused, and may have changed.
    uint64_t empty_timeout_ms, empty_since; // on the loop's clock
    uint64_t census;                        // the world's, when the seats were last looked at
    LIST_ENTRY(room) link;

    keeper *keeper;     // null without a store
    recorder *recorder; // null unless it is recorded
    record_setting record;
    uint32_t restores;
    uint64_t restored_tick;
    replayer *reel; // null unless it is a replay
    bool reel_started;
    fault reel_end; // Other threads may read it once `shown.reel_ended` is set.

    // Copies for other threads to list.
    struct {
        atomic_uint_least64_t tick, skipped_ticks, late_inputs;
        atomic_uint bodies, seats, players, clients;
        atomic_bool paused, recording, reel_ended;
    } shown;
};

// room.c

// Sends out what a change between ticks has caused. `insisted` is a client that is about to get a reply.
void room_settle(room *self, uint64_t insisted);

// The same, for what any player can cause at any rate. A paused world's snapshots then wait for the next
// patrol.
void room_settle_soon(room *self);

bool room_is_at_rest(const room *self);

// Answers the caller in time, or returns false and the fault.
bool room_begin_step(room *self, const pb_step *step, caller from, fault *why);

// An event for the coming tick.
pb_event room_event(const room *self, pb_event_kind kind);

// room_storage.c

void room_storage_open(room *self, const room_plan *plan, unsigned serial);
void room_storage_start(room *self);

// Answers `destroyer`, if it has an inbox, once the room is off the disk.
void room_storage_close(room *self, caller destroyer);

// The result lives in `memory`, and shares nothing with the room.
pb_checkpoint *room_save(const room *self, arena *memory);

// Rises whenever what room_save gives may have changed.
uint64_t room_changes(const room *self);

// room_replay.c, for a room that has a reel. Each returns false and the fault.

bool room_replay_step(room *self, fault *why);
bool room_replay_admit(room *self, const pb_join *join, fault *why);
bool room_replay_check(room *self, const pb_client_message *request, fault *why);

// membership.c

// Answers a join once its first snapshot is on its way.
void membership_answer_join(room *self, member *newcomer);

// Takes out a member with nothing more said, and leaves its player to the caller.
void membership_dismiss(room *self, member *leaver);

// Whether the client must learn nothing of bodies outside its area.
bool membership_is_blinkered(const room *self, const identity *who);

bool membership_read_interest(const room *self, const identity *who, const player *playing, uint32_t seat,
                              const pb_interest *source, interest *out, fault *why);

bool membership_give(room *self, const pb_give_body *request, fault *why);
bool membership_kick(room *self, const pb_kick *request, fault *why);
void membership_expire(room *self, uint64_t now);

// Call when bodies have been destroyed. Reseats the players that have lost a seat but own another body.
void membership_reseat(room *self);
