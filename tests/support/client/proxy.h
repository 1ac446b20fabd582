// A bad network: a thread that passes bytes between its own loopback port and a server's.

#pragma once

#include "mock_server.h"

#include <pthread.h>

typedef enum {
    PROXY_CUT,    // Closes every connection.
    PROXY_FREEZE, // Leaves them open, and passes nothing more on them.
    PROXY_DEAFEN, // Passes on what their clients send, and no more of what the server does.
    PROXY_REFUSE, // Closes new connections at once.
    PROXY_ADMIT,  // Stops doing that.
    PROXY_STOP,
} proxy_order;

typedef struct {
    mock_server front;
    uint16_t server_port;
    int control[2]; // the test's end, and the thread's
    pthread_t thread;
    _Atomic unsigned connections; // that clients have made
} proxy;

void proxy_start(proxy *self, uint16_t server_port);
void proxy_stop(proxy *self);

// Returns once the order has been carried out.
void proxy_do(const proxy *self, proxy_order order);
