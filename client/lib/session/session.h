// The client's dealings with one server: the hello, the welcome and the numbering of requests. They outlast
// any one connection.

#pragma once

#include "heartbeat.h"

typedef struct {
    detent_session view;
    endpoint server;
    char *token;
    double connect_timeout; // s; infinite for none
    connection link;
    heartbeat heartbeat;
    pb_welcome *welcome; // the latest, or NULL

    detent_request last_request, last_leave;
    uint64_t numbers_used; // by requests, without wrapping round
    bool may_be_joined;    // a join has been sent, and no leave since
} session;

// Leaves it closed, with no server or token.
void session_init(session *self, double connect_timeout);
void session_free(session *self);

// Replaces the connection and says hello. Returns 0 if the new one is closed from the start.
detent_request session_connect(session *self, double timeout);

// Gives a message its `seq` and sends it. Returns 0 and the fault if it cannot.
detent_request session_send(session *self, pb_client_message *message, fault *why);

void session_welcome(session *self, const pb_welcome *welcome);
