// A stand-in for Agones's sidecar, after its REST documentation, on a free port of the loopback interface.
//
// It has no thread: requests wait until the test awaits one. Any that Agones would refuse fails the test.

#pragma once

#include "test_server.h"

#include <jansson.h>

typedef enum { ROUTE_WATCH, ROUTE_READY, ROUTE_HEALTH, ROUTE_RESERVE, ROUTE_SHUTDOWN, ROUTE_COUNT } route;

typedef struct {
    int listener, stream; // The second is -1 while nobody watches.
    uint16_t port;
    json_t *resource;
    unsigned allocations;
    unsigned requests[ROUTE_COUNT];   // so far
    const char *answers[ROUTE_COUNT]; // if not null, is sent in place of doing what was asked
    bool forgetful;                   // It accepts a change of state, and does not record it.
} sidecar;

// Takes a port, and names it in the environment for the servers that the test starts. The state is
// "Scheduled". Connections are refused until it listens.
void sidecar_open(sidecar *self);
void sidecar_listen(sidecar *self);
void sidecar_close(sidecar *self);

// Serves requests until it has served one more for this route.
void sidecar_await(sidecar *self, route wanted);

// Serves the requests that are waiting.
void sidecar_catch_up(sidecar *self);

// These tell whoever is watching. Annotations are given as in pattern.h, and add to those that there are.
void sidecar_set_state(sidecar *self, const char *state);
void sidecar_allocate(sidecar *self, const char *annotations, ...) FORMATTED;

// Sends one chunk of the stream.
void sidecar_send_chunk(const sidecar *self, const char *data, size_t size);

// Cuts the stream, and serves requests until the server is watching again, which takes one of its beats.
void sidecar_drop_stream(sidecar *self);
