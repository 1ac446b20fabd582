// What it takes to decide which bodies a player may see, and to show it those that have just gone.

#pragma once

#include "sim_state.h"

typedef struct {
    bool bodies;     // A body or a prefab has a `visibility` other than everyone.
    bool by_sight;   // One has lineOfSight.
    bool properties; // One has had an audience other than everyone.
} sim_secrets;

sim_secrets sim_secrets_of(const sim *world);

// Whether no opaque shape hides the body from the seat, or none will in a moment. One that `was_seen` also
// counts for a moment after it has been hidden. The body may be a copy.
bool sim_in_line_of_sight(const sim *world, const sim_entity *seat, const sim_entity *entity, bool was_seen);

// Rises whenever a body is teleported. The second is what the first was just after this one last was, or 0.
uint64_t sim_teleports(const sim *world);
uint64_t sim_body_teleported(const sim_entity *entity);

// Is told of each body that is about to be destroyed, and must not change the world.
typedef struct {
    void (*note)(void *context, const sim_entity *doomed); // null for none
    void *context;
} sim_removal_observer;

void sim_observe_removals(sim *world, sim_removal_observer observer);

// Whether it came from a prefab, or is one that ends by itself.
bool sim_body_is_brief(const sim_entity *entity);

// A copy outlasts its body, but not a sim_rebuild. It gives the body's state, team and visibility, and of its
// owner the id. If it is `whole`, it gives its name, description, prefab and properties too.
sim_entity *sim_body_copy(const sim *world, const sim_entity *entity, bool whole);
void sim_body_free_copy(sim_entity *copy);

pb_visibility sim_prefab_visibility(const sim_entity *entity);

// Whether a body's team is not the one that its prefab gave it.
bool sim_body_has_own_team(const sim_entity *instance);
