#include "body.h"

#include "checks.h"
#include "sim_predict.h"

#include <stdarg.h>
#include <stdio.h>

bodies *bodies_create(const sim_limits *limits) {
    bodies *self = alloc(sizeof *self);
    self->all = (registry){"body", PB_ERROR_CODE_UNKNOWN_BODY, limits->bodies, .flag = "--max-bodies"};
    self->joints = (registry){"joint", PB_ERROR_CODE_UNKNOWN_JOINT, limits->joints, .flag = "--max-joints"};
    return self;
}

void bodies_free(bodies *self) {
    for (size_t i = 0; i < registry_count(&self->all); i++) {
        body *each = (body *)registry_at(&self->all, i);
        free(each->joints.items);
        properties_free(NULL, &each->properties);
    }
    for (size_t i = 0; i < self->prefabs.count; i++) {
        prefab *each = &self->prefabs.items[i];
        free(each->entity.name);
        buffer_free(&each->entity.description);
        buffer_free(&each->source);
    }
    free(self->prefabs.items);
    properties_free(NULL, &self->properties);
    registry_free_all(&self->all);
    registry_free_all(&self->joints);
    shapes_free(&self->shapes);
    free(self->breakable.items);
    free(self->stale_owners.items);
    free(self->superseded.items);
    free(self);
}

body *body_with_id(const sim *world, uint32_t id) {
    return (body *)registry_get(&bodies_of(world)->all, id);
}

body *body_get(const sim *world, const pb_ref *ref) {
    return (body *)registry_look_up(&bodies_of(world)->all, ref);
}

body *body_find(const sim *world, const pb_ref *ref, const char *path, fault *why) {
    return (body *)registry_find(&bodies_of(world)->all, ref, path, why);
}

body *body_find_id(const sim *world, uint32_t id, const char *path, fault *why) {
    pb_ref ref = ref_to_id(id);
    return body_find(world, &ref, path, why);
}

void bodies_count_visibility(sim *world, pb_visibility visibility, int change) {
    body_totals *totals = &bodies_of(world)->totals;
    totals->hidden += visibility != PB_VISIBILITY_EVERYONE ? (size_t)change : 0;
    totals->by_sight += visibility == PB_VISIBILITY_LINE_OF_SIGHT ? (size_t)change : 0;
}

static const bodies *prefabs_keeper(const sim *world) {
    const sim *original = bodies_of(world)->original;
    return bodies_of(original ? original : world);
}

static int compare_with_prefab(const void *name, const void *other) {
    return strcmp(name, ((const prefab *)other)->entity.name);
}

const prefab *prefab_named(const sim *world, const char *name) {
    const bodies *self = prefabs_keeper(world);
    size_t place;
    return ARRAY_SEARCH(&self->prefabs, name, compare_with_prefab, &place) ? &self->prefabs.items[place]
                                                                           : NULL;
}

bool body_refuse(const body *self, const char *path, fault *why, const char *because, ...) {
    char reason[sizeof why->message];
    va_list arguments;
    va_start(arguments, because);
    vsnprintf(reason, sizeof reason, because, arguments);
    va_end(arguments);
    if (self->entity.name[0])
        return fault_set(why, PB_ERROR_CODE_UNSUITABLE_BODY, path, "body \"%s\" %s", self->entity.name,
                         reason);
    return fault_set(why, PB_ERROR_CODE_UNSUITABLE_BODY, path, "body %u %s", self->entity.id, reason);
}

vec2 body_to_local(const body *self, vec2 point) {
    return vec2_rotate(vec2_sub(point, self->state->position), -self->state->angle);
}

vec2 body_to_world(const body *self, vec2 point) {
    return vec2_add(self->state->position, vec2_rotate(point, self->state->angle));
}

vec2 body_velocity_at(const body *self, vec2 point) {
    vec2 arm = vec2_sub(point, body_to_world(self, self->mass->center));
    return vec2_add_scaled(self->state->velocity, vec2_left(arm), self->state->angular_velocity);
}

const joint_list *body_joints(sim *world, body *self) {
    for (size_t i = 0; self->model && i < self->model->joints.count; i++)
        registry_get(&bodies_of(world)->joints, self->model->joints.items[i]->entity.id);
    self->model = NULL;
    return &self->joints;
}

static void copy_welded(sim *trial, body *first) {
    ARRAY(body *) waiting = {0};
    *ARRAY_PUSH(&waiting) = first;
    while (waiting.count > 0) {
        body *self = waiting.items[--waiting.count];
        if (self->type == PHYSICS_STATIC || self->welds_copied)
            continue;
        self->welds_copied = true;
        const joint_list *joints = body_joints(trial, self);
        for (size_t i = 0; i < joints->count; i++) {
            const joint *each = joints->items[i];
            if (each->is_weld)
                *ARRAY_PUSH(&waiting) = each->a == self ? each->b : each->a;
        }
    }
    free(waiting.items);
}

void body_note_weld(sim *world, body *a, body *b) {
    if (a->welds_copied != b->welds_copied)
        copy_welded(world, a->welds_copied ? b : a);
}

physics_load body_load(sim *world, body *self) {
    if (bodies_of(world)->original)
        copy_welded(world, self);
    physics_load load;
    physics_body_load(world_physics(world), self->handle, &load);
    return load;
}

physics_body_id bodies_ground(sim *world) {
    bodies *self = bodies_of(world);
    if (!self->ground.slot)
        self->ground = physics_body_create(world_physics(world), &(physics_body_def){.type = PHYSICS_STATIC});
    return self->ground;
}

// As it is seen from outside.

uint64_t sim_description_version(const sim *world) {
    return bodies_of(world)->description_version;
}

size_t sim_body_count(const sim *world) {
    return registry_count(&bodies_of(world)->all);
}

const sim_entity *sim_body_at(const sim *world, size_t index) {
    return registry_at(&bodies_of(world)->all, index);
}

const sim_entity *sim_body_with_id(const sim *world, uint32_t id) {
    return registry_get(&bodies_of(world)->all, id);
}

const sim_entity *sim_body_find(const sim *world, const pb_ref *ref, fault *why) {
    return registry_find(&bodies_of(world)->all, ref, "", why);
}

uint64_t sim_bodies_version(const sim *world) {
    return 1 + 2 * (uint64_t)bodies_of(world)->all.last_id - sim_body_count(world);
}

sim_state sim_body_state(const sim_entity *entity) {
    return sim_watched_state(sim_body_watch(entity));
}

sim_watch sim_body_watch(const sim_entity *entity) {
    return (sim_watch){((const body *)entity)->state};
}

sim_state sim_watched_state(sim_watch watch) {
    const physics_state *state = watch.state;
    return (sim_state){.x = wire_float(state->position.x),
                       .y = wire_float(state->position.y),
                       .angle = wire_angle(state->angle),
                       .velocity_x = wire_float(state->velocity.x),
                       .velocity_y = wire_float(state->velocity.y),
                       .angular_velocity = wire_float(state->angular_velocity),
                       .asleep = !state->awake};
}

sim_damping sim_body_damping(const sim_entity *entity) {
    const body *self = (const body *)entity;
    return self->type == PHYSICS_DYNAMIC ? self->damping : (sim_damping){0};
}

bool sim_body_is_seat(const sim_entity *entity) {
    return ((const body *)entity)->seat;
}

uint32_t sim_body_last_input(const sim_entity *entity) {
    return ((const body *)entity)->last_input;
}

size_t sim_seat_count(const sim *world) {
    return bodies_of(world)->totals.seats;
}

// Every joint has such a body: a dynamic one, or one that was until a behaviour took charge of it.
static bool files_joints(const body *self) {
    return self->type == PHYSICS_DYNAMIC || self->driver;
}

const sim_entity *sim_body_next_joint(const sim_entity *entity, size_t *cursor, uint32_t *other) {
    const body *self = (const body *)entity;
    while (files_joints(self) && *cursor < self->joints.count) {
        const joint *next = self->joints.items[(*cursor)++];
        if (next->a == self || !files_joints(next->a)) {
            *other = (next->a == self ? next->b : next->a)->entity.id;
            return &next->entity;
        }
    }
    return NULL;
}

size_t sim_joint_count(const sim *world) {
    return registry_count(&bodies_of(world)->joints);
}

const sim_entity *sim_joint_at(const sim *world, size_t index) {
    return registry_at(&bodies_of(world)->joints, index);
}

uint64_t sim_properties_version(const sim *world) {
    return bodies_of(world)->totals.properties.version;
}

const sim_properties *sim_world_properties(const sim *world) {
    return &bodies_of(world)->properties;
}

const sim_properties *sim_body_properties(const sim_entity *entity) {
    return &((const body *)entity)->properties;
}

uint32_t sim_body_team(const sim_entity *entity) {
    return ((const body *)entity)->team;
}

pb_visibility sim_body_visibility(const sim_entity *entity) {
    return ((const body *)entity)->visibility;
}

size_t sim_prefab_count(const sim *world) {
    return prefabs_keeper(world)->prefabs.count;
}

const sim_entity *sim_prefab_at(const sim *world, size_t index) {
    return &prefabs_keeper(world)->prefabs.items[index].entity;
}

uint32_t sim_body_prefab(const sim_entity *entity) {
    const body *self = (const body *)entity;
    return self->is_instance ? self->prefab->entity.id : 0;
}

pb_visibility sim_prefab_visibility(const sim_entity *entity) {
    return ((const prefab *)entity)->visibility;
}

bool sim_body_has_own_team(const sim_entity *instance) {
    const body *self = (const body *)instance;
    return self->team != self->prefab->team;
}

sim_secrets sim_secrets_of(const sim *world) {
    const body_totals *totals = &bodies_of(world)->totals;
    return (sim_secrets){totals->hidden > 0, totals->by_sight > 0, totals->properties.restricted};
}

bool sim_limits_player_view(const sim *world) {
    return sim_settings_of(world)->player_area.kind != SIM_AREA_NONE || bodies_of(world)->totals.hidden > 0;
}

uint64_t sim_teleports(const sim *world) {
    return bodies_of(world)->teleports;
}

uint64_t sim_body_teleported(const sim_entity *entity) {
    return ((const body *)entity)->teleported;
}

void sim_observe_removals(sim *world, sim_removal_observer observer) {
    bodies_of(world)->removals = observer;
}

bool sim_body_is_static(const sim_entity *entity) {
    return ((const body *)entity)->type == PHYSICS_STATIC;
}

bool sim_body_is_kinematic(const sim_entity *entity) {
    return ((const body *)entity)->type == PHYSICS_KINEMATIC;
}

uint32_t sim_body_parent(const sim_entity *entity) {
    return ((const body *)entity)->parent;
}

bool sim_bodies_touch(const sim *world, const sim_entity *a, const sim_entity *b) {
    return physics_body_touches(world_physics(world), ((const body *)a)->handle, ((const body *)b)->handle);
}
