// A vehicle through one tick: controls and the ground in, a change of velocity out.

#pragma once

#include "vehicle_state.h"

// Leaves it with no gear, its controls released and its wheels rolling at `speed`. Keeps the spec,
// `g`, whether it is automatic, and the ground under it.
void vehicle_reset(vehicle *self, double speed);

// Sets the wheels rolling, and the engine turning with them, at this speed.
void vehicle_match_speed(vehicle *self, double speed);

// Set each wheel's `ground` first. `outside` is the acceleration that the chassis will get from
// gravity and from other bodies. Returns the change that the vehicle adds to that.
motion vehicle_step(vehicle *self, vehicle_controls wanted, motion now, motion outside, double dt);

// rad: the inner wheel's angle at full lock at the present speed.
double vehicle_steering_lock(const vehicle *self);

// N: what the brakes give at the road, both pedal and hand.
double vehicle_braking_force(const vehicle_spec *spec, double brake, double handbrake);

bool vehicle_is_grounded(const vehicle *self);
vec2 vehicle_ground_velocity(const vehicle *self);

// Whether nothing in it is moving, or about to.
bool vehicle_is_still(const vehicle *self, vehicle_controls wanted);
