// The end of a server's life: it takes no more worlds, and waits for those that it has. For the main thread.

#pragma once

#include "directory.h"

// Embed one in whatever has to answer for the server elsewhere.
typedef struct drain_watcher {
    void (*on_empty)(struct drain_watcher *self);   // the last world has ended, with no drain under way
    void (*on_drained)(struct drain_watcher *self); // it is now for the watcher to stop the loop
} drain_watcher;

typedef struct {
    directory *worlds;
    drain_watcher *watcher; // or null
    enum { DRAIN_NOT_BEGUN, DRAIN_WAITING, DRAIN_OVER } state;
    uv_async_t emptied;
    uv_timer_t deadline;
} drain;

// Call before the directory has any worlds. Returns 0 or a libuv error.
int drain_init(drain *self, loop *home, directory *worlds);

// No worker may be running.
void drain_close(drain *self);

// Stops the loop once there are no worlds, or after `timeout_ms` in any case.
void drain_begin(drain *self, uint32_t timeout_ms);
