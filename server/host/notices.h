// Takes each of a world's events to those who should have it, and to nobody else.

#pragma once

#include "member.h"

// A client that has commanded the world or subscribed to it, and may not be a member.
typedef struct {
    inbox *inbox;
    subscription subscribed;
} outsider;

typedef struct {
    sim *world;
    const char *world_name;
    const member_list *members;
    ARRAY(outsider) outsiders;
} notices;

void notices_free(notices *self);

// Makes sure that the sender of a command will get the events that it causes.
void notices_expect(notices *self, inbox *sender);

// `joined` is the sender's place in the world, if it has one. A null request ends the subscription.
bool notices_subscribe(notices *self, member *joined, caller from, const pb_subscribe *request, fault *why);

// A newcomer keeps any subscription that it had. Call the second once a member has left.
void notices_admit(notices *self, member *newcomer, bool all_events);
void notices_review(notices *self);

// `addressee`, which may be null, gets the event whether or not it has subscribed.
void notices_send(notices *self, pb_event *event, const member *addressee);

// Sends the event to one member, or with NULL to every member, and to no subscriber.
void notices_tell(notices *self, pb_event *event, const member *addressee);
