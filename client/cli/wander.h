// How a bot plays the arena workload: full speed ahead, on a new heading about once a second.

#pragma once

#include "detent.h"

enum { WANDER_INPUT_RATE = 20 }; // Hz

typedef struct {
    uint64_t random;
    double heading; // rad
    int stuck;      // inputs for which its car has hardly moved
    int backing;    // inputs left for which to reverse
} wanderer;

wanderer wander_start(uint64_t seed, uint64_t bot_number);
detent_request wander_send_input(wanderer *mind, detent_client *client);
