// The client's dealings with one server: the hello, the welcome, the numbering of requests, and the signs of
// life that each end gives the other. They outlast any one connection.

#pragma once

#include "connection.h"
#include "server_clock.h"

// Times are in seconds, on the monotonic clock. A timeout is infinite for none.
typedef struct {
    detent_session view;
    endpoint server;
    char *token;
    connection link;
    pb_welcome *welcome; // the latest, or NULL
    bool syncs_clock;
    server_clock clock;
    struct heartbeat {
        double opened_at, connect_timeout;
        bool welcomed;
        double idle_timeout; // infinite until the server gives one
        double heard_at;     // when a frame was last handled
        double probed_at;    // when the server was last asked for a sign of life
        detent_request step; // one that is unanswered, or 0. It holds up every ping, for as long as it takes.
    } heartbeat;             // of this connection

    detent_request last_request, last_leave;
    uint64_t numbers_used; // by requests, without wrapping round
    bool may_be_joined;    // a join has been sent, and no leave since
} session;

// Replaces the connection and says hello. Returns 0 if the new one is closed from the start.
detent_request session_connect(session *self, double timeout);
void session_free(session *self);

// Gives a message its `seq` and sends it. Returns 0 and the fault if it cannot.
detent_request session_send(session *self, pb_client_message *message, fault *why);

void session_welcome(session *self, const pb_welcome *welcome);

// Has a compact join ask for the short form of prefabs, and for no version that the mirror cannot read.
// Leaves out each field unless the server is known to have it, as an older one would refuse it.
void session_choose_encoding(const session *self, pb_join *join);

// The session's own heartbeats and pings have the `seq` 0, which no request of the caller's has.
void session_send_heartbeat(session *self, uint64_t at_tick); // 0, unless it is for a predictor

// These send what is due: a heartbeat, or that and pings, for the clock or to a server that has gone quiet.
void session_keep_alive(session *self, double now);
void session_send_due(session *self, double now);

// Closes the connection if the server has been silent for too long. Read the socket first.
void session_check_silence(session *self, double now);

// When there is next something to send or to judge.
double session_next_due(const session *self);
