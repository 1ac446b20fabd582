// Cruise control and heading hold, through the same controls that a driver has.

#pragma once

#include "vehicle.h"

// Sets the throttle and the brake for a speed, negative for reverse. It stops before it changes
// direction, and then changes gear itself.
void autopilot_hold_speed(vehicle *self, double speed, double max_acceleration, vehicle_controls *controls);

// Returns the steering that turns by `error` to a heading which is itself turning at `drift`.
double autopilot_steer(const vehicle *self, double error, double drift, double spin, double max_spin);
