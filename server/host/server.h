// The whole server: a listener, a lobby, the workers and the directory of worlds.

#pragma once

#include "directory.h"
#include "tcp.h"

// Embed one in whatever has to answer for the server elsewhere.
typedef struct server_watcher {
    void (*on_empty)(struct server_watcher *self);    // the last world has ended, with no drain under way
    void (*on_draining)(struct server_watcher *self); // it takes no more worlds, and has some to wait for
    void (*on_drained)(struct server_watcher *self);  // it is now for the watcher to stop the loop
} server_watcher;

typedef struct {
    server_context context;
    directory worlds;
    tcp_listener listener;
    server_watcher *watcher; // or null
    uv_signal_t signals[3];

    // To drain is to take no more worlds, and to wait for those that there are.
    enum { DRAIN_NOT_BEGUN, DRAIN_WAITING, DRAIN_OVER } drain;
    uv_timer_t drain_deadline;
    uv_async_t emptied;
} server;

// Locks the data folder, binds the address and takes ownership of `certificate`, which may be null. After a
// failure of this or the next, the process is expected to exit.
bool server_open(server *self, const server_options *options, tls_identity *certificate, fault *why);

// Waits until the worlds so far are on the disk, or have failed to be, and starts the workers. Until then no
// world ticks, is written or uses up its players' grace, however long the others take to restore.
bool server_start(server *self, fault *why);

// Serves until SIGINT, or until the drain that SIGTERM begins is over. SIGHUP reads the secrets and the
// certificate again.
void server_run(server *self);

// Says goodbye to every client, saves the worlds and frees everything. Returns false if any could not be
// saved.
bool server_close(server *self);
