// Makes and destroys joints.

#pragma once

#include "body.h"

bool joint_check_ends(const body *a, const body *b, fault *why);

// `def` needs no bodies. The world must have room.
joint *joint_create(sim *world, const pb_joint *source, physics_joint_def def, body *a, body *b);
void joint_destroy(sim *world, joint *self);

// Lists a joint under its bodies.
void joint_attach(joint *self, body *a, body *b);

// Destroys and reports the joints that the last step loaded past their strength.
void joints_break_overloaded(sim *world);
