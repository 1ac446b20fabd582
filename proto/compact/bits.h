// Streams of bits, most significant first, and Exp-Golomb codes in them.

#pragma once

#include "buffer.h"

#include <stdbool.h>

enum { BITS_MAX_WIDTH = 50 }; // of a code's value, so that a double can hold any

typedef struct {
    buffer *out; // null to count the bits and keep none
    size_t count;
    uint64_t pending; // the last bits that were put, of which `count % 8` are not yet in `out`
} bit_writer;

void bits_put(bit_writer *self, uint64_t value, unsigned width);
void bits_put_code(bit_writer *self, uint64_t value, unsigned order);
void bits_put_signed(bit_writer *self, int64_t value, unsigned order);

// Fills the last byte with zeros.
void bits_finish(bit_writer *self);

// How many bits bits_put_signed would write.
unsigned bits_signed_size(int64_t value, unsigned order);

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
