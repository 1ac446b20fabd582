// The requests that have been posted to a room, waiting for their senders' turns. Each sender's stay in
// order.

#pragma once

#include "requester.h"

typedef struct queued_request {
    // Frees the request, having answered it. It may destroy the room.
    void (*run)(struct queued_request *self);
    void (*refuse)(struct queued_request *self); // likewise, as the room has gone
    requester from;
    STAILQ_ENTRY(queued_request) link;
} queued_request;

// One for each connection that has a request waiting. Zero is an empty list.
typedef LIST_HEAD(, request_queue) request_queue_list;

void request_queue_add(request_queue_list *queues, share_group *shares, queued_request *request);

// Runs one request out of turn, for a worker that has stopped. Returns false if there is none.
bool request_queue_run_any(request_queue_list *queues);

void request_queue_refuse_all(request_queue_list *queues);
