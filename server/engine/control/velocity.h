// Brings a body to a target velocity in a straight line, as fast as its limits allow.

#pragma once

#include "vec2.h"

typedef struct {
    double max_acceleration; // m/s², net
    double max_effort;       // m/s²: the force limit over the mass
    double damping;          // 1/s
    vec2 gravity;            // m/s²
    double load;             // the mass of anything loose that it carries, over its own
} velocity_limits;

// Returns the velocity to aim for in this tick. Along an axis that is not controlled, pass zero
// for the target, the velocity and gravity.
vec2 velocity_control_step(const velocity_limits *limits, vec2 target, vec2 velocity, double dt);

// Returns the velocity, straight at a point `offset` away, from which a body can just stop there.
vec2 velocity_to_arrive(const velocity_limits *limits, vec2 offset, double max_speed, double dt);
