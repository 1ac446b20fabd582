// What each thread does a few times a second: it enforces its sessions' and its rooms' deadlines, takes
// the checkpoints that are due, and shows that it is alive.

#pragma once

#include "server_context.h"

typedef struct {
    server_context *context;
    worker *home;
    uv_timer_t deadlines, storage;
} housekeeping;

// For when the worker's loop is not running.
void housekeeping_start(housekeeping *self, server_context *context, worker *home);
void housekeeping_stop(housekeeping *self);
