// A thread's loop, with the worlds and the sessions that it owns outright.
//
// The main thread has one too, the lobby, which holds sessions until they join a world.

#pragma once

#include "arena.h"
#include "ticker.h"

enum { HOUSEKEEPING_MS = 250, WORKER_STALL_MS = 5000 };

typedef struct {
    unsigned index;
    loop loop;
    ticker ticker;
    share_group unjoined; // Its sessions that are in no world count as one world.
    uv_thread_t thread;
    clockid_t cpu_clock;
    task stop;
    uv_timer_t housekeeping, storage; // for housekeeping.h
    atomic_uint_least64_t unsaved_ms; // that the oldest change in its worlds has waited for the disk
    LIST_HEAD(, session) sessions;    // The layers above keep these two lists.
    LIST_HEAD(, room) rooms;
    load_meter load;
    uint64_t cpu_then, ticked_then; // ns of its clock and of its ticks, when its worlds were last measured
    uint64_t services;              // of its sessions' sockets, since then
    atomic_uint_least64_t alive_at; // of its last housekeeping, in ms on the monotonic clock
    bool logged_as_stalled;         // the lobby's to keep
    arena request_memory;           // holds the request that is being handled
} worker;

// These return 0 or a libuv error.
int worker_init(worker *self, unsigned index);
int worker_start_thread(worker *self);

// From any thread. Whether its loop has not turned for WORKER_STALL_MS, so that none of its worlds has
// ticked.
bool worker_is_stalled(const worker *self);

// Ends the thread and waits for it. The requester then owns all that the worker did.
void worker_join_thread(worker *self);

// It must have no sessions or worlds left.
void worker_close(worker *self);
