// Turns a body to a target angle in the least time that its limits allow.

#pragma once

#include "braking.h"

typedef struct {
    double max_speed; // rad/s
    brakes brakes;    // rad/s²; the effort is the torque limit over the inertia
} angle_limits;

// Returns the angular velocity to aim for in this tick. `error` is the angle still to turn.
double angle_control_step(const angle_limits *limits, double error, double velocity, double dt);
