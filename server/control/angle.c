#include "angle.h"

#include "vec2.h"

// The engine keeps angles as floats. Chasing less than their spacing would keep a body awake.
#define DEAD_BAND 1e-6 // rad

double angle_control_step(const angle_limits *limits, double error, double velocity, double dt) {
    double speed = fabs(error) < DEAD_BAND ? 0 : braking_speed(&limits->brakes, fabs(error), dt);
    double wanted = copysign(lesser(speed, limits->max_speed), error);
    double change = limits->brakes.max_acceleration * dt;
    return clamp(wanted, velocity - change, velocity + change);
}
