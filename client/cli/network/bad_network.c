#include "bad_network.h"

bool bad_network_check(const arguments *args, fault *why) {
    if (args->jitter > args->delay)
        return fault_invalid(why, "--jitter", "must be at most --delay, which is %g", args->delay);
    return !args->given.stall_every || args->stall_every >= 0.001 ||
           fault_invalid(why, "--stall-every", "must be at least 0.001");
}

bool bad_network_is_wanted(const arguments *args) {
    return args->delay > 0 || args->given.stall_every || args->given.bandwidth;
}

network_conditions bad_network_conditions(const arguments *args, uint64_t seed) {
    return (network_conditions){.delay = args->delay / 1e3,
                                .jitter = args->jitter / 1e3,
                                .stall = args->stall / 1e3,
                                .stall_every = args->stall_every,
                                .bandwidth = args->bandwidth,
                                .seed = seed};
}
