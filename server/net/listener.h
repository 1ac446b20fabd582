// Accepts TCP connections.

#pragma once

#include "fault.h"
#include "loop.h"

#include <netinet/in.h>

typedef union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
} endpoint;

// Takes "HOST:PORT", with an IPv6 address in brackets.
bool endpoint_resolve(const char *text, endpoint *where, fault *why);
bool endpoint_is_loopback(const endpoint *where);

typedef struct {
    char text[INET6_ADDRSTRLEN + sizeof "[]:65535"];
} endpoint_text;

endpoint_text endpoint_describe(const endpoint *where);

typedef struct listener {
    int fd;
    endpoint bound;
    uv_poll_t poll;
    uv_timer_t pause;
    void (*on_accept)(struct listener *self, int fd); // owns the non-blocking socket
} listener;

// Set `on_accept` first. Returns 0 or an errno value; close it only after success.
int listener_open(listener *self, loop *home, const endpoint *where);
void listener_close(listener *self);
