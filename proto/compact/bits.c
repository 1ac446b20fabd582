#include "bits.h"

#include <string.h>

void bits_flush(bit_writer *self) {
    unsigned bytes = self->held / 8;
    if (self->out && bytes > 0) {
        uint8_t word[8], *next = buffer_reserve(self->out, sizeof word);
        uint64_t aligned = self->pending << (64 - self->held);
#pragma GCC unroll 8
        for (unsigned i = 0; i < sizeof word; i++)
            word[i] = (uint8_t)(aligned >> (56 - 8 * i));
        memcpy(next, word, sizeof word);
        self->out->size += bytes;
    }
    self->held %= 8;
}

void bits_finish(bit_writer *self) {
    bits_put(self, 0, -self->held % 8);
    bits_flush(self);
}

void bits_put_code(bit_writer *self, uint64_t value, unsigned order) {
    uint64_t shifted = value + (UINT64_C(1) << order);
    unsigned width = bits_width(shifted), zeros = width - 1 - order;
    if (zeros + width > BITS_MAX_WIDTH) {
        bits_put(self, 0, zeros);
        zeros = 0;
    }
    bits_put(self, shifted, zeros + width);
}

bit_reader bits_open(const uint8_t *data, size_t size) {
    return (bit_reader){.next = data, .end = size > 0 ? data + size : data};
}

static void refill(bit_reader *self) {
    for (; self->held <= 56 && self->next != self->end; self->held += 8)
        self->window |= (uint64_t)*self->next++ << (56 - self->held);
}

uint64_t bits_get(bit_reader *self, unsigned width) {
    if (self->held < width)
        refill(self);
    self->failed |= self->held < width;
    if (self->failed || width == 0)
        return 0;
    uint64_t value = self->window >> (64 - width);
    self->window <<= width;
    self->held -= width;
    return value;
}

unsigned bits_get_zeros(bit_reader *self, unsigned most) {
    if (self->window == 0)
        refill(self);
    unsigned zeros = 64 - bits_width(self->window | 1);
    self->failed |= zeros > most;
    return bits_get(self, zeros + 1) ? zeros : 0;
}

uint64_t bits_get_code(bit_reader *self, unsigned order) {
    unsigned width = bits_get_zeros(self, BITS_MAX_WIDTH - 1 - order) + order;
    return (UINT64_C(1) << width | bits_get(self, width)) - (UINT64_C(1) << order);
}

int64_t bits_get_signed(bit_reader *self, unsigned order) {
    int64_t folded = (int64_t)bits_get_code(self, order);
    return folded % 2 ? (folded + 1) / 2 : -folded / 2;
}

int64_t bits_bounded(bit_reader *self, int64_t value, int64_t bound) {
    self->failed |= value < -bound || value > bound;
    return self->failed ? 0 : value;
}

bool bits_ended(const bit_reader *self) {
    return !self->failed && self->next == self->end && self->held < 8 && self->window == 0;
}
