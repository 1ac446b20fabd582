// A client's place in a world. Its session holds it.

#pragma once

#include "auth.h"
#include "button_meter.h"
#include "prediction_feed.h"
#include "requester.h"

// What a client is told of, beyond the events that are addressed to it.
typedef struct {
    unsigned topics; // a bit for each pb_topic
    double min_impulse;
} subscription;

typedef struct member {
    struct room *room; // null unless it has joined one
    conn *conn;
    uint64_t client;
    const identity *who;
    const ticket *ticket;
    const sim_player *player; // null unless it is one
    reader reader;
    prediction_feed prediction;
    bool needs_snapshot;     // was passed over, or has asked for something that no snapshot has had yet
    bool behind;             // was passed over
    size_t snapshot_backlog; // bytes that were unsent once its last snapshot was queued
    id_list followed;        // the vehicles whose telemetry it gets
    subscription subscribed;
    button_meter buttons;
    share turn;        // for its requests, whether or not it has joined
    requester joining; // has an inbox until the join is answered
    TAILQ_ENTRY(member) link;

    // The session's. It says goodbye, and takes the member out of its room.
    void (*expel)(struct member *self, fault *why);
} member;

typedef TAILQ_HEAD(member_list, member) member_list;

// Whether a body is in the member's area and sight. One that has stopped reading is taken to see nothing in
// an area, or it could keep bodies in sight by doing so.
static inline bool member_sees(const member *self, uint32_t id) {
    return reader_sees(&self->reader, id) && !(self->behind && interest_has_area(&self->reader.interest));
}

// For a prediction_feed.
static inline double member_clock(void) {
    return (double)uv_hrtime() / 1e9;
}

static inline void member_set_seat(member *self, uint32_t seat) {
    reader_set_seat(&self->reader, seat);
    self->needs_snapshot = true;
}
