// Describes a whole world, for restore.c to build it again.

#include "saving.h"

#include "game.h"
#include "pendulums.h"
#include "players.h"

static ProtobufCBinaryData copy_of(const buffer *bytes, arena *memory) {
    return (ProtobufCBinaryData){bytes->size, arena_copy(memory, bytes->data, bytes->size)};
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

pb_saved_body *save_body_state(const sim *world, const body *self, arena *memory) {
    const physics_state *state = self->state;
    pb_saved_body *out = message_create(&pb_saved_body_descriptor, memory);
    out->x = wire_float(state->position.x);
    out->y = wire_float(state->position.y);
    out->angle = wire_float(state->angle);
    out->velocity_x = wire_float(state->velocity.x);
    out->velocity_y = wire_float(state->velocity.y);
    out->angular_velocity = wire_float(state->angular_velocity);
    out->asleep = !physics_body_is_awake(world_physics(world), self->handle);
    out->stopped = state->stopped;
    out->crushed = state->crushed;
    out->parent = self->parent;
    return out;
}

pb_saved_joint *save_joint_state(const sim *world, const joint *self, arena *memory) {
    physics_joint_def def = physics_joint_describe(world_physics(world), self->handle);
    pb_saved_joint *out = message_create(&pb_saved_joint_descriptor, memory);
    out->axis = def.type == PHYSICS_PRISMATIC || def.type == PHYSICS_WHEEL ? vec2_in(memory, def.axis) : NULL;
    out->length = def.length;
    out->angle = -def.twist;
    return out;
}

void save_make_room(pb_saved_world *out, size_t body_count, size_t joint_count, arena *memory) {
    out->bodies = arena_alloc(memory, body_count * sizeof *out->bodies);
    out->targets = arena_alloc(memory, body_count * sizeof *out->targets);
    out->pendulums = arena_alloc(memory, body_count * sizeof *out->pendulums);
    out->joints = arena_alloc(memory, joint_count * sizeof *out->joints);
}

static void save_contents(const sim *world, pb_saved_world *out, arena *memory) {
    save_make_room(out, sim_body_count(world), sim_joint_count(world), memory);
    for (size_t i = 0; i < sim_body_count(world); i++) {
        const body *self = body_at(world, i);
        pb_saved_body *entry = out->bodies[out->n_bodies++] = save_body_state(world, self, memory);
        entry->info = copy_of(&self->entity.description, memory);
        entry->properties = properties_save(&self->properties, &entry->n_properties, memory);
    }
    for (size_t i = 0; i < sim_joint_count(world); i++) {
        const joint *self = (const joint *)sim_joint_at(world, i);
        pb_saved_joint *entry = out->joints[out->n_joints++] = save_joint_state(world, self, memory);
        entry->info = copy_of(&self->entity.description, memory);
    }
    EACH_BEHAVIOUR_LIST (list, world) {
        for (size_t i = 0; list->type->save && i < list->listed.count; i++) {
            const behaviour *self = list->listed.items[i];
            size_t place = registry_position(&bodies_of(world)->all, self->body->entity.id);
            list->type->save(self, out->bodies[place], out, memory);
        }
    }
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
    size_t count;
    const physics_overlap *pairs = physics_world_overlaps(physics, &count);
    out->n_overlaps = out->n_overlap_shapes = 2 * count;
    out->overlaps = arena_alloc(memory, out->n_overlaps * sizeof *out->overlaps);
    out->overlap_shapes = arena_alloc(memory, out->n_overlaps * sizeof *out->overlap_shapes);
    for (size_t i = 0; i < count; i++) {
        out->overlaps[2 * i] = pairs[i].sensor;
        out->overlaps[2 * i + 1] = pairs[i].visitor;
        out->overlap_shapes[2 * i] = pairs[i].sensor_shape;
        out->overlap_shapes[2 * i + 1] = pairs[i].visitor_shape;
    }
}

static pb_saved_world *save_world(const sim *world, bool with_connections, arena *memory) {
    pb_saved_world *out = message_create(&pb_saved_world_descriptor, memory);
    out->with_connections = with_connections;
    out->settings = config_describe(world_config_of(world), memory);
    prefabs_describe(world, out->settings, memory);
    out->properties = properties_save(sim_world_properties(world), &out->n_properties, memory);
    out->player_area = save_area(&sim_settings_of(world)->player_area, memory);
    out->tick = sim_tick(world);
    out->paused = sim_is_paused(world);
    out->last_body = bodies_of(world)->all.last_id;
    out->last_joint = bodies_of(world)->joints.last_id;
    out->last_pendulum = behaviour_list_of(world, &pendulum_behaviour)->last_id;
    save_contents(world, out, memory);
    if (!with_connections)
        save_schedule(world_schedule(world), out, memory);
    save_overlaps(world_physics(world), out, memory);
    return out;
}

static pb_checkpoint *save(const sim *world, bool with_connections, arena *memory) {
    pb_checkpoint *out = message_create(&pb_checkpoint_descriptor, memory);
    out->world = save_world(world, with_connections, memory);
    players_save(world, out, memory);
    return out;
}

pb_checkpoint *sim_save(const sim *world, arena *memory) {
    pb_checkpoint *out = save(world, false, memory);
    save_scene(world, out, memory);
    return out;
}

pb_checkpoint *save_with_connections(const sim *world, arena *memory) {
    return save(world, true, memory);
}
