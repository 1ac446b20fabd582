// The clients of one world, and their snapshots and telemetry.

#pragma once

#include "member.h"

typedef struct {
    const sim *world;
    publisher snapshots;
    member_list members;
    uint32_t member_count;
} audience;

// `serial` staggers the snapshots of worlds that tick together.
void audience_init(audience *self, const sim *world, unsigned serial);
void audience_free(audience *self);

void audience_add(audience *self, member *newcomer, bool compact, const interest *wanted);
void audience_remove(audience *self, member *leaver);

void audience_set_interest(audience *self, member *client, const interest *wanted);
void audience_set_seat(audience *self, member *client, uint32_t seat);

// Starts or ends a subscription to telemetry. Returns false, and the fault, for a bad request.
bool audience_follow(const audience *self, member *client, const pb_subscribe_telemetry *request, fault *why);

// Sends a snapshot to each member that has something to learn and can take it. One that is backed
// up is passed over, unless it is the client `insisted`, which is about to get a reply. publisher.h
// says what `on_beat` means.
void audience_send_snapshot(audience *self, bool on_beat, uint64_t insisted);

// Sends one member what it is owed, if it can take that or is `insisted`.
void audience_refresh(audience *self, member *client, bool insisted);
