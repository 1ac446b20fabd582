// Accepts TCP connections.

#pragma once

#include "endpoint.h"
#include "loop.h"
#include "transport.h"

typedef struct listener {
    int fd;
    endpoint bound;
    uv_poll_t poll;
    uv_timer_t pause;
    void (*on_accept)(struct listener *self, transport *peer); // takes ownership
} listener;

// Set `on_accept` first. Returns 0 or an errno value; close it only after success.
int listener_open(listener *self, loop *home, const endpoint *where);
void listener_close(listener *self);
