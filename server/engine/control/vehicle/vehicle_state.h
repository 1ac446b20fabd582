// A vehicle between ticks. Vectors are in the chassis's axes as they stand at the start of a tick.

#pragma once

#include "drivetrain.h"
#include "gearbox.h"

typedef struct {
    double throttle, brake, handbrake; // 0 to 1
    double steer;                      // -1 to 1
} vehicle_controls;

// What is under a wheel. From above, only the first two matter.
typedef struct {
    bool touching;
    double grip;
    double jounce; // m
    vec2 normal;
    vec2 velocity; // m/s, of the ground
} wheel_ground;

typedef struct {
    wheel_ground ground;
    double load;  // N
    double steer; // rad
    double roll;  // rad, wrapped
    vec2 force;   // N, in the wheel's axes
    vec2 slip;    // as in tyre.h
    vec2 contact; // where it meets the ground
    vec2 push;    // N on the chassis there, as a mean over the tick
} wheel;

typedef struct {
    vec2 velocity; // m/s
    double spin;   // rad/s
} motion;

typedef struct {
    vehicle_spec spec;
    double g;        // m/s² that loads the tyres at rest
    bool kicks_down; // It does not in old recordings.

    vehicle_controls controls; // after smoothing
    gearbox gearbox;
    drivetrain drivetrain;
    wheel wheels[WHEEL_COUNT];
    double speed;      // m/s over the ground, forwards
    double resistance; // N backwards: a running estimate of all that the pedals do not explain
    vec2 lean;         // m/s²: the tyres' acceleration, as far as the load has followed it
} vehicle;

// The hub's place, jounce included.
static inline vec2 vehicle_hub(const vehicle *self, int index) {
    const vehicle_spec *spec = &self->spec;
    double x = spec->chassis.wheelbase / (wheel_is_front(index) ? 2 : -2);
    if (spec->side_view)
        return vec2_of(x,
                       spec->wheels.radius - spec->chassis.center_height + self->wheels[index].ground.jounce);
    return vec2_of(x, spec->chassis.track / (wheel_is_left(index) ? 2 : -2));
}
