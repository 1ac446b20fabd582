// One tyre's grip. Vectors are in the wheel's own axes: x forwards and y to its left.
//
// At low speed a tyre is far too stiff to step explicitly. So each substep treats it as a damper
// with the stiffness that it has at its present slip, and solves for the force at the substep's end.

#pragma once

#include "vec2.h"

#include <stdbool.h>

typedef struct {
    vec2 stiffness; // N per unit of slip, and per radian
    double limit;   // N: the grip times the load
    double give;    // m/s that the contact gains in a substep for each newton
    bool driven;    // by the engine or a brake, rather than rolling free
    bool locked;    // by its brake
} tyre;

// The force will be `base + slope·(velocity of the tread over the ground, reversed)`.
typedef struct {
    vec2 base, slope;
    vec2 slip; // longitudinal, and the tangent of the slip angle
} tyre_response;

// `velocity` is what the hub would have after the substep if `last_force` went on acting.
tyre_response tyre_linearise(const tyre *self, vec2 velocity, double tread_speed, vec2 last_force);

// May exceed the limit, if the slip has grown a lot in this substep.
vec2 tyre_force(const tyre_response *response, vec2 velocity, double tread_speed);
