// What a body is being steered towards. steer.c does the steering.

#pragma once

#include "sim.h"
#include "vec2.h"

struct body;

// In m, m/s and N, or in rad, rad/s and N·m. Zero is "not given", and infinity is "none".
typedef struct {
    double speed, acceleration, effort;
} motion_limits;

// What both kinds of target have.
typedef struct {
    bool active;
    bool reached;
    bool silent; // raises no events
    sim_origin origin;
    motion_limits limits; // with every default filled in
} target;

typedef struct {
    target base;
    double angle; // rad, wrapped
} angular_target;

typedef struct {
    target base;
    bool x, y;     // the axes that are controlled
    vec2 velocity; // m/s; zero along the other
} linear_target;

bool targets_read_own_limits(const sim *world, const pb_limits *source, motion_limits *linear,
                             motion_limits *angular, fault *why);

// Call before a body is destroyed.
void targets_forget_body(sim *world, struct body *self);
