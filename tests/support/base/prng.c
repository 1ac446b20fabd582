#include "prng.h"

#include <math.h>

// SplitMix64.
double prng_uniform(uint64_t *state, double lowest, double highest) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return lowest + (highest - lowest) * (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

double prng_log_uniform(uint64_t *state, double lowest, double highest) {
    return exp(prng_uniform(state, log(lowest), log(highest)));
}

unsigned prng_below(uint64_t *state, unsigned bound) {
    return (unsigned)prng_uniform(state, 0, bound);
}
