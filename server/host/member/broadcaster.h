// Keeps the list of a world's members, and sends each its snapshots, predictions and telemetry.

#pragma once

#include "member.h"

typedef struct {
    const sim *world;
    publisher snapshots;
    prediction_scratch predictions;
    member_list members;
    uint32_t member_count;
} broadcaster;

// `serial` staggers the snapshots of worlds that tick together.
void broadcaster_init(broadcaster *self, sim *world, unsigned serial);
void broadcaster_free(broadcaster *self); // It must have no members left.

void broadcaster_add(broadcaster *self, member *newcomer, encoding how, const interest *wanted);
void broadcaster_remove(broadcaster *self, member *leaver);

void broadcaster_set_interest(broadcaster *self, member *client, const interest *wanted);

// Starts or ends a subscription to telemetry. Returns false, and the fault, for a bad request.
bool broadcaster_follow(const broadcaster *self, member *client, const pb_subscribe_telemetry *request,
                        fault *why);

// Sends a snapshot to each member that has something to learn and can take it. One that is backed
// up is passed over, unless it is the client `forced`, which is about to get a reply. publisher.h
// says what `periodic` means.
void broadcaster_send_snapshot(broadcaster *self, bool periodic, uint64_t forced);

// Sends one member what it is owed, if it can take that or is `forced`.
void broadcaster_refresh(broadcaster *self, member *client, bool forced);

// Call once the world has been reset.
void broadcaster_start_over(broadcaster *self);
