// What all of a server's threads share: its options, its workers, its data folder and its counts.

#pragma once

#include "error_counts.h"
#include "server_options.h"
#include "shared_buffer.h"
#include "store.h"
#include "tls.h"
#include "worker.h"

typedef struct {
    server_options options;
    worker lobby;
    worker *workers;
    store *store;        // null without a data folder
    tls_identity *tls;   // or null; only the lobby uses it
    shared_buffer *page; // likewise
    error_counts errors;
    uint64_t clients_seen;
    atomic_size_t connections;
    size_t max_connections;
    uint64_t started;      // µs on the monotonic clock
    uint64_t clock_offset; // µs from the monotonic clock to 1970's, as it was at the start
} server_context;

// These are for any thread. What they give lives in `memory`.

// The server is healthy while this is zero.
unsigned server_context_stalled_workers(const server_context *self);

pb_pong *server_context_answer_ping(const server_context *self, const pb_ping *ping, arena *memory);
pb_load *server_context_describe_load(const server_context *self, arena *memory);
