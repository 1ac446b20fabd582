// The whole server: a listener, a lobby, the workers and the directory of worlds.

#pragma once

#include "drain.h"
#include "housekeeping.h"
#include "listener.h"

typedef struct {
    server_context context;
    directory worlds;
    listener listener;
    housekeeping *housekeeping; // for each worker, and then the lobby
    drain drain;
    uv_signal_t signals[3];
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
