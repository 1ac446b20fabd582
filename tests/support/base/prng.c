#include "prng.h"

#include "splitmix.h"

#include <math.h>

double prng_uniform(uint64_t *state, double lowest, double highest) {
    return splitmix_uniform(state, lowest, highest);
}

double prng_log_uniform(uint64_t *state, double lowest, double highest) {
    return exp(prng_uniform(state, log(lowest), log(highest)));
}

unsigned prng_below(uint64_t *state, unsigned bound) {
    return (unsigned)prng_uniform(state, 0, bound);
}
