// Runs the controller of every body that has a target.

#pragma once

#include "sim.h"

void steer_before_step(sim *world);

// Reports the targets that are reached or blocked, and ends those that have expired.
void steer_after_step(sim *world);
