// Answers for the server to Agones, through the REST API of the sidecar in its pod. For the main thread.

#pragma once

#include "server.h"

typedef struct agones agones;

// Reads AGONES_SDK_HTTP_PORT, which Agones sets. Without it the port is 0.
bool agones_find_port(uint16_t *port, fault *why);

// Call once the server is listening and has its first worlds. It stops the server's loop when its work is
// done.
agones *agones_open(server *host, uint16_t port);

// Call before closing the server. `self` may be null.
void agones_close(agones *self);
