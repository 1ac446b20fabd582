// A bad network on demand: passes TCP connections on to a server, whatever they carry. It has a thread of its
// own, which takes no signals, so its timing does not depend on the caller's. Any thread may call these.

#pragma once

#include "channel.h"
#include "fault.h"

typedef struct relay relay;

typedef struct {
    const char *server;            // HOST:PORT
    const char *listen;            // HOST:PORT, or NULL for a free port on loopback
    network_conditions conditions; // of each connection
} relay_options;

typedef enum { RELAY_TO_SERVER = 1, RELAY_TO_CLIENTS = 2, RELAY_BOTH_WAYS = 3 } relay_directions;

// Returns once it is listening, or NULL. The server need not be up until a client connects.
relay *relay_start(const relay_options *options, fault *why);

// Returns once every connection has ended and its last bytes have arrived, or after about that long.
void relay_drain(relay *self, double seconds);

// Closes every connection, and frees the relay.
void relay_stop(relay *self);

// Where clients connect, as HOST:PORT.
const char *relay_address(const relay *self);
bool relay_is_on_loopback(const relay *self);

// How many connections clients have made, including those that were refused or have ended.
unsigned relay_connection_count(relay *self);

// From now, nothing arrives on the connections that are open for that long, which may be INFINITY.
void relay_stall(relay *self, relay_directions directions, double seconds);

// Closes the connections that are open, and loses what was on its way.
void relay_cut(relay *self);

// While it is refusing, it closes each new connection at once.
void relay_set_refusing(relay *self, bool refusing);
