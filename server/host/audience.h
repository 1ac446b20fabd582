// The clients of one world, and what each is sent: snapshots and events.

#pragma once

#include "alloc.h"
#include "caller.h"
#include "snapshot.h"

// A client's place in a world. Its session holds it.
typedef struct member {
    struct room *room; // null unless it has joined one
    conn *conn;
    uint64_t client;
    uint32_t seat; // a body's id, or 0
    bool all_events;
    bool stale;               // has missed a snapshot, and needs a full one
    uint32_t last_input;      // as last sent
    size_t excused;           // bytes that were unsent once its last snapshot was queued
    ARRAY(uint32_t) followed; // the vehicles whose telemetry it gets
    caller joining;           // has an inbox until the join is answered
    TAILQ_ENTRY(member) link;
} member;

typedef struct {
    sim *world;
    const char *world_name;
    snapshot_encoder *snapshots;
    TAILQ_HEAD(, member) members;
    uint32_t member_count;
    ARRAY(inbox *) commanders; // whoever may be owed an event, member or not
} audience;

void audience_init(audience *self, sim *world, const char *world_name);
void audience_free(audience *self);

void audience_add(audience *self, member *newcomer);
void audience_remove(audience *self, member *leaver);

// Picks the seat that a join asks for, or 0 if it asks for none.
bool audience_choose_seat(const audience *self, const pb_join *join, uint32_t *seat, fault *why);

// Members whose seat still exists.
uint32_t audience_player_count(const audience *self);

// Starts or ends a subscription. Returns false, and the fault, for a bad request.
bool audience_subscribe(const audience *self, member *reader, const pb_subscribe_telemetry *request,
                        fault *why);

void audience_note_commander(audience *self, inbox *sender);

void audience_send_event(audience *self, pb_event *event);

// Sends a snapshot to each member that has something to learn and can take it. One that is backed
// up is passed over, unless it is the client `insisted`, which is about to get a reply.
void audience_send_snapshot(audience *self, uint64_t insisted);

// Whether the member would be passed over.
bool member_is_backed_up(const member *self);
