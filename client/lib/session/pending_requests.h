// The requests that await their answers, in the order sent. Zero is an empty one.

#pragma once

#include "alloc.h"
#include "detent.h"
#include "schema.h"

typedef struct {
    detent_request request;
    bool is_own;               // the library made it, not the caller
    bool answered;             // it only awaits removal
    pb_client_message *sticky; // its own, from sticky_requests_copy, or NULL
} pending_request;

typedef struct {
    ARRAY(pending_request) entries;
    size_t answered;
} pending_requests;

// Removes an entry and hands it over, with its `sticky`. Returns false if there is none.
bool pending_requests_take(pending_requests *self, detent_request request, pending_request *entry);

// Leaves it empty and usable.
void pending_requests_clear(pending_requests *self);
