// Streams of bits, most significant first, and Exp-Golomb codes in them.

#pragma once

#include "buffer.h"

#include <stdbool.h>

enum { BITS_MAX_WIDTH = 50 }; // of a code's value, so that a double can hold any

typedef struct {
    buffer *out; // null to count the bits and keep none
    size_t count;
    uint64_t pending; // the last bits that were put, of which `held` are not yet in `out`
    unsigned held;
} bit_writer;

// Moves the whole bytes of `pending` to `out`.
void bits_flush(bit_writer *self);

// Fills the last byte with zeros, and flushes.
void bits_finish(bit_writer *self);

static inline void bits_put(bit_writer *self, uint64_t value, unsigned width) {
    if (self->held + width > 64)
        bits_flush(self);
    self->pending = self->pending << width | value;
    self->held += width;
    self->count += width;
}

static inline unsigned bits_width(uint64_t nonzero) {
    return 64 - (unsigned)__builtin_clzll(nonzero);
}

// 0, 1, -1, 2, -2 and so on.
static inline uint64_t bits_fold(int64_t value) {
    return (uint64_t)(value > 0 ? 2 * value - 1 : -2 * value);
}

void bits_put_code(bit_writer *self, uint64_t value, unsigned order);

static inline void bits_put_signed(bit_writer *self, int64_t value, unsigned order) {
    bits_put_code(self, bits_fold(value), order);
}

// How many bits bits_put_signed would write.
static inline unsigned bits_signed_size(int64_t value, unsigned order) {
    return 2 * bits_width(bits_fold(value) + (UINT64_C(1) << order)) - 1 - order;
}

typedef struct {
    const uint8_t *next, *end;
    uint64_t window; // its highest `held` bits
    unsigned held;
    bool failed; // The stream ran out or held something impossible. What is read is then zero.
} bit_reader;

bit_reader bits_open(const uint8_t *data, size_t size);
uint64_t bits_get(bit_reader *self, unsigned width);
uint64_t bits_get_code(bit_reader *self, unsigned order);
int64_t bits_get_signed(bit_reader *self, unsigned order);

// Counts zeros up to a one, which it takes too. Fails if there are more than `most`.
unsigned bits_get_zeros(bit_reader *self, unsigned most);

// Returns the value, or fails if it is not within ±`bound`.
int64_t bits_bounded(bit_reader *self, int64_t value, int64_t bound);

// Whether all went well, and only the last byte's zeros are left.
bool bits_ended(const bit_reader *self);
