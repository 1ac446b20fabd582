// A seeded generator: the state is the seed.

#pragma once

#include <stdint.h>

double prng_uniform(uint64_t *state, double lowest, double highest);
double prng_log_uniform(uint64_t *state, double lowest, double highest);
unsigned prng_below(uint64_t *state, unsigned bound);
