// Shows the server that the client is alive, and finds out if the server is not.

#pragma once

#include "connection.h"

// Times are in seconds, on the monotonic clock.
typedef struct {
    double opened_at, connect_timeout;
    bool welcomed;
    double idle_timeout; // infinite until the server gives one
    double heard_at;     // when a frame was last handled
    double probed_at;    // when the server was last asked for a sign of life
    detent_request step; // one that is unanswered, or 0. It holds up every ping, for as long as it takes.
} heartbeat;

void heartbeat_start(heartbeat *self, double connect_timeout, double now);
void heartbeat_welcome(heartbeat *self, double idle_timeout);

// When there is next something to send or to judge.
double heartbeat_next_due(const heartbeat *self, const connection *link);

// These send what is due: a heartbeat, or that and a ping to a server that has gone quiet.
void heartbeat_keep_alive(const heartbeat *self, connection *link, double now);
void heartbeat_send_due(heartbeat *self, connection *link, double now);

// Closes the connection if the server has been silent for too long. Read the socket first.
void heartbeat_check(const heartbeat *self, connection *link, double now);

// These two have the `seq` 0, which no request of the caller's has.
void heartbeat_send(connection *link);
void heartbeat_send_ping(connection *link, double now);
