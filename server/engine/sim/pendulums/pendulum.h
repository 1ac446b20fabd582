// Keeps bobs swinging.
//
// Each has an ideal pendulum that runs beside it. A driven bob is moved to wherever that goes. A
// sustained one is urged after it by a small torque, and when something stronger has its way, the
// ideal pendulum starts again from the bob.

#pragma once

#include "ideal.h"
#include "targets.h"

#define MIN_PENDULUM_LENGTH 0.01  // m
#define MIN_PENDULUM_GRAVITY 1e-3 // m/s²

typedef struct {
    behaviour base; // of its bob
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

// swing.c

// rad from straight down.
double pendulum_angle_of(const pendulum *self, vec2 point);

// Of a small swing, for a bob that is not on its anchor.
double pendulum_frequency(const pendulum *self, const physics_load *load);

bool pendulum_before_step(sim *world, behaviour *base);

// pendulum_commands.c

extern const command_type pendulum_commands[];

bool pendulum_check_bob(const body *bob, pb_pendulum_mode mode, fault *why);

// Makes a pendulum like `draft`, whose `base` has only its body, under the next id. It ends the bob's
// targets.
void pendulum_create(sim *world, const pendulum *draft);
void pendulum_destroy(sim *world, body *bob); // if it has one

// Makes the hinge of a sustained one.
void pendulum_hang(sim *world, behaviour *base);
