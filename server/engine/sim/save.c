// Describes a whole world, for restore.c to build it again.

#include "saving.h"

#include "checks.h"
#include "message.h"

#define LIST_IN(memory, count) arena_alloc(memory, (count) * sizeof(void *))

static ProtobufCBinaryData copy_of(const buffer *bytes, arena *memory) {
    return (ProtobufCBinaryData){bytes->size, arena_copy(memory, bytes->data, bytes->size)};
}

static pb_scene *save_settings(const sim *world, arena *memory) {
    const physics_world_def *def = &world->physics_def;
    pb_scene *out = message_create(&pb_scene_descriptor, memory);
    PB_SET(out, tick_rate, world->settings.tick_rate);
    PB_SET(out, snapshot_rate, world->settings.snapshot_rate);
    PB_SET(out, velocity_iterations, (uint32_t)def->velocity_iterations);
    PB_SET(out, position_iterations, (uint32_t)def->position_iterations);
    out->gravity = vec2_in(memory, def->gravity);
    out->precision = arena_alloc(memory, sizeof *out->precision);
    *out->precision = compact_steps_describe(world->settings.precision);
    out->bounds = message_create(&pb_bounds_descriptor, memory);
    out->bounds->lower = vec2_in(memory, def->bounds.lower);
    out->bounds->upper = vec2_in(memory, def->bounds.upper);
    out->bounds->action = world->destroys_strays ? PB_BOUNDS_ACTION_DESTROY : PB_BOUNDS_ACTION_STOP;
    return out;
}

static pb_saved_area *save_area(const sim_area *area, arena *memory) {
    if (area->kind == SIM_AREA_NONE)
        return NULL;
    pb_saved_area *out = message_create(&pb_saved_area_descriptor, memory);
    out->width = 2 * area->reach.x;
    out->height = 2 * area->reach.y;
    out->margin = area->margin;
    out->center = area->kind == SIM_AREA_FOLLOWS_SEAT ? NULL : vec2_in(memory, area->center);
    out->followed = area->followed;
    return out;
}

static pb_saved_body *save_body(const sim *world, const body *self, arena *memory) {
    const physics_state *state = self->state;
    pb_saved_body *out = message_create(&pb_saved_body_descriptor, memory);
    out->info = copy_of(&self->entity.description, memory);
    out->x = outward(state->position.x);
    out->y = outward(state->position.y);
    out->angle = outward(state->angle);
    out->velocity_x = outward(state->velocity.x);
    out->velocity_y = outward(state->velocity.y);
    out->angular_velocity = outward(state->angular_velocity);
    out->asleep = !physics_body_is_awake(world->physics, self->handle);
    out->stopped = state->stopped;
    out->vehicle = self->car ? vehicle_save(self->car, memory) : NULL;
    return out;
}

static pb_saved_joint *save_joint(const sim *world, const joint *self, arena *memory) {
    physics_joint_def def = physics_joint_describe(world->physics, self->handle);
    pb_saved_joint *out = message_create(&pb_saved_joint_descriptor, memory);
    out->info = copy_of(&self->entity.description, memory);
    out->axis = def.type == PHYSICS_PRISMATIC || def.type == PHYSICS_WHEEL ? vec2_in(memory, def.axis) : NULL;
    out->length = def.length;
    out->angle = -def.twist;
    return out;
}

// Returns NULL for a target that is not to be saved.
static pb_target_progress *save_progress(const target *goal, arena *memory) {
    if (!goal->active || goal->restricted)
        return NULL;
    pb_target_progress *out = message_create(&pb_target_progress_descriptor, memory);
    out->seq = goal->origin.seq;
    out->reached = goal->reached;
    out->blocked = goal->blocked;
    return out;
}

static pb_saved_targets *save_targets(const body *self, arena *memory) {
    pb_target_progress *angular = save_progress(&self->angular.base, memory);
    pb_target_progress *linear = save_progress(&self->linear.base, memory);
    if (!angular && !linear)
        return NULL;
    pb_saved_targets *out = message_create(&pb_saved_targets_descriptor, memory);
    out->angular = angular;
    out->linear = linear;
    pb_body_targets *all = target_list_describe(self, memory);
    out->targets = message_create(&pb_body_targets_descriptor, memory);
    out->targets->body = all->body;
    out->targets->target_angle = angular ? all->target_angle : NULL;
    out->targets->target_velocity = linear ? all->target_velocity : NULL;
    out->targets->target_position = linear ? all->target_position : NULL;
    return out;
}

static void save_schedule(const schedule *queue, pb_saved_world *out, arena *memory) {
    scheduled *list = schedule_list(queue);
    out->scheduled = arena_alloc(memory, queue->heap.count * sizeof *out->scheduled);
    for (size_t i = 0; i < queue->heap.count; i++) {
        if (!list[i].origin.owned)
            out->scheduled[out->n_scheduled++] = copy_of(&list[i].message, memory);
    }
    free(list);
}

static void save_overlaps(const physics_world *physics, pb_saved_world *out, arena *memory) {
    out->n_overlaps = 2 * physics_world_overlap_count(physics);
    out->overlaps = arena_alloc(memory, out->n_overlaps * sizeof *out->overlaps);
    for (size_t i = 0; i < out->n_overlaps; i += 2) {
        physics_overlap pair = physics_world_overlap_at(physics, i / 2);
        out->overlaps[i] = pair.sensor;
        out->overlaps[i + 1] = pair.visitor;
    }
}

pb_saved_world *sim_save(const sim *world, arena *memory) {
    pb_saved_world *out = message_create(&pb_saved_world_descriptor, memory);
    out->settings = save_settings(world, memory);
    out->player_area = save_area(&world->settings.player_area, memory);
    out->tick = world->tick;
    out->paused = world->paused;
    out->last_body = world->bodies.last_id;
    out->last_joint = world->joints.last_id;
    out->last_pendulum = world->pendulums.last_id;

    out->bodies = LIST_IN(memory, sim_body_count(world));
    for (size_t i = 0; i < sim_body_count(world); i++)
        out->bodies[out->n_bodies++] = save_body(world, body_at(world, i), memory);
    out->joints = LIST_IN(memory, sim_joint_count(world));
    for (size_t i = 0; i < sim_joint_count(world); i++)
        out->joints[out->n_joints++] = save_joint(world, (const joint *)sim_joint_at(world, i), memory);
    out->pendulums = LIST_IN(memory, sim_pendulum_count(world));
    for (size_t i = 0; i < sim_pendulum_count(world); i++)
        out->pendulums[out->n_pendulums++] =
            pendulum_save((const pendulum *)sim_pendulum_at(world, i), memory);
    out->targets = LIST_IN(memory, world->steered.count);
    for (size_t i = 0; i < world->steered.count; i++) {
        if ((out->targets[out->n_targets] = save_targets(world->steered.items[i], memory)))
            out->n_targets++;
    }
    save_schedule(&world->scheduled, out, memory);
    save_overlaps(world->physics, out, memory);
    return out;
}
