// The options that describe a bad network.

#pragma once

#include "parameters.h"
#include "relay.h"

// For a verb's `uses`.
#define BAD_NETWORK TAKES(delay), TAKES(jitter), TAKES(stall), TAKES(stall_every), TAKES(bandwidth)

bool bad_network_check(const arguments *args, fault *why);
bool bad_network_is_wanted(const arguments *args);
network_conditions bad_network_conditions(const arguments *args, uint64_t seed);
