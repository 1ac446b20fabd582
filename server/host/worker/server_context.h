// What all of a server's threads share: its options, its workers, its data folder and its counts.

#pragma once

#include "admission.h"
#include "keyring.h"
#include "sim.h"
#include "store.h"
#include "tls.h"
#include "worker.h"

typedef ARRAY(const char *) name_list;

// detentd/settings.c gives the flags and the defaults.
typedef struct {
    endpoint address;
    name_list origins, hosts; // that HTTP may come from, and be for, beyond the server's own
    unsigned workers;
    keyring *keys;                           // null for no secret
    const char *audience;                    // that a token must be for; null for any
    const char *certificate_path, *key_path; // null for no TLS
    const char *data_dir;                    // null to keep worlds in memory only
    uint32_t checkpoint_interval_ms;
    bool record;               // every world that has no setting of its own
    uint64_t record_quota;     // bytes
    uint32_t drain_timeout_ms; // how long SIGTERM waits for matches to end
    uint32_t handshake_timeout_ms, frame_timeout_ms, idle_timeout_ms, grace_ms;
    uint32_t max_connections, max_worlds, max_step;
    uint32_t max_per_address, max_per_subject; // connections, or 0 for no limit
    bool max_per_address_given;
    uint32_t max_seat_changes;                        // a minute
    uint32_t max_frame, max_player_frame, max_queued; // bytes
    uint32_t max_rate, max_player_rate;               // messages a second
    uint32_t max_load;                                // % of a worker's time
    sim_limits world_limits;
} server_options;

enum { ERROR_COUNTS_CODES = 64 }; // room for every pb_error_code

// What has gone wrong or ended since the server started. Any thread adds to them, with no lock.
typedef struct {
    atomic_uint_least64_t refusals[ERROR_COUNTS_CODES], goodbyes[ERROR_COUNTS_CODES];
    atomic_uint_least64_t departures; // of clients that closed the connection, or lost it
    atomic_uint_least64_t world_faults;
} error_counts;

static inline size_t error_counts_index(pb_error_code code) {
    return (size_t)code < ERROR_COUNTS_CODES ? (size_t)code : PB_ERROR_CODE_UNSPECIFIED;
}

typedef struct {
    server_options options;
    worker lobby;
    worker *workers;
    store *store;                    // null without a data folder
    tls_identity *tls;               // or null; only the lobby uses it
    shared_buffer *page, *predictor; // likewise
    error_counts errors;
    atomic_uint_least64_t clients_seen, world_moves;
    atomic_size_t connections; // of every kind, and so the sockets
    size_t max_sockets;
    admission admission;
    uint64_t started;      // µs on the monotonic clock
    uint64_t clock_offset; // µs from the monotonic clock to 1970's, as it was at the start
} server_context;

// These are for any thread. What they give lives in `memory`.

// The server is healthy while this is zero.
unsigned server_context_stalled_workers(const server_context *self);

pb_pong *server_context_answer_ping(const server_context *self, const pb_ping *ping, arena *memory);
pb_load *server_context_describe_load(const server_context *self, arena *memory);
