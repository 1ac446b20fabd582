// TCP, as the lowest transport of a connection, and the socket that accepts it.

#pragma once

#include "loop.h"
#include "transport.h"

// Takes ownership of a connected socket that does not block.
transport *tcp_accept(int fd);

typedef struct tcp_listener {
    int fd;
    endpoint bound;
    uv_poll_t poll;
    uv_timer_t pause;
    void (*on_accept)(struct tcp_listener *self, transport *peer); // takes ownership
} tcp_listener;

// Set `on_accept` first. Returns 0 or an errno value; stop it only after success.
int tcp_listen(tcp_listener *self, loop *home, const endpoint *where);
void tcp_stop_listening(tcp_listener *self);
