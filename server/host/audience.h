// The clients of one world, and what each is sent: snapshots and events.

#pragma once

#include "alloc.h"
#include "caller.h"
#include "publisher.h"

// A client's place in a world. Its session holds it.
typedef struct member {
    struct room *room; // null unless it has joined one
    conn *conn;
    uint64_t client;
    uint32_t seat; // a body's id, or 0
    struct {
        const sim *world;
        const sim_entity *seat;
    } hints; // only to be prefetched
    bool all_events;
    reader reader;
    bool owed;                // was passed over, or has asked for something that no snapshot has had yet
    size_t excused;           // bytes that were unsent once its last snapshot was queued
    ARRAY(uint32_t) followed; // the vehicles whose telemetry it gets
    caller joining;           // has an inbox until the join is answered
    TAILQ_ENTRY(member) link;
} member;

typedef struct {
    sim *world;
    const char *world_name;
    publisher snapshots;
    TAILQ_HEAD(, member) members;
    uint32_t member_count;
    id_list taken;             // seats, by rising id
    ARRAY(inbox *) commanders; // whoever may be owed an event, member or not
} audience;

// `serial` staggers the snapshots of worlds that tick together.
void audience_init(audience *self, sim *world, const char *world_name, unsigned serial);
void audience_free(audience *self);

// Seats the newcomer as it asks, or returns false and the fault.
bool audience_add(audience *self, member *newcomer, const pb_join *join, fault *why);
void audience_remove(audience *self, member *leaver);

bool audience_set_interest(audience *self, member *client, const pb_interest *request, fault *why);

// Members whose seat still exists.
uint32_t audience_player_count(const audience *self);

// Starts or ends a subscription. Returns false, and the fault, for a bad request.
bool audience_subscribe(const audience *self, member *client, const pb_subscribe_telemetry *request,
                        fault *why);

void audience_note_commander(audience *self, inbox *sender);

void audience_send_event(audience *self, pb_event *event);

// Sends a snapshot to each member that has something to learn and can take it. One that is backed
// up is passed over, unless it is the client `insisted`, which is about to get a reply. publisher.h
// says what `on_beat` means.
void audience_send_snapshot(audience *self, bool on_beat, uint64_t insisted);

// Sends one member what it is owed, if it can take that or is `insisted`.
void audience_refresh(audience *self, member *client, bool insisted);
