// Turns a body to a target angle in the least time that its limits allow.

#pragma once

#include "braking.h"
#include "vec2.h"

// The engine keeps angles as floats. Chasing less than their spacing would keep a body awake.
#define ANGLE_DEAD_BAND 1e-6 // rad

typedef struct {
    double max_speed;        // rad/s
    double max_acceleration; // rad/s²
    brakes brakes;           // to plan the stop with
} angle_limits;

// Returns the angular velocity to aim for in this tick. `error` is the angle still to turn, to a
// target that is itself turning at `drift`.
double angle_control_step(const angle_limits *limits, double error, double drift, double velocity, double dt);

// Returns the angle to turn, the short way if a hinge has room for that and else the long way. If
// it has room for neither, returns the angle to whichever stop is nearer to the target.
double angle_open_way(double error, double room_down, double room_up);

// Returns the angle at which a line through a body points at `offset` from the body's pivot. The
// line passes `clearance` to the left of the pivot. Returns NaN if the point is too near to face.
double angle_to_face(vec2 offset, double clearance);

// The classic recipes. Each returns the change of angular velocity for this tick.
double angle_constant_torque(double error, double acceleration, double dt);
double angle_look_ahead_torque(double error, double velocity, double look_ahead, double dt);
double angle_look_ahead_impulse(double error, double velocity, double look_ahead, double max_change);
