// What every part of a world shares: its settings, its clock and its physics.

#pragma once

#include "config.h"
#include "schedule.h"

sim *world_create(const world_config *config, world_parts parts);
void world_destroy(sim *world);

// Exchanges the bodies, their behaviours and their physics with those of a world that was built from its
// save or its scene.
void world_swap_bodies(sim *world, sim *fresh);

const world_config *world_config_of(const sim *world);
const world_parts *world_parts_of(const sim *world);
physics_world *world_physics(const sim *world);
double world_dt(const sim *world); // s
bool world_has(const sim *world, engine_fix fix);

schedule *world_schedule(const sim *world);

// The encoded Scene that it can be reset to. It is empty if there is none, as a scene is kept with its seed.
buffer *world_scene(const sim *world);

// For what lasts until the next command, such as a reply.
arena *world_scratch(sim *world);

// N·s. Gentler contacts raise no event.
double world_min_impulse(const sim *world);

sim_ids world_reserved_ids(const sim *world);

// Whether that id may be given out.
bool world_check_id(const sim *world, sim_id_series series, uint64_t id, fault *why);

void world_set_tick(sim *world, uint64_t tick);
void world_set_player_area(sim *world, sim_area area);
