// Replaces a live world's insides with ones that are built from its own save, so that a recording can begin.
//
// All that decides the world's course from here on must pass through the save, or a replay would lack it. The
// rest stays where it is (players, scheduled commands, events and reserved ids), or is copied over here.

#include "create.h"
#include "journal.h"
#include "players.h"
#include "saving.h"

static void swap_properties(sim_properties *a, sim_properties *b) {
    sim_properties was = *a;
    *a = *b;
    *b = was;
}

// The two have the same properties, but only the old ones have the versions that clients were sent.
static void carry_over_bodies(sim *fresh, const sim *world) {
    bodies_of(fresh)->totals.properties = bodies_of(world)->totals.properties;
    swap_properties(&bodies_of(fresh)->properties, &bodies_of(world)->properties);
    bodies_of(fresh)->description_version = bodies_of(world)->description_version;
    bodies_of(fresh)->teleports = bodies_of(world)->teleports;
    bodies_of(fresh)->removals = bodies_of(world)->removals;
    bodies_of(fresh)->totals.spawns = bodies_of(world)->totals.spawns;
    for (size_t i = 0; i < sim_body_count(world); i++) {
        body *old = body_at(world, i), *self = body_at(fresh, i);
        swap_properties(&self->properties, &old->properties);
        self->is_instance = old->is_instance;
        self->entity.version = old->entity.version;
        self->teleported = old->teleported;
        self->last_input = old->last_input;
        self->owner = old->owner;
    }
    physics_world_copy_history(world_physics(fresh), world_physics(world));
    physics_world_copy_contacts(world_physics(fresh), world_physics(world));
}

bool sim_rebuild(sim *world, fault *why) {
    const world_config *config = world_config_of(world);
    arena memory = {0};
    pb_checkpoint *saved = save_with_connections(world, &memory);
    sim *fresh = create_from_checkpoint(saved, &config->limits, config->revision, true, why);
    bool built = fresh != NULL;
    if (built) {
        carry_over_bodies(fresh, world);
        world_swap_bodies(world, fresh);
        sim_destroy(fresh);
        journal_begin(world, PB_NEW(recording_start, .source_case = PB_RECORDING_START_SOURCE_CHECKPOINT,
                                    .checkpoint = saved));
    }
    arena_free(&memory);
    return built;
}
