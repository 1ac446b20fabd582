// Saves the part of a world that a player predicts, and seeds the player's own world with it.

#include "sim_predict.h"

#include "game.h"
#include "joints.h"
#include "saving.h"
#include "spawn.h"

pb_scene *sim_describe_for_player(const sim *world, arena *memory) {
    pb_scene *scene = config_describe(world_config_of(world), memory);
    prefabs_describe(world, scene, memory);
    size_t kept = 0;
    for (size_t i = 0; i < scene->n_prefabs; i++) {
        scene->prefabs[i]->value->n_properties = 0;
        if (sim_prefab_visibility(sim_prefab_at(world, i)) != PB_VISIBILITY_NOBODY)
            scene->prefabs[kept++] = scene->prefabs[i];
    }
    scene->n_prefabs = kept;
    return scene;
}

static bool is_secret(uint32_t id, sim_filter known) {
    return id != 0 && !known.admits(known.context, id);
}

static bool refers_to_secret(const pb_ref *ref, sim_filter known) {
    return ref && is_secret(ref->id, known);
}

// The character then finds its footing afresh.
static void withhold_ground(pb_saved_body *entry, sim_filter known) {
    const pb_saved_character *state = entry->character;
    if (state && (is_secret(state->ground, known) || is_secret(state->wedge, known)))
        *entry->character = *PB_NEW(saved_character, .speed = state->speed, .jump = state->jump,
                                    .drop = state->drop, .client = state->client);
}

static void withhold_references(pb_saved_targets *saved, sim_filter known) {
    pb_body_targets *all = saved->targets;
    const pb_set_target_angle *angle = all->target_angle;
    if (angle && angle->target_case == PB_SET_TARGET_ANGLE_TARGET_TRACK &&
        refers_to_secret(angle->track, known))
        all->target_angle = NULL;
    if (all->target_velocity && refers_to_secret(all->target_velocity->relative_to, known))
        all->target_velocity = NULL;
    if (is_secret(saved->carrier, known))
        saved->carrier = 0;
}

static int compare_pendulums(const void *a, const void *b) {
    return ORDER_OF((*(pb_saved_pendulum *const *)a)->id, (*(pb_saved_pendulum *const *)b)->id);
}

bool sim_body_has_glimpse(const sim_entity *entity) {
    const behaviour *each = ((const body *)entity)->behaviours;
    while (each && !(each->listed && each->type->save_glimpse))
        each = each->next;
    return each != NULL;
}

static void save_body(const sim *world, const body *self, const sim_excerpt *wanted, pb_saved_world *out,
                      arena *memory) {
    bool glimpsed = ARRAY_SEARCH(&wanted->glimpsed, &self->entity.id, sim_id_order, &(size_t){0});
    pb_saved_body *entry = out->bodies[out->n_bodies++] = save_body_state(world, self, memory);
    entry->id = self->entity.id;
    PB_SET(entry, touching, physics_body_was_touching(world_physics(world), self->handle));
    entry->parent = is_secret(self->parent, wanted->known) ? 0 : self->parent;
    for (const behaviour *each = self->behaviours; each; each = each->next) {
        behaviour_saver *save = glimpsed ? each->type->save_glimpse : each->type->save;
        if (each->listed && save)
            save(each, entry, out, memory);
    }
    withhold_ground(entry, wanted->known);
}

pb_saved_world *sim_save_excerpt(const sim *world, const sim_excerpt *wanted, arena *memory) {
    pb_saved_world *out = message_create(&pb_saved_world_descriptor, memory);
    out->with_connections = true;
    save_make_room(out, wanted->bodies.count, wanted->joints.count, memory);
    for (size_t i = 0; i < wanted->bodies.count; i++)
        save_body(world, body_with_id(world, wanted->bodies.items[i]), wanted, out, memory);
    for (size_t i = 0; i < out->n_targets; i++)
        withhold_references(out->targets[i], wanted->known);
    qsort(out->pendulums, out->n_pendulums, sizeof(void *), compare_pendulums);
    for (size_t i = 0; i < wanted->joints.count; i++) {
        const joint *self = (const joint *)registry_get(&bodies_of(world)->joints, wanted->joints.items[i]);
        out->joints[out->n_joints] = save_joint_state(world, self, memory);
        out->joints[out->n_joints++]->id = self->entity.id;
    }
    return out;
}

static int compare_with_entry(const void *id, const void *entry) {
    return ORDER_OF(*(const uint32_t *)id, (*(pb_saved_body *const *)entry)->id);
}

// A level can be large, and takes far longer to build than to compare.
static bool is_unchanged(const body *self, const pb_saved_world *seed) {
    size_t place;
    if (self->type != PHYSICS_STATIC || self->behaviours ||
        !sorted_search(&self->entity.id, seed->bodies, seed->n_bodies, sizeof(void *), compare_with_entry,
                       &place))
        return false;
    const pb_saved_body *entry = seed->bodies[place];
    const buffer *description = &self->entity.description;
    sim_state state = sim_body_state(&self->entity);
    return state.x == entry->x && state.y == entry->y &&
           fabs(angle_wrap(state.angle - entry->angle)) < 1e-6 && description->size == entry->info.len &&
           memcmp(description->data, entry->info.data, description->size) == 0;
}

static void clear(sim *world, const pb_saved_world *seed) {
    id_list doomed = {.items = arena_alloc(world_scratch(world), sim_body_count(world) * sizeof(uint32_t))};
    for (size_t i = 0; i < sim_body_count(world); i++) {
        if (!is_unchanged(body_at(world, i), seed))
            doomed.items[doomed.count++] = body_at(world, i)->entity.id;
    }
    for (size_t i = 0; i < doomed.count; i++)
        spawn_remove(world, body_with_id(world, doomed.items[i]));
    arena_reset(world_scratch(world));
    bodies_of(world)->joints.last_id = 0; // Every joint had a body that moved.
    EACH_BEHAVIOUR_LIST (list, world)
        list->last_id = 0;
}

bool sim_reseed(sim *world, const pb_saved_world *seed, fault *why) {
    pb_saved_world whole = *seed;
    whole.last_body = UINT32_MAX - 1; // Any id can be claimed.
    whole.last_joint = whole.last_pendulum = UINT32_MAX;
    clear(world, seed);
    if (!restore_world(world, &whole, true, why))
        return false;
    for (size_t i = 0; i < seed->n_bodies; i++) {
        behaviour *driver = body_at(world, i)->driver;
        if (PB_HAS(seed->bodies[i], touching))
            physics_body_assume_touching(world_physics(world), body_at(world, i)->handle,
                                         seed->bodies[i]->touching);
        if (driver && driver->type->guess)
            driver->type->guess(driver, seed->bodies[i]);
    }
    sim_clear_events(world);
    return true;
}

void sim_claim_id(sim *world, uint32_t id) {
    bodies_of(world)->all.claimed = id;
}
