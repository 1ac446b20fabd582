// Makes and destroys bodies.

#pragma once

#include "behaviour.h"

// A body that is yet to be made.
typedef struct body_draft {
    const pb_body *source;
    const saved_body *restored; // or null for a new one

    // What a chassis has that a Body message cannot say.
    pb_vehicle *vehicle;
    physics_mass mass;

    const prefab *prefab; // or null

    // Filled in by spawn_read.
    physics_body_def def;
    body_limits limits;

    // Filled in by spawn_check_room, which a batch runs only in its trial.
    bool counted;
    size_t pairs;
} body_draft;

// Makes the checks that do not depend on the state of the world. The draft lasts until the next is read.
bool spawn_read(sim *world, body_draft *draft, fault *why);
bool spawn_check_room(const sim *world, body_draft *draft, fault *why);
body *spawn_body(sim *world, body_draft *draft);

// With its joints and its behaviours.
void spawn_remove(sim *world, body *self);

// Parts of that, for commands that change a body.

// Checks and weighs a body. A `mass` that is not null stands in for its shapes'.
bool spawn_read_def(sim *world, const pb_body *source, const physics_mass *mass, physics_body_def *def,
                    fault *why);
bool spawn_read_limits(const sim *world, const pb_limits *source, body_limits *limits, fault *why);
bool spawn_check_state(const sim *world, const pb_vec2 *position, double angle, const pb_vec2 *velocity,
                       double angular_velocity, fault *why);
bool spawn_check_can_move(physics_body_type type, bool fixed_rotation, const physics_state *state,
                          fault *why);
bool spawn_check_in_bounds(const sim *world, vec2 position, fault *why);

bool spawn_check_team(uint32_t team, fault *why);

// An encoded BodyInfo. It has no properties, as not everyone may know them. The last two may be null.
buffer spawn_encode_description(uint32_t id, const pb_body *source, const physics_mass *mass,
                                pb_vehicle *vehicle, const prefab *model);

// Replaces the body's description. `vehicle` may be null.
void spawn_describe(sim *world, body *self, const pb_body *source, pb_vehicle *vehicle);
void spawn_set_description(sim *world, body *self, buffer description); // and takes it
