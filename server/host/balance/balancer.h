// Evens out the workers' loads: measures what each world costs, and makes the moves that policy.h chooses.
// Call both in each round of housekeeping.

#pragma once

#include "directory.h"

// On the worker's own thread.
void balancer_measure(worker *home);

// On the main thread. Moves a few worlds at most.
void balancer_act(directory *worlds);
