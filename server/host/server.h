// The whole server: a listener, a lobby, the workers and the directory of worlds.

#pragma once

#include "directory.h"
#include "listener.h"

#include <stdatomic.h>

typedef struct {
    endpoint address;
    unsigned workers;
    unsigned handshake_timeout_ms, frame_timeout_ms;
} server_options;

typedef struct server {
    server_options options;
    listener listener;
    worker lobby;
    worker *workers;
    directory worlds;
    uv_signal_t signals[2];
    uint64_t clients_seen;
    atomic_size_t connections;
    size_t max_connections;
    uint64_t started;      // µs on the monotonic clock
    uint64_t clock_offset; // µs from the monotonic clock to 1970's, as it was at the start
} server;

// Binds the address and starts the workers. After a failure the process is expected to exit.
bool server_open(server *self, const server_options *options, fault *why);

// Serves until SIGTERM or SIGINT.
void server_run(server *self);

// Says goodbye to every client and frees everything.
void server_close(server *self);

// From any thread.
void server_answer_ping(const server *self, const pb_ping *ping, uint64_t tick, caller from);
