// The requests whose effect lasts as long as a connection, and so must be made again on the next. Only
// those that the server has accepted are kept. Zero is an empty set.

#pragma once

#include "mirror.h"

typedef struct {
    uint32_t body; // 0 for the seat
    uint32_t mask;
} held_buttons;

typedef struct {
    pb_client_message *join;                  // NULL outside a world
    pb_client_message *interest;              // NULL unless it has changed since joining
    ARRAY(pb_client_message *) subscriptions; // to events and to telemetry; each names its world
    ARRAY(held_buttons) buttons; // in the joined world. The server releases them when a connection drops.
} sticky_requests;

bool sticky_requests_affected_by(const pb_client_message *request);

// Takes a copy, on the heap, of such a request, whose reply the mirror has just absorbed.
void sticky_requests_accept(sticky_requests *self, pb_client_message *copy, const mirror *world);

// Takes note of an input that has buttons, whether or not it can be sent now.
void sticky_requests_hold(sticky_requests *self, const pb_input *input, const mirror *world);

void sticky_requests_cancel(sticky_requests *self, const pb_client_message *subscription);

// Cancels everything to do with a world. The name must not be a kept request's own.
void sticky_requests_forget_world(sticky_requests *self, const char *world);

// Drops the joined world's area if it follows a body, and returns whether it did.
bool sticky_requests_stop_following(sticky_requests *self);

void sticky_requests_free(sticky_requests *self);
