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

static bool check_one_more(const sim *world, registry *list, sim_id_series series, const char *name,
                           fault *why) {
    return registry_can_add(list, name, why) &&
           world_check_id(world, series, (uint64_t)list->last_id + 1, why) && check_spawn_rate(world, why);
}

bool capacity_check_body(const sim *world, const pb_body *source, bool trusted, fault *why) {
    if (bodies_of(world)->totals.parts + bodies_of(world)->shapes.parts > MAX_PARTS)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "shapes",
                         "a world holds at most %d circles, convex pieces and edges", MAX_PARTS);
    return (trusted ||
            capacity_check_description(world, protobuf_c_message_get_packed_size(&source->base), why)) &&
           check_one_more(world, &bodies_of(world)->all, SIM_BODY_IDS, source->name, why);
}

bool capacity_check_joint(const sim *world, const char *name, fault *why) {
    return check_one_more(world, &bodies_of(world)->joints, SIM_JOINT_IDS, name, why);
}

// What a body can meet: the rest of its world, and for a trial, what is still left to the original.
static size_t find_others(const sim *world, const body *self, physics_bodies others[static 2]) {
    const bodies *part = bodies_of(world);
    others[0] = (physics_bodies){world_physics(world), &self->entity.id, 1};
    if (!part->original)
        return 1;
    others[1] =
        (physics_bodies){world_physics(part->original), part->superseded.items, part->superseded.count};
    return 2;
}

void capacity_supersede(sim *trial, const body *self) {
    id_list *list = &bodies_of(trial)->superseded;
    size_t place;
    if (bodies_of(trial)->original && !ARRAY_SEARCH(list, &self->entity.id, sim_id_order, &place))
        *ARRAY_INSERT(list, place) = self->entity.id;
}

static bool is_piled(const sim *world, const body *self, vec2 point) {
    physics_bodies others[2];
    size_t count = 0;
    for (size_t i = find_others(world, self, others); i-- > 0;)
        count += physics_count_at(&others[i], point, MAX_PILE);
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

static size_t charge_of(const sim *world, const body *self) {
    return self->type == PHYSICS_STATIC || self->placed_at == sim_tick(world) ? self->pairs : 0;
}

static size_t room_for_pairs(const sim *world, const body *self) {
    const body_totals *totals = &bodies_of(world)->totals;
    size_t most = world_config_of(world)->limits.pairs;
    size_t taken = totals->lasting_pairs + totals->passing_pairs - charge_of(world, self);
    return taken < most ? most - taken : 0;
}

size_t capacity_count_pairs(const sim *world, const body *self, const physics_body_def *def,
                            const physics_state *pose) {
    if (world_config_of(world)->limits.pairs == 0)
        return 0;
    physics_bodies others[2];
    physics_pair_search search = {pose->position, pose->angle, others, find_others(world, self, others),
                                  .enough = room_for_pairs(world, self) + 1};
    return def ? physics_count_pairs(def, &search)
               : physics_body_count_pairs(world_physics(world), self->handle, &search);
}

bool capacity_check_pairs(const sim *world, const body *self, size_t pairs, const char *path, fault *why) {
    return pairs <= room_for_pairs(world, self) ||
           fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, path, TOO_MANY_PAIRS,
                     world_config_of(world)->limits.pairs);
}

void capacity_charge_pairs(sim *world, body *self, size_t pairs) {
    body_totals *totals = &bodies_of(world)->totals;
    size_t *total = self->type == PHYSICS_STATIC ? &totals->lasting_pairs : &totals->passing_pairs;
    *total = *total - charge_of(world, self) + pairs;
    self->pairs = pairs;
    self->placed_at = sim_tick(world);
}
