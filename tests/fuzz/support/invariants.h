// What must be true of a world, whatever it has been given.

#pragma once

#include "sim.h"

// Low enough to keep every input quick, and for the fuzzer to reach them.
extern const sim_limits invariants_limits;

// Aborts if clients could be sent a number that is not finite, or text that is not UTF-8.
void invariants_check_message(ProtobufCMessage *message);

// The same for the world's state and its events, which it clears.
void invariants_check_world(sim *world);

// Aborts unless a survey of everywhere finds every body, and nothing else.
void invariants_check_survey(const sim *world);
