// Both ends of prediction: the server saves a few bodies, and a client's world is reseeded from them.

#pragma once

#include "sim.h"

// The server's end. Results live in `memory`, which must have no limit.

// The settings, and the prefabs that a player may see, without their properties.
pb_scene *sim_describe_for_player(const sim *world, arena *memory);

// What to save for a player. The lists are by rising id.
typedef struct {
    id_list bodies, joints;
    id_list glimpsed; // those of the bodies whose plans are not the player's to know
    sim_filter known; // Nothing is saved that refers to any other body.
} sim_excerpt;

// It has ids in place of descriptions, and no properties.
pb_saved_world *sim_save_excerpt(const sim *world, const sim_excerpt *wanted, arena *memory);

// Whether a glimpse of it could say more than a snapshot does, as for a body that is being steered.
bool sim_body_has_glimpse(const sim_entity *entity);

// One of a body's joints and the id of its other body, or NULL after the last.
const sim_entity *sim_body_joint_at(const sim_entity *entity, size_t index, uint32_t *other);

bool sim_body_is_static(const sim_entity *entity);
bool sim_body_is_kinematic(const sim_entity *entity);

// These take a copy too.
uint32_t sim_body_parent(const sim_entity *entity);     // that it was spawned relative to, or 0
uint32_t sim_body_steps_left(const sim_entity *entity); // of its lifetime, or 0 for no end

// Applies now, in order, the inputs that a client has scheduled.
void sim_hasten_inputs(sim *world, uint64_t client);

// The client's end.

// Makes the world an excerpt to which descriptions have been added, and any more bodies. Those may lack the
// state of their behaviours, which is then guessed. A static body that has not changed is not built again.
// On failure the world is fit only to be destroyed.
bool sim_reseed(sim *world, const pb_saved_world *seed, fault *why);

// Gives the next body that is spawned this id, which no body may have.
void sim_claim_id(sim *world, uint32_t id);

bool sim_bodies_touch(const sim *world, const sim_entity *a, const sim_entity *b);
