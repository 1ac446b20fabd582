// A durable_server that runs in this process, so that a test can move a world when it likes, and can stop a
// thread at any stage of the move. It has two workers, records its worlds and takes a checkpoint every 50 ms.
//
// It hides the server's headers, some of whose names the client library has too.

#pragma once

#include "durable_server.h"

typedef struct {
    durable_server durable;
    struct hosted_parts *parts;
} hosted_server;

// The paths are null for no TLS. This connects no backend and makes no world.
void hosted_server_start(hosted_server *self, const char *certificate_path, const char *key_path);

// Shuts it down, if it is running, and fails unless the worlds are saved.
void hosted_server_close(hosted_server *self);

unsigned hosted_server_worker_of(hosted_server *self, const char *world);

// Starts to move a world to the other worker. Returns false if it has yet to leave for its last move.
bool hosted_server_move(hosted_server *self, const char *world);

// Gives the balancer one round, in which each world of worker 0 has that load and the rest have none. Returns
// how many it starts to move.
unsigned hosted_server_balance(hosted_server *self, double load);

// Waits until the world has that worker. It may have yet to arrive.
void hosted_server_await_worker(hosted_server *self, const char *world, unsigned index);

// So far.
uint64_t hosted_server_moves(const hosted_server *self);
uint64_t hosted_server_checkpoints(const hosted_server *self);

// When a running world's first tick was due, in ns, going by when its next is. Its period must be whole.
uint64_t hosted_server_schedule_origin(hosted_server *self, const char *world);

// Waits until the writer of checkpoints has done all that it has been given.
void hosted_server_await_writer(hosted_server *self);

// Ends a worker's thread, as a shutdown does.
void hosted_server_end_worker(hosted_server *self, unsigned index);

// These return once the thread has done all that was posted before, and stands still until the gate is
// opened.
typedef struct gate gate;
gate *hosted_server_stop_worker(hosted_server *self, unsigned index);
gate *hosted_server_stop_writer(hosted_server *self);

void gate_open(gate *self); // and frees it
