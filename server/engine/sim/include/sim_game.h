// What a game keeps in a world beside the physics, as it is seen from outside.

#pragma once

#include "sim_state.h"

typedef struct {
    char *name;
    pb_property_value value; // never empty
    pb_audience audience;
    uint64_t version; // sim_properties_version, when its value or its audience last changed
} sim_property;

typedef struct {
    uint32_t body;            // its id, or 0 for the world
    ARRAY(sim_property) list; // by name, as strcmp has it
    uint64_t version; // sim_properties_version, when one was last changed or removed; 0 if none ever was
} sim_properties;

// Rises whenever a property changes or is removed.
uint64_t sim_properties_version(const sim *world);

const sim_properties *sim_world_properties(const sim *world);
const sim_properties *sim_body_properties(const sim_entity *entity);

uint32_t sim_body_team(const sim_entity *entity); // or 0
pb_visibility sim_body_visibility(const sim_entity *entity);

// A prefab's id is its number, from 1. Its description is an encoded BodyInfo, as Snapshot.prefabs has it.
size_t sim_prefab_count(const sim *world);
const sim_entity *sim_prefab_at(const sim *world, size_t index);

// The number of the prefab that a body was spawned from, if it has not been updated since; otherwise 0.
uint32_t sim_body_prefab(const sim_entity *entity);
