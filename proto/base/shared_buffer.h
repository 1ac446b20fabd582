// Bytes that several owners share, on any threads. They may change only while there is one owner.

#pragma once

#include "buffer.h"

#include <stdatomic.h>

typedef struct {
    atomic_uint owners;
    buffer bytes;
} shared_buffer;

shared_buffer *shared_buffer_retain(shared_buffer *self);
void shared_buffer_release(shared_buffer *self); // which may be null

// Makes `*slot`, which may be null, an empty shared_buffer that nobody else has. Returns its bytes.
buffer *shared_buffer_renew(shared_buffer **slot);
