// Takes each of a world's events to those who should have it, and to nobody else.

#pragma once

#include "lockstep.h"

// A client that has commanded the world or subscribed to it, and may not be a member.
typedef struct {
    inbox *inbox;
    subscription subscribed;
    buffer queued; // until event_router_flush
} non_member;

typedef struct {
    sim *world;
    const char *world_name;
    const member_list *members;
    unsigned member_topics; // A bit for each that any member has, so that most events need no look at them.
    lockstep *lockstep;
    ARRAY(non_member) non_members;
} event_router;

void event_router_free(event_router *self);

// Makes sure that the sender of a command will get the events that it causes.
non_member *event_router_expect(event_router *self, inbox *sender);

// `joined` is the sender's place in the world, if it has one. A null request ends the subscription.
bool event_router_subscribe(event_router *self, member *joined, requester from, const pb_subscribe *request,
                            fault *why);

// A newcomer keeps any subscription that it had. Call the second once a member has left.
void event_router_admit(event_router *self, member *newcomer, bool all_events);
void event_router_review(event_router *self);

// `addressee`, which may be null, gets the event whether or not it has subscribed.
void event_router_send(event_router *self, pb_event *event, const member *addressee);

// The same in two halves, for a tick's events. They then reach a client on another thread as one burst.
void event_router_queue(event_router *self, pb_event *event, const member *addressee);
void event_router_flush(event_router *self);

// The most bytes that any subscriber to the topic has yet to be sent, apart from snapshots.
size_t event_router_backlog(const event_router *self, pb_topic topic);

// Sends the event to one member, or with NULL to every member, and to no subscriber.
void event_router_tell(event_router *self, pb_event *event, const member *addressee);

// What the client may know of a fault.
pb_world_faulted event_router_censor_fault(const member *client, pb_world_faulted faulted);
