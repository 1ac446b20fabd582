// From a Joint message to the definition that the physics takes.

#pragma once

#include "body.h"

// A joint as its message gives it. Until the bodies are known, the axis is in world coordinates.
typedef struct {
    physics_joint_def def;
    const pb_vec2 *anchor_a, *anchor_b; // null for the default
    uint32_t tick_rate;
} joint_draft;

// Makes the checks that do not depend on the state of the world.
bool joint_read(joint_draft *out, const sim *world, const pb_joint *source, fault *why);

// Finishes the definition with what depends on where the bodies are.
physics_joint_def joint_place(const joint_draft *draft, const pb_joint *source, const body *a, const body *b);
bool joint_check_placed(const physics_joint_def *def, fault *why);
