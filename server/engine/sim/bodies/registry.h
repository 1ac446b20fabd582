// The bodies or the joints of a world, found by id or by name. It frees them, with free().

#pragma once

#include "sim.h"

typedef struct registry {
    const char *noun; // for messages
    pb_error_code unknown;
    size_t limit;
    const char *flag; // that sets the limit
    ARRAY(sim_entity *) by_id;
    id_list removed; // still in `by_id`, with no name, so that removing many closes the gaps only once
    void *by_name;   // a tsearch tree
    uint32_t last_id;
    uint32_t claimed; // the id for the next entity, or 0 for the one after the last

    // In a trial world. The first look-up of one of the original's entities has `copy` add it here, with
    // registry_add_copy. So every look-up and every count comes out as it would there.
    struct registry *original;
    sim_entity *(*copy)(sim *trial, const sim_entity *model);
    sim *trial;
    id_list copied; // by rising id
} registry;

// Whether there is room for one more, under this name.
bool registry_can_add(registry *list, const char *name, fault *why);

// Gives the entity its id and a copy of the name.
void registry_add(registry *list, sim_entity *entity, const char *name);

void registry_add_copy(registry *list, sim_entity *entity, const sim_entity *model);

// Frees the entity too, with its name and description.
void registry_remove(registry *list, sim_entity *entity);

static inline size_t registry_count(const registry *list) {
    return list->by_id.count - list->removed.count;
}

// By rising id.
sim_entity *registry_at(registry *list, size_t index);

// These return NULL if there is none.
sim_entity *registry_get(registry *list, uint32_t id);
sim_entity *registry_look_up(registry *list, const pb_ref *ref);

// Where the entity with that id is for registry_at, or would be.
size_t registry_position(registry *list, uint32_t id);

// Returns NULL, and a fault at `path`, if `ref` is missing or matches nothing.
sim_entity *registry_find(registry *list, const pb_ref *ref, const char *path, fault *why);

// Frees the registry and every entity in it.
void registry_free_all(registry *list);

// For any series of ids, of which `last` is the latest.

// While restoring: makes `id`, which must be above all so far, the next to be given out.
bool ids_skip_to(uint32_t *last, uint32_t id, fault *why);

// And at the end of that: takes up the series where it was saved.
bool ids_resume(uint32_t *last, uint32_t saved, const char *path, fault *why);
