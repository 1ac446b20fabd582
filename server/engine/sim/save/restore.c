// Builds a world from what save.c wrote.

#include "saving.h"

#include "capacity.h"
#include "joint_reading.h"
#include "joints.h"
#include "spawn.h"

#define LAST_TICK 1e15 // Ticks stay exact as doubles.

typedef struct {
    sim *world;
    const pb_saved_world *saved;
    bool trusted;
    arena *memory; // for one item at a time
    uint32_t last_body;
} restoration;

static physics_state state_of(const sim *world, const pb_saved_body *saved) {
    // Box2D slows a body to the limit in its next step, so nothing is lost beyond twice that.
    double speed = 2 * PHYSICS_MAX_TRANSLATION / world_dt(world),
           spin = 2 * PHYSICS_MAX_ROTATION / world_dt(world);
    return (physics_state){
        .position = {state_clamp(saved->x, FARTHEST), state_clamp(saved->y, FARTHEST)},
        .angle = state_clamp(saved->angle, MAX_ANGLE),
        .velocity = vec2_limit(
            vec2_of(state_clamp(saved->velocity_x, FASTEST), state_clamp(saved->velocity_y, FASTEST)), speed),
        .angular_velocity = state_clamp(saved->angular_velocity, spin),
        .awake = !saved->asleep,
        .stopped = saved->stopped,
        .crushed = saved->crushed};
}

static bool take_id(restoration *job, uint32_t id, fault *why) {
    if (id <= job->last_body)
        return fault_invalid(why, "id", "must be above %u, got %u", job->last_body, id);
    job->last_body = id;
    return true;
}

static bool restore_body(restoration *job, size_t index, fault *why) {
    sim *world = job->world;
    const pb_saved_body *saved = job->saved->bodies[index];
    if (is_in_seed(saved) && body_with_id(world, saved->id))
        return take_id(job, saved->id, why);
    const pb_body_info *info = state_unpack(&pb_body_info_descriptor, saved->info, job->memory, why);
    if (!info)
        return false;
    if (!info->body)
        return fault_invalid(why, "", "is incomplete");
    if (!take_id(job, info->id, why))
        return false;
    bodies_of(world)->all.claimed = info->id;
    physics_state state = state_of(world, saved);
    saved_body from = {saved, info, {.position = state.position, .angle = state.angle}, job->trusted};
    EACH_BEHAVIOUR_LIST (list, world) {
        if (list->type->restore_body && !list->type->restore_body(world, &from, why))
            return false;
    }
    if (body_with_id(world, info->id))
        return true;
    body_draft draft = {info->body, .restored = &from};
    return spawn_read(world, &draft, why) && spawn_check_room(world, &draft, why) &&
           spawn_body(world, &draft);
}

static bool restore_properties(restoration *job, size_t index, fault *why) {
    const pb_saved_body *saved = job->saved->bodies[index];
    return properties_restore(&bodies_of(job->world)->totals.properties,
                              &body_at(job->world, index)->properties, saved->properties, saved->n_properties,
                              MAX_BODY_PROPERTIES, why);
}

static vec2 restore_anchor(const pb_vec2 *saved) {
    vec2 anchor = vec2_from(saved);
    return vec2_of(state_clamp(anchor.x, FARTHEST), state_clamp(anchor.y, FARTHEST));
}

static bool restore_joint(restoration *job, size_t index, fault *why) {
    sim *world = job->world;
    const pb_saved_joint *saved = job->saved->joints[index];
    const pb_joint_info *info = state_unpack(&pb_joint_info_descriptor, saved->info, job->memory, why);
    if (!info)
        return false;
    if (!info->joint)
        return fault_invalid(why, "", "is incomplete");
    if (!ids_skip_to(&bodies_of(world)->joints.last_id, info->id, why))
        return false;
    joint_draft draft;
    body *a = body_find_id(world, info->body_a, "bodyA", why);
    body *b = a ? body_find_id(world, info->body_b, "bodyB", why) : NULL;
    if (!b || !joint_check_ends(a, b, why) || !joint_read(&draft, world, info->joint, why) ||
        !check_direction(saved->axis, vec2_of(1, 0), &draft.def.axis, "axis", why) ||
        !capacity_check_joint(world, info->joint->name, why))
        return false;
    draft.def.anchor_a = restore_anchor(info->local_anchor_a);
    draft.def.anchor_b = restore_anchor(info->local_anchor_b);
    draft.def.length = clamp(saved->length, 0, FARTHEST);
    draft.def.twist = -state_clamp(saved->angle, MAX_ANGLE);
    return joint_create(world, info->joint, draft.def, a, b);
}

static bool restore_behaviours(restoration *job, fault *why) {
    EACH_BEHAVIOUR_LIST (list, job->world) {
        if (list->type->restore && !list->type->restore(job->world, job->saved, why))
            return false;
    }
    return true;
}

// This comes last, as joints and behaviours wake a body or change how it moves.
static void restore_motion(sim *world, const pb_saved_body *saved, const body *self) {
    physics_state state = state_of(world, saved);
    state.angular_velocity *= !self->fixed_rotation;
    physics_body_resume(world_physics(world), self->handle, &state);
}

static bool restore_each(restoration *job, const char *list, size_t count,
                         bool (*restore)(restoration *job, size_t index, fault *why), fault *why) {
    for (size_t i = 0; i < count; i++) {
        bool restored = restore(job, i, why);
        arena_reset(job->memory);
        if (!restored)
            return fault_within(why, "%s[%zu]", list, i);
    }
    return true;
}

static bool restore_area(const pb_saved_area *saved, sim *world, fault *why) {
    if (!saved)
        return true;
    pb_area source = PB_AREA_INIT;
    source.width = saved->width;
    source.height = saved->height;
    PB_SET(&source, margin, saved->margin);
    source.anchor_case = saved->center ? PB_AREA_ANCHOR_CENTER : PB_AREA_ANCHOR_NOT_SET;
    source.center = saved->center;
    sim_area area;
    if (!sim_read_area(world, &source, &area, why))
        return fault_within(why, "playerArea");
    area.kind = saved->followed ? SIM_AREA_FOLLOWS_BODY : area.kind;
    area.followed = saved->followed;
    world_set_player_area(world, area);
    return true;
}

// Each stands for a contact, and can become an event.
static bool check_overlaps(const restoration *job, fault *why) {
    size_t count = job->saved->n_overlaps / 2;
    uint32_t most = world_config_of(job->world)->limits.contacts;
    return job->trusted || count <= most ||
           fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "overlaps",
                     "must be at most %u pairs (--max-contacts), got %zu", most, count);
}

static void resume_physics(restoration *job) {
    const pb_saved_world *saved = job->saved;
    for (size_t i = 0; i < saved->n_bodies; i++)
        restore_motion(job->world, saved->bodies[i], body_at(job->world, i));
    size_t count = saved->n_overlaps / 2;
    physics_overlap *overlaps = arena_alloc(job->memory, count * sizeof *overlaps);
    const uint32_t *shapes = saved->n_overlap_shapes == saved->n_overlaps ? saved->overlap_shapes : NULL;
    for (size_t i = 0; i < count; i++)
        overlaps[i] = (physics_overlap){saved->overlaps[2 * i], saved->overlaps[2 * i + 1],
                                        shapes ? shapes[2 * i] : 0, shapes ? shapes[2 * i + 1] : 0};
    physics_world_resume(world_physics(job->world), saved->tick, overlaps, count);
    arena_reset(job->memory);
}

// Joints come before behaviours, which may make a body kinematic and so unfit for a new joint.
bool restore_world(sim *world, const pb_saved_world *saved, bool trusted, fault *why) {
    restoration job = {world, saved, trusted, .memory = world_scratch(world)};
    world_set_tick(world, saved->tick);
    sim_set_paused(world, true); // The limit on spawns is for a running world.
    bool filled = check_range((double)saved->tick, 0, LAST_TICK, "tick", why) && check_overlaps(&job, why) &&
                  restore_area(saved->player_area, world, why) &&
                  restore_each(&job, "bodies", saved->n_bodies, restore_body, why) &&
                  restore_each(&job, "bodies", saved->n_bodies, restore_properties, why) &&
                  properties_restore(&bodies_of(world)->totals.properties, &bodies_of(world)->properties,
                                     saved->properties, saved->n_properties, MAX_WORLD_PROPERTIES, why) &&
                  restore_each(&job, "joints", saved->n_joints, restore_joint, why) &&
                  restore_behaviours(&job, why) &&
                  ids_resume(&bodies_of(world)->all.last_id, saved->last_body, "lastBody", why) &&
                  ids_resume(&bodies_of(world)->joints.last_id, saved->last_joint, "lastJoint", why);
    if (filled)
        resume_physics(&job);
    sim_set_paused(world, saved->paused);
    return filled;
}
