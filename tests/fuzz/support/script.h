// The input of commands_fuzz: requests, in the frames that a client would send.

#pragma once

#include "arena.h"
#include "schema.h"

enum { SCRIPT_MAX_REQUESTS = 40 };

typedef struct {
    arena memory;
    pb_client_message *requests[SCRIPT_MAX_REQUESTS];
    size_t count;
} script;

// Leaves out those that the server would refuse before any world saw them. Free `memory` when done.
script script_read(const uint8_t *data, size_t size);

// Writes as many requests as fit, and returns their size.
size_t script_write(const script *self, uint8_t *data, size_t max_size);
