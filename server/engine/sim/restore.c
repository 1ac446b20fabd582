// Builds a world from what save.c wrote, or from anything that claims to be that.

#include "saving.h"

#include "checks.h"
#include "message.h"

#define LAST_TICK 1e15 // Ticks stay exact as doubles.

typedef struct {
    sim *world;
    const pb_saved_world *saved;
    bool trusted;
    arena *memory; // for one item at a time
} restoration;

static physics_state state_of(const sim *world, const pb_saved_body *saved) {
    // Box2D slows a body to the limit in its next step, so nothing is lost beyond twice that.
    double speed = 2 * PHYSICS_MAX_TRANSLATION / world->dt, spin = 2 * PHYSICS_MAX_ROTATION / world->dt;
    return (physics_state){.position = {saving_clamp(saved->x, FARTHEST), saving_clamp(saved->y, FARTHEST)},
                           .angle = saving_clamp(saved->angle, MAX_ANGLE),
                           .velocity = vec2_limit(vec2_of(saving_clamp(saved->velocity_x, FASTEST),
                                                          saving_clamp(saved->velocity_y, FASTEST)),
                                                  speed),
                           .angular_velocity = saving_clamp(saved->angular_velocity, spin),
                           .awake = !saved->asleep,
                           .stopped = saved->stopped};
}

static bool restore_body(restoration *job, size_t index, fault *why) {
    const pb_saved_body *saved = job->saved->bodies[index];
    const pb_body_info *info = saving_unpack(&pb_body_info_descriptor, saved->info, job->memory, why);
    if (!info)
        return false;
    if (!info->body || !info->vehicle != !saved->vehicle)
        return fault_invalid(why, "", "is incomplete");
    physics_state pose = state_of(job->world, saved);
    pose = (physics_state){.position = pose.position, .angle = pose.angle};
    pb_reply unsent = PB_REPLY_INIT;
    command order = {.request = info->body, .reply = &unsent, .resumed = &pose, .trusted = job->trusted};
    return registry_skip_to(&job->world->bodies, info->id, why) &&
           (info->vehicle ? vehicles_reinstate(job->world, &order, info, why)
                          : bodies_spawn(job->world, &order, why));
}

static bool restore_joint(restoration *job, size_t index, fault *why) {
    const pb_saved_joint *saved = job->saved->joints[index];
    const pb_joint_info *info = saving_unpack(&pb_joint_info_descriptor, saved->info, job->memory, why);
    return info && (info->joint || fault_invalid(why, "", "is incomplete")) &&
           registry_skip_to(&job->world->joints, info->id, why) &&
           joints_reinstate(job->world, info, saved, why);
}

static bool restore_pendulum(restoration *job, size_t index, fault *why) {
    return pendulum_restore(job->world, job->saved->pendulums[index], why);
}

static bool restore_target(restoration *job, command_handler *set, const void *request, pb_ref **its_body,
                           const pb_target_progress *progress, body *self, fault *why) {
    if (!progress)
        return fault_invalid(why, "", "is incomplete");
    pb_ref ref = ref_to_id(self->entity.id);
    *its_body = &ref;
    bool ok = set(job->world, &(command){.request = request, .origin.seq = progress->seq}, why);
    *its_body = NULL;
    if (ok) {
        target *goal = set == targets_set_angle ? &self->angular.base : &self->linear.base;
        goal->reached = progress->reached;
        goal->blocked = progress->blocked;
    }
    return ok;
}

// Each target is set by the command that it was saved as, which is lent a `body` for the while.
#define RESTORE_TARGET(set, request, progress)                                                               \
    (!(request) || restore_target(job, set, request, &(request)->body, progress, self, why))

static bool restore_targets(restoration *job, size_t index, fault *why) {
    const pb_saved_targets *saved = job->saved->targets[index];
    const pb_body_targets *all = saved->targets;
    body *self = saving_body(job->world, all ? all->body : 0, "body", why);
    return all && self && RESTORE_TARGET(targets_set_angle, all->target_angle, saved->angular) &&
           RESTORE_TARGET(targets_set_velocity, all->target_velocity, saved->linear) &&
           RESTORE_TARGET(targets_set_position, all->target_position, saved->linear);
}

// This comes last, as joints, pendulums and targets all wake a body or change how it moves.
static bool restore_motion(restoration *job, size_t index, fault *why) {
    const pb_saved_body *saved = job->saved->bodies[index];
    body *self = body_at(job->world, index);
    physics_state state = state_of(job->world, saved);
    state.angular_velocity *= !self->fixed_rotation;
    physics_body_resume(job->world->physics, self->handle, &state);
    return !self->car || vehicle_restore(self->car, saved->vehicle, why) || fault_within(why, "vehicle");
}

static bool restore_scheduled(restoration *job, size_t index, fault *why) {
    sim *world = job->world;
    const pb_client_message *message =
        saving_unpack(&pb_client_message_descriptor, job->saved->scheduled[index], job->memory, why);
    return message && (sim_is_command(message) || fault_invalid(why, "", "is not a command")) &&
           schedule_add(&world->scheduled, message, (sim_origin){0}, world->limits.scheduled, why);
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
    sim_area *area = &world->settings.player_area;
    if (!sim_read_area(world, &source, area, why))
        return fault_within(why, "playerArea");
    area->kind = saved->followed ? SIM_AREA_FOLLOWS_BODY : area->kind;
    area->followed = saved->followed;
    return true;
}

static bool restore_last_id(registry *list, uint32_t last_id, const char *path, fault *why) {
    if (!check_range(last_id, list->last_id, UINT32_MAX, path, why))
        return false;
    list->last_id = last_id;
    return true;
}

// Each stands for a contact, and can become an event.
static bool check_overlaps(const restoration *job, fault *why) {
    size_t count = job->saved->n_overlaps / 2;
    return job->trusted || count <= job->world->limits.contacts ||
           fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "overlaps",
                     "must be at most %u pairs (--max-contacts), got %zu", job->world->limits.contacts,
                     count);
}

static void resume_physics(restoration *job) {
    const pb_saved_world *saved = job->saved;
    size_t count = saved->n_overlaps / 2;
    physics_overlap *overlaps = arena_alloc(job->memory, count * sizeof *overlaps);
    for (size_t i = 0; i < count; i++)
        overlaps[i] = (physics_overlap){saved->overlaps[2 * i], saved->overlaps[2 * i + 1]};
    physics_world_resume(job->world->physics, saved->tick, overlaps, count);
    arena_reset(job->memory);
}

// Joints come before pendulums, which may make a bob kinematic and so unfit for a new joint.
static bool fill(restoration *job, fault *why) {
    const pb_saved_world *saved = job->saved;
    sim *world = job->world;
    if (sim_body_count(world) > 0)
        return fault_invalid(why, "settings", "must hold no bodies");
    world->tick = saved->tick;
    world->paused = true; // The limit on spawns is for a running world.
    bool filled = check_range((double)saved->tick, 0, LAST_TICK, "tick", why) && check_overlaps(job, why) &&
                  restore_area(saved->player_area, world, why) &&
                  restore_each(job, "bodies", saved->n_bodies, restore_body, why) &&
                  restore_each(job, "joints", saved->n_joints, restore_joint, why) &&
                  restore_each(job, "pendulums", saved->n_pendulums, restore_pendulum, why) &&
                  restore_each(job, "targets", saved->n_targets, restore_targets, why) &&
                  restore_each(job, "bodies", saved->n_bodies, restore_motion, why) &&
                  restore_each(job, "scheduled", saved->n_scheduled, restore_scheduled, why) &&
                  restore_last_id(&world->bodies, saved->last_body, "lastBody", why) &&
                  restore_last_id(&world->joints, saved->last_joint, "lastJoint", why) &&
                  restore_last_id(&world->pendulums, saved->last_pendulum, "lastPendulum", why);
    if (!filled)
        return false;
    resume_physics(job);
    world->paused = saved->paused;
    journal_note_start(world, NULL, saved);
    return true;
}

sim *sim_restore(const pb_saved_world *saved, const sim_limits *limits, bool trusted, fault *why) {
    if (!saved->settings) {
        fault_invalid(why, "settings", "is required");
        return NULL;
    }
    sim *world = sim_create(saved->settings, limits, why);
    if (!world) {
        fault_within(why, "settings");
    } else if (!fill(&(restoration){world, saved, trusted, &world->command_memory}, why)) {
        sim_destroy(world);
        return NULL;
    }
    return world;
}
