// Checks each request of a session and takes it to whatever answers it.

#pragma once

#include "session.h"

typedef struct {
    bool offer_again; // The request has not been dealt with yet.
    // The worker to do so on, by way of its queue even if it is the session's own. If null, wait for the
    // answers that are owed.
    worker *move_to;
} request_outcome;

// `sanitized` says that the message needs no message_sanitize.
request_outcome requests_handle(session *client, pb_client_message *message, bool sanitized);
