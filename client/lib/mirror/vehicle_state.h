// What changes about a vehicle, in the library's public types.

#pragma once

#include "detent.h"
#include "schema.h"

// Whether it has four wheels, and only finite numbers.
bool gauges_state_is_sound(const pb_vehicle_state *state);

// The source must have four wheels.
void gauges_copy_state(detent_vehicle *vehicle, const pb_vehicle_state *source);
void gauges_copy_telemetry(detent_telemetry *telemetry, const pb_telemetry *source);
