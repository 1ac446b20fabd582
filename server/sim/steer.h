// Runs the controller of every body that has a target.

#pragma once

#include "sim.h"

void steer_before_step(sim *world);

// Raises the events for targets that the step has reached.
void steer_after_step(sim *world);
