// Bodies in a world.

#pragma once

#include "commands.h"
#include "joints.h"
#include "pendulums.h"
#include "targets.h"
#include "vehicles.h"

typedef struct body {
    sim_entity entity; // first, so that the registry's pointer is the body's
    size_t parts;
    vec2 core;                             // a point in its first shape, in its own coordinates
    uint64_t trial;                        // the last that copied it
    joint_list attached;                   // by rising id
    size_t followers;                      // targets that have it as their reference
    motion_limits own_linear, own_angular; // zero where the body has none
    uint32_t last_input;
    uint32_t ridden;    // the id of the last carrier that it touched under a player's target
    uint64_t ridden_at; // the tick
    pendulum *pendulum; // that it is the bob of
    const physics_mass *mass;

    // Steering a free body reads only what is from here on.
    const physics_state *state;
    car *car; // that it is the chassis of
    physics_body_id handle;
    physics_body_type type;
    bool fixed_rotation, seat;
    bool listed; // among the steered
    bool held;   // it had joints or contacts when it was last driven
    linear_target linear;
    angular_target angular;
} body;

// Refuses a command because of what the body is: `body "wall" is static, so it cannot move`.
bool body_refuse(const body *self, const char *path, const char *because, fault *why);

vec2 body_to_local(const body *self, vec2 point);
vec2 body_to_world(const body *self, vec2 point);
vec2 body_velocity_at(const body *self, vec2 point);

// What a chassis has that a Body message cannot say.
typedef struct {
    physics_mass mass;
    pb_vehicle *vehicle;
} body_extras;

bool bodies_spawn_with(sim *world, const command *order, const body_extras *extras, fault *why);

// Checks and weighs a body. The result points into `world->shapes`. `extras` may be null.
bool bodies_read(sim *world, const pb_body *source, const body_extras *extras, physics_body_def *def,
                 fault *why);

// Replaces the body's description. `as_vehicle` may be null.
void bodies_describe(sim *world, body *self, const pb_body *source, pb_vehicle *as_vehicle);

void bodies_remove(sim *world, body *self);
