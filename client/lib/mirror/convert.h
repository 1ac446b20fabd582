// The mirror's own copies of the definition of a body, a joint or a pendulum.

#pragma once

#include "detent.h"
#include "schema.h"

detent_vec2 definition_vec2(const pb_vec2 *vector); // NULL is (0, 0)

// `info->body`, a vehicle's `wheels` and `info->joint` must be present. A new body is asleep at the
// origin, and a new vehicle's engine speed is NaN.
detent_body definition_copy_body(const pb_body_info *info);
detent_joint definition_copy_joint(const pb_joint_info *info);
detent_pendulum definition_copy_pendulum(const pb_pendulum_info *info);

// Replaces what `updateBody` can change. `info->body` must be present.
void definition_update_body(detent_body *body, const pb_body_info *info);

// These take a detent_body and a detent_joint.
void definition_free_body(const void *item);
void definition_free_joint(const void *item);
