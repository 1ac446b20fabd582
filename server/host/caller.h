// The sender of a request, and the way back to it. Answer each caller exactly once.

#pragma once

#include "fault.h"
#include "inbox.h"
#include "incidents.h"

enum {
    // A connection is not read while this much of its requests awaits an answer. A request weighs
    // one, plus one for each kilobyte of it or of its likely answer. One that later requests must wait for
    // weighs all of it.
    CALLER_MAX_WEIGHT = 1024,
};

typedef struct {
    inbox *inbox;
    incidents *incidents; // the server's
    uint32_t seq;
    pb_role role;
    conn *direct;    // set if the answer comes at once, on the connection's own thread
    unsigned weight; // otherwise
} caller;

// Returns a caller that can be answered later and from any thread.
caller caller_put_on_hold(caller now, unsigned weight);

void caller_reply(caller to, pb_reply *reply);
void caller_refuse(caller to, fault *why);
