// A growable run of bytes. Zero is an empty buffer.

#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint8_t *data;
    size_t size, capacity;
} buffer;

// Returns room for `size` more bytes at the end, without counting them.
uint8_t *buffer_reserve(buffer *bytes, size_t size);

void buffer_append(buffer *bytes, const void *data, size_t size);
void buffer_append_text(buffer *bytes, const char *text); // without its NUL
void buffer_print(buffer *bytes, const char *format, ...) __attribute__((format(printf, 2, 3))); // likewise

// Removes the first `size` bytes.
void buffer_consume(buffer *bytes, size_t size);

// For a buffer that is used as a queue. Drops the bytes before `*start`, once moving the rest costs no more
// than they did, and gives back what an unusual burst has taken.
void buffer_compact(buffer *bytes, size_t *start);

// Leaves the buffer empty and usable.
void buffer_free(buffer *bytes);
