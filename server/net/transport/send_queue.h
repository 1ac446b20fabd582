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
} send_queue;

void send_queue_free(send_queue *self);

// Appends bytes that other connections may be sending too. Large ones are not copied.
void send_queue_share(send_queue *self, shared_buffer *bytes);

size_t send_queue_size(const send_queue *self);

enum { SEND_QUEUE_PARTS = 3 };

// Gives all of it, in order, and returns in how many parts. None is empty.
size_t send_queue_peek(const send_queue *self, struct iovec parts[SEND_QUEUE_PARTS]);
void send_queue_pop(send_queue *self, size_t size);
