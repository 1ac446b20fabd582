// Standing orders: the requests whose effect lasts as long as a connection, and so must be made again on
// the next. Only those that the server has accepted are kept. Zero is an empty set.

#pragma once

#include "alloc.h"
#include "detent.h"
#include "schema.h"

typedef struct {
    pb_client_message *join;                  // NULL outside a world
    pb_client_message *interest;              // NULL unless it has changed since joining
    ARRAY(pb_client_message *) subscriptions; // to events and to telemetry; each names its world
} standing;

// Returns a copy of a request that could change the standing orders, and NULL for any other.
pb_client_message *standing_copy(const pb_client_message *request);
void standing_discard(pb_client_message *copy); // which may be NULL

// Takes the copy of a request whose reply the client's mirror has just absorbed.
void standing_accept(standing *self, pb_client_message *copy, const detent_client *client);

void standing_cancel(standing *self, const pb_client_message *subscription);

// Cancels everything to do with a world. The name must not be an order's own.
void standing_forget_world(standing *self, const char *world);

// Drops the joined world's area if it follows a body, and returns whether it did.
bool standing_stop_following(standing *self);

void standing_free(standing *self);
