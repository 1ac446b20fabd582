// Runs the controller of every body that has a target.

#pragma once

#include "targets.h"

void steer_before_step(sim *world);

// Reports the targets that are reached or blocked, and ends those that have expired.
void steer_after_step(sim *world);

// Whether the last step fell well short of what the plan meant it to do.
bool steer_is_thwarted(const target *goal, const standing *now);

// Call when a body gets a target, and before one is destroyed.
void steer_enlist(sim *world, struct body *self);
void steer_forget_body(sim *world, const struct body *self);
