// Copies the parts of a world from the schema's types into the library's public ones.

#pragma once

#include "detent.h"
#include "schema.h"

detent_vec2 convert_vec2(const pb_vec2 *vector); // NULL is (0, 0)

// Its text is not copied.
detent_value convert_value(const pb_property_value *value);

// `info->body`, a vehicle's `wheels` and `info->joint` must be present. A new body is asleep at the
// origin, and a new vehicle's engine speed is NaN.
detent_body convert_body(const pb_body_info *info);
detent_joint convert_joint(const pb_joint_info *info);
detent_pendulum convert_pendulum(const pb_pendulum_info *info);

// Replaces what `updateBody` can change. `info->body` must be present.
void convert_update_body(detent_body *body, const pb_body_info *info);
detent_player_limits convert_player_limits(const pb_body_info *info);

// The source must have four wheels.
void convert_vehicle_state(detent_vehicle *vehicle, const pb_vehicle_state *source);
detent_telemetry *convert_telemetry(detent_telemetry *telemetry, const pb_telemetry *source); // returns it

// These take a detent_body and a detent_joint.
void convert_free_body(const void *item);
void convert_free_joint(const void *item);
