// A live world: a simulation with a clock, members and players. It belongs to one worker at a time.
//
// This module runs it from tick to tick. Above it, membership.h lets clients in and out, room_requests.h
// answers them, and room_lifecycle.h makes, stores and destroys it.

#pragma once

#include "broadcaster.h"
#include "event_router.h"
#include "fixed_seats.h"
#include "places.h"
#include "playback.h"
#include "recorder.h"
#include "request_queue.h"
#include "rules.h"
#include "server_context.h"

typedef struct room room;

typedef enum { RECORD_AS_SERVER, RECORD_ALWAYS, RECORD_NEVER } record_setting;

typedef struct {
    requester from;
    uint64_t until; // the tick that it is waiting for
    bool concurrent;
} step_request;

struct room {
    sim *world;
    worker *home; // Other threads read it under the directory's lock.
    server_context *context;
    struct directory *directory;
    // The directory's. Unless the room is on its way out already, unlists it, posts `ending` and returns
    // true.
    bool (*retire)(room *self);
    // From room_requests.h, which is above this.
    bool (*serve_rules)(void *self, pb_client_message *message, pb_reply *reply, arena *memory, fault *why);
    char *name;
    sim_settings settings;
    broadcaster broadcaster;
    place_list places;
    fixed_seat_list fixed_seats;
    event_router events;
    lockstep lockstep;
    tick_timer timer;
    share_group shares;
    share stepping;
    request_queue_list posted;
    task start, ending;
    bool at_home;                           // started, and not between workers; for its own worker to read
    ARRAY(step_request) steps;              // oldest first
    bool unpublished;                       // It is paused, and may have changed.
    uint64_t empty_timeout_ms, empty_since; // on the loop's clock
    LIST_ENTRY(room) link;

    struct checkpointer *checkpointer; // null without a store
    recorder *recorder;                // null unless it is recorded
    record_setting record;
    bool warns; // its creator
    uint32_t restores;
    uint64_t restored_tick;
    playback playback;
    buffer fault; // an encoded WorldFaulted, for as long as the world stands where that left it
    uint64_t fault_tick;
    uint64_t services; // of its members' sockets, since it was last measured
    struct {
        double cost, ticks; // ns, and a count. What is older weighs less in both.
    } recent;

    // These are under the directory's lock.
    worker *destination; // null unless it is about to move
    task_queue held;     // what has been posted to it meanwhile
    uint64_t moved_at;   // ms on the monotonic clock, or 0

    // Copies for other threads to list.
    struct {
        atomic_uint_least64_t tick, skipped_ticks, late_inputs;
        atomic_uint bodies, seats, players, clients;
        atomic_uint load; // the millionths of a worker's time that it needs, to keep its tick rate
        atomic_bool paused, recording;
    } status;
};

// Sets up the parts of a room that has its world and its name. `serial` staggers rooms' snapshots.
void room_init(room *self, unsigned serial);

// From any thread, for as long as the directory keeps the room from being destroyed. The result lives in
// `memory`.
pb_world_info *room_describe(const room *self, arena *memory);

void room_refuse_as_destroyed(requester waiting);

// The rest are for the room's own worker.

void room_update_status(room *self);

// Forgets the ticks, turns and services that it has had.
void room_clear_usage(room *self);

void room_send_events(room *self);

// Call before a player causes events for backends. While one of them is behind, each player may add only a
// little, so that those who send most are refused and the backend is not dropped.
bool room_charge_events(room *self, const member *sender, pb_topic topic, size_t bytes, fault *why);

// Brings everything outside the simulation into line with it, but sends no snapshot. Returns whether it has
// just paused or resumed.
bool room_sync(room *self);

// Sends out what a change between ticks has caused. `forced` is a client that is about to get a reply.
void room_settle(room *self, uint64_t forced);

// The same, for what any player can cause at any rate. A paused world's snapshots then wait for the next
// housekeeping.
void room_settle_soon(room *self);

// Whether it is paused and has no step to make. The second also holds while a step waits for a backend.
bool room_is_at_rest(const room *self);
bool room_stands_still(const room *self);

// Answers the requester in time, or returns false and the fault.
bool room_begin_step(room *self, const pb_step *step, requester from, fault *why);

bool room_end_turn(room *self, const pb_end_turn *request, const inbox *sender, fault *why);

// Call when a client ends its subscription. Any step that needs it fails.
void room_stop_waiting_for(room *self, const inbox *client);

// Call in each round of housekeeping. It ends the steps if their backend has gone or taken too long.
void room_watch_turn(room *self);

// An event for the coming tick, which lasts until the end of the block.
#define ROOM_EVENT(self, kind, ...)                                                                          \
    PB_NEW(event, .tick = sim_tick((self)->world) + 1, .kind_case = PB_EVENT_KIND_##kind, __VA_ARGS__)

// What the room is to its rules, until the end of the block.
#define ROOM_AS_HOST(self)                                                                                   \
    (&(rules_host){(self)->serve_rules, (void *)(self), (self)->name, uv_now(&(self)->home->loop.uv)})

// Sends a snapshot to each member that can take one, or is the client `forced`.
void room_publish(room *self, bool periodic, uint64_t forced);

// Call when a member's connection may have drained. A paused world has no next snapshot to wait for.
void room_refresh(member *client);

// The result lives in `memory`, and shares nothing with the room.
pb_checkpoint *room_save(const room *self, arena *memory);
