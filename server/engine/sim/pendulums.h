// Keeps bobs swinging.
//
// Each has an ideal pendulum that runs beside it. A driven bob is moved to wherever that goes. A
// sustained one is urged after it by a small torque, and when something stronger has its way, the
// ideal pendulum starts again from the bob.

#pragma once

#include "pendulum.h"
#include "physics.h"
#include "sim.h"

typedef struct pendulum {
    sim_entity entity; // first, so that the registry's pointer is the pendulum's
    struct body *bob;
    pb_pendulum_mode mode;
    vec2 anchor, down;
    double g; // m/s²
    pendulum_clock clock;
    pendulum_state ideal;

    // Driven: the bob's pose when it hangs straight down.
    vec2 rest_position;
    double rest_angle;
    bool was_dynamic;

    // Sustained.
    physics_joint_id hinge;
    vec2 hinge_anchor; // in the bob's coordinates
    bool fresh;        // it has not had its first step
    double commanded;  // rad/s, for the last step
    double expected;   // rad from straight down, after it
} pendulum;

// rad from straight down.
double pendulum_angle_of(const pendulum *self, vec2 point);

// Of a small swing, for a bob that is not on its anchor.
double pendulum_frequency(const pendulum *self, const physics_load *load);

// Makes the hinge of a sustained one.
void pendulum_hang(sim *world, pendulum *self);

// Makes a pendulum that was saved, on a bob that stands as it did then.
bool pendulums_reinstate(sim *world, const pendulum *saved, fault *why);

void pendulums_before_step(sim *world);

// Call before a body is destroyed.
void pendulums_forget_body(sim *world, struct body *bob);
