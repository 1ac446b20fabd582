// Finds seats that give a player more than a game is likely to mean.

#include "ownership.h"

#include <stdio.h>

static bool has_no_limits(const sim *world, const body *seat) {
    (void)world;
    const body_limits *limits = &seat->limits;
    return limits->along.count > 0 && limits->linear.speed == 0 && limits->linear.acceleration == 0 &&
           limits->linear.effort == 0;
}

// A force limit below its weight keeps it down. Its own axes can come to point anywhere.
static bool can_fly(const sim *world, const body *seat) {
    const body_limits *limits = &seat->limits;
    physics_load load;
    physics_body_load(world_physics(world), seat->handle, &load);
    axes along = limits->along;
    if (limits->local && along.count == 1)
        along = (axes){seat->fixed_rotation ? 1 : 2, vec2_rotate(along.direction, seat->state->angle)};
    return vec2_length(axes_project(along, load.gravity)) > 1e-6 &&
           (limits->linear.effort == 0 || limits->linear.effort > load.mass * vec2_length(load.gravity));
}

static const struct {
    bool (*applies)(const sim *world, const body *seat);
    const char *text;
} warnings[] = {
    {has_no_limits,
     "has no limits, so a player can go as fast as the tick rate allows; give it limits.maxSpeed"},
    {can_fly, "can fly, as a player may drive it against gravity; to stop that, give it limits.axes"},
};

void sim_warn_of_seats(const sim *world, pb_world_info *info, arena *memory) {
    info->warnings = arena_alloc(memory, COUNT_OF(warnings) * sizeof *info->warnings);
    for (size_t kind = 0; kind < COUNT_OF(warnings); kind++) {
        const body *first = NULL;
        size_t count = 0;
        for (size_t i = 0; i < sim_body_count(world); i++) {
            const body *each = body_at(world, i);
            if (each->seat && !each->driver && warnings[kind].applies(world, each) && count++ == 0)
                first = each;
        }
        if (!first)
            continue;
        char others[48] = "";
        if (count > 1)
            snprintf(others, sizeof others, " (and %zu more)", count - 1);
        fault said;
        body_refuse(first, "", &said, "is a seat that %s%s", warnings[kind].text, others);
        info->warnings[info->n_warnings++] = arena_copy(memory, said.message, sizeof said.message);
    }
}
