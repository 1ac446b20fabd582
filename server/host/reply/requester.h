// The sender of a request, and the way back to it. Answer each requester exactly once.

#pragma once

#include "inbox.h"
#include "message.h"
#include "server_context.h"

enum {
    // A connection is not read while this much of its requests awaits an answer. A request weighs
    // one, plus one for each kilobyte of it or of its likely answer. One that later requests must wait for
    // weighs all of it. A concurrent step weighs nothing, as it may be waiting for one of them.
    REQUESTER_MAX_WEIGHT = 1024,
};

typedef struct {
    inbox *inbox;
    error_counts *errors; // the server's
    uint32_t seq;
    pb_role role;
    conn *direct;    // set if the answer comes at once, on the connection's own thread
    unsigned weight; // otherwise
} requester;

// Returns a requester that can be answered later and from any thread.
requester requester_put_on_hold(requester now, unsigned weight);

// Messages that last until the end of the block, as in REPLY(PONG, .pong = pong).
#define SERVER_MESSAGE(kind, ...)                                                                            \
    PB_NEW(server_message, .kind_case = PB_SERVER_MESSAGE_KIND_##kind, __VA_ARGS__)
#define REPLY(result, ...) PB_NEW(reply, .result_case = PB_REPLY_RESULT_##result, __VA_ARGS__)

void requester_reply(requester to, pb_reply *reply);
void requester_refuse(requester to, fault *why);
