// The ways in which a bot steers its seat.

#pragma once

#include "detent.h"

enum { TURN_RATE = 20 }; // Hz. A bot acts, and sends at most one input, in each of its turns.

typedef struct {
    uint64_t random;
    double heading; // rad
    int stuck;      // turns for which its car has hardly moved
    int backing;    // turns left for which to reverse
} steering;

steering steering_start(uint64_t seed, uint64_t bot_number);

// Returns a seeded number from `least` up to `most`.
double steering_random(steering *self, double least, double most);

// Sends one turn's input.
typedef detent_request steering_step(steering *self, detent_client *client);

steering_step steering_wander; // The arena workload: full speed ahead, on a new heading about once a second.
steering_step
    steering_chase; // The same, heading for the nearest player that moves, or else any body that does.
steering_step steering_drive; // With pedals, gears and steering, on a new heading every few seconds.
