// SplitMix64, a seeded generator whose whole state is one number. It is not for secrets.

#pragma once

#include <stdint.h>

static inline uint64_t splitmix_bits(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

// From `least` up to, but not including, `most`.
static inline double splitmix_uniform(uint64_t *state, double least, double most) {
    return least + (most - least) * (double)(splitmix_bits(state) >> 11) * 0x1p-53;
}
