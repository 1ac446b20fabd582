// What in a new world is probably a mistake.

#include "body.h"
#include "sim_players.h"

char *sim_warn_of_masses(const sim *world, arena *memory) {
    for (size_t i = 0; i < sim_body_count(world); i++) {
        const body *load = body_at(world, i);
        const body *link = body_with_id(world, physics_body_weak_link(world_physics(world), load->handle));
        if (!link)
            continue;
        fault light, said;
        body_refuse(link, "", &light, "that bears it");
        body_refuse(load, "", &said,
                    "is %.0f times as heavy as %s, which may give way; keep that mass ratio within %d",
                    load->mass->mass / link->mass->mass, light.message, PHYSICS_SOUND_MASS_RATIO);
        return arena_copy(memory, said.message, sizeof said.message);
    }
    return NULL;
}

void sim_warn(const sim *world, pb_world_info *info, arena *memory) {
    sim_warn_of_seats(world, info, memory);
    char *masses = sim_warn_of_masses(world, memory),
         **all = arena_alloc(memory, (info->n_warnings + 1) * sizeof *all);
    for (size_t i = 0; i < info->n_warnings; i++)
        all[i] = info->warnings[i];
    all[info->n_warnings] = masses;
    info->n_warnings += masses != NULL;
    info->warnings = all;
}
