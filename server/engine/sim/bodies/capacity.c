#include "capacity.h"

#include "bounds.h"

static bool check_spawn_rate(const sim *world, fault *why) {
    uint32_t most = world_config_of(world)->limits.spawns_per_tick;
    return sim_is_paused(world) || bodies_of(world)->totals.spawns < most ||
           fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "",
                     "a running world takes at most %u new bodies and joints a tick (--max-spawns)", most);
}

void capacity_count_spawn(sim *world) {
    bodies_of(world)->totals.spawns += !sim_is_paused(world);
}

bool capacity_check_description(const sim *world, size_t more_bytes, fault *why) {
    return bodies_of(world)->totals.description_bytes + more_bytes <= MAX_DESCRIPTION_BYTES ||
           fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "",
                     "a world holds at most %d MiB of shapes and user data", MAX_DESCRIPTION_BYTES >> 20);
}

bool capacity_check_body(const sim *world, const pb_body *source, bool trusted, fault *why) {
    if (bodies_of(world)->totals.parts + bodies_of(world)->shapes.parts > MAX_PARTS)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "shapes",
                         "a world holds at most %d circles, convex pieces and edges", MAX_PARTS);
    return (trusted ||
            capacity_check_description(world, protobuf_c_message_get_packed_size(&source->base), why)) &&
           registry_can_add(&bodies_of(world)->all, source->name, why) && check_spawn_rate(world, why);
}

bool capacity_check_joint(const sim *world, const char *name, fault *why) {
    return registry_can_add(&bodies_of(world)->joints, name, why) && check_spawn_rate(world, why);
}

static bool is_piled(const sim *world, const body *self, vec2 point) {
    size_t count = physics_world_count_at(world_physics(world), point, MAX_PILE, &self->entity.id, 1);
    const sim *original = bodies_of(world)->original;
    const id_list *copied = &bodies_of(world)->all.copied;
    if (original)
        count +=
            physics_world_count_at(world_physics(original), point, MAX_PILE, copied->items, copied->count);
    return count >= MAX_PILE;
}

bool capacity_check_pile(const sim *world, const body *self, const physics_state *pose, vec2 center,
                         const char *path, fault *why) {
    if (self->type == PHYSICS_STATIC || self->parts == 0)
        return true;
    bool piled = is_piled(world, self, vec2_add(pose->position, vec2_rotate(center, pose->angle))) ||
                 (vec2_distance(center, self->core) > MIN_THICKNESS &&
                  is_piled(world, self, vec2_add(pose->position, vec2_rotate(self->core, pose->angle))));
    return !piled || fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, path,
                               "%d shapes already lie on top of each other there", MAX_PILE);
}
