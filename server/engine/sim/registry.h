// The bodies, joints or pendulums of a world, found by id or by name. It does not own them.

#pragma once

#include "alloc.h"
#include "sim.h"

typedef struct {
    const char *noun; // for messages
    pb_error_code unknown;
    size_t limit;
    const char *flag; // that sets the limit
    size_t elsewhere; // entities that count against it but are not here
    ARRAY(sim_entity *) by_id;
    void *by_name; // a tsearch tree
    uint32_t last_id;
} registry;

// Whether there is room for one more, under this name.
bool registry_can_add(const registry *list, const char *name, fault *why);

// Whether an entity that is removed can be added again, under a new id.
bool registry_has_ids(const registry *list, fault *why);

// Gives the entity its id and a copy of the name.
void registry_add(registry *list, sim_entity *entity, const char *name);

// For a registry that is being restored: gives the next entity this id, which must be above all so far.
bool registry_skip_to(registry *list, uint32_t id, fault *why);

// For a registry that stands in for another. Add copies by rising id, and then have it count the rest.
void registry_add_copy(registry *list, sim_entity *entity, const sim_entity *original);
void registry_stand_in(registry *list, const registry *original);

// Also frees the entity's name and description.
void registry_remove(registry *list, sim_entity *entity);

sim_entity *registry_get(const registry *list, uint32_t id);

sim_entity *registry_named(const registry *list, const char *name);

// Returns NULL, and a fault at `path`, if `ref` is missing or matches nothing.
sim_entity *registry_find(const registry *list, const pb_ref *ref, const char *path, fault *why);

// Frees the registry and, with free(), every entity in it.
void registry_free_all(registry *list);
