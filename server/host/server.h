// The whole server: a listener, a lobby, the workers and the directory of worlds.

#pragma once

#include "drain.h"
#include "incidents.h"
#include "listener.h"
#include "store.h"

#include <stdatomic.h>

typedef ARRAY(const char *) name_list;

typedef struct {
    endpoint address;
    name_list origins, hosts; // that HTTP may come from, and be for, beyond the server's own
    unsigned workers;
    buffer secret;                           // empty for none
    const char *certificate_path, *key_path; // null for no TLS
    const char *data_dir;                    // null to keep worlds in memory only
    uint32_t checkpoint_interval_ms;
    bool record;               // every world that has no setting of its own
    uint64_t record_quota;     // bytes
    uint32_t drain_timeout_ms; // how long SIGTERM waits for matches to end
    uint32_t handshake_timeout_ms, frame_timeout_ms, idle_timeout_ms, grace_ms;
    uint32_t max_connections, max_worlds, max_step;
    uint32_t max_frame, max_player_frame, max_queued; // bytes
    uint32_t max_rate, max_player_rate;               // messages a second
    uint32_t max_load;                                // % of a worker's time
    sim_limits world_limits;
} server_options;

typedef struct server {
    server_options options;
    listener listener;
    worker lobby;
    worker *workers;
    directory worlds;
    drain drain;
    store *store;        // null without a data folder
    tls_identity *tls;   // or null; only the lobby uses it
    shared_buffer *page; // likewise
    uv_signal_t signals[3];
    incidents incidents;
    uint64_t clients_seen;
    atomic_size_t connections;
    size_t max_connections;
    uint64_t started;      // µs on the monotonic clock
    uint64_t clock_offset; // µs from the monotonic clock to 1970's, as it was at the start
} server;

// Locks the data folder, binds the address and takes ownership of `certificate`, which may be null. After a
// failure of this or the next, the process is expected to exit.
bool server_open(server *self, const server_options *options, tls_identity *certificate, fault *why);

// Waits until the worlds so far are on the disk, or have failed to be, and starts the workers. Until then no
// world ticks, is written or uses up its players' grace, however long the others take to restore.
bool server_start(server *self, fault *why);

// Serves until SIGINT, or until the drain that SIGTERM begins is over. SIGHUP reads the certificate again.
void server_run(server *self);

// Says goodbye to every client, saves the worlds and frees everything. Returns false if any could not be
// saved.
bool server_close(server *self);

// From any thread. The server is healthy while this is zero.
unsigned server_stalled_workers(const server *self);

// From any thread. Fills in the reply, with what lives in `memory`.
void server_answer_ping(const server *self, const pb_ping *ping, pb_reply *reply, arena *memory);
