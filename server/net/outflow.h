// The bytes that a connection has yet to send. Zero is an empty one.

#pragma once

#include "shared_buffer.h"

#include <sys/uio.h>

typedef struct {
    buffer own; // Append to this.
    size_t start;
    struct {
        shared_buffer *data; // or null
        size_t after;        // bytes of `own` that are still to go before it
        size_t sent;
    } shared;
} outflow;

void outflow_free(outflow *self);

// Appends bytes that other connections may be sending too. Large ones are not copied.
void outflow_share(outflow *self, shared_buffer *bytes);

size_t outflow_size(const outflow *self);

enum { OUTFLOW_PARTS = 3 };

// Gives all of it, in order, and returns in how many parts. None is empty.
size_t outflow_peek(const outflow *self, struct iovec parts[OUTFLOW_PARTS]);
void outflow_pop(outflow *self, size_t size);
