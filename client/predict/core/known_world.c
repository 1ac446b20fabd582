#include "known_world.h"

#include "message.h"

enum { MOST_TELEPORTED = 4096 };

static void free_body(const void *item) {
    buffer_free(&((known_body *)item)->info);
}

static void free_joint(const void *item) {
    buffer_free(&((known_joint *)item)->info);
}

void known_world_init(known_world *self) {
    *self = (known_world){.bodies = {.item_size = sizeof(known_body), .release = free_body},
                          .joints = {.item_size = sizeof(known_joint), .release = free_joint}};
    mirror_init(&self->mirror);
}

void known_world_free(known_world *self) {
    mirror_free(&self->mirror);
    id_table_clear(&self->bodies);
    id_table_clear(&self->joints);
    free(self->teleported.items);
}

static void take_in(box2 *box, detent_vec2 point, double radius) {
    *box = (box2){{lesser(box->lower.x, point.x - radius), lesser(box->lower.y, point.y - radius)},
                  {greater(box->upper.x, point.x + radius), greater(box->upper.y, point.y + radius)}};
}

static void measure(known_body *self, const detent_body *body) {
    box2 box = {0}; // with the origin, as it may have no shapes
    for (size_t i = 0; i < body->shape_count; i++) {
        const detent_shape *shape = &body->shapes[i];
        if (shape->kind == DETENT_SHAPE_CIRCLE)
            take_in(&box, shape->center, shape->radius);
        for (size_t k = 0; k < shape->vertex_count; k++)
            take_in(&box, shape->vertices[k], 0);
    }
    self->center = vec2_scale(vec2_add(box.lower, box.upper), 0.5);
    self->radius = vec2_distance(box.lower, box.upper) / 2;
}

static void define(known_world *self, const pb_body_info *info) {
    known_body *known = id_table_find(&self->bodies, info->id);
    const detent_body *body = id_table_find(&self->mirror.bodies, info->id);
    const pb_body *source = info->body;
    known->info.size = 0;
    message_encode(&known->info, &info->base);
    measure(known, body);
    known->made_at = source->position ? vec2_of(source->position->x, source->position->y) : vec2_of(0, 0);
    known->made_angle = source->angle;
    known->brief = PB_GET(source, lifetime, 0) || PB_GET(source, destroy_on_contact, false);
}

// A full snapshot adds bodies that are known already, and these keep what snapshots do not say.
static void add_bodies(known_world *self, const pb_snapshot *snapshot) {
    id_table old = self->bodies;
    for (size_t i = 0; i < snapshot->n_added_bodies; i++) {
        uint32_t id = snapshot->added_bodies[i]->id;
        old.items = self->bodies.items; // They may have moved.
        if (!id_table_find(&old, id))
            *(known_body *)id_table_add(&self->bodies) = (known_body){id, .is_new = true};
    }
    if (self->bodies.count > old.count)
        id_table_sort(&self->bodies);
    for (size_t i = 0; i < snapshot->n_added_bodies; i++)
        define(self, snapshot->added_bodies[i]);
    for (size_t i = 0; i < snapshot->n_updated_bodies; i++)
        define(self, snapshot->updated_bodies[i]);
}

static void add_joints(known_world *self, const pb_snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->n_added_joints; i++) {
        const pb_joint_info *info = snapshot->added_joints[i];
        known_joint *joint = id_table_add(&self->joints);
        *joint = (known_joint){info->id, .body_a = info->body_a, .body_b = info->body_b};
        message_encode(&joint->info, &info->base);
    }
    if (snapshot->n_added_joints > 0)
        id_table_sort(&self->joints);
}

static bool is_missing_from(const void *item, const void *table) {
    return !id_table_find(table, *(const uint32_t *)item);
}

void known_world_apply(known_world *self, pb_snapshot *snapshot) {
    bool sound = mirror_apply(&self->mirror, snapshot, &(fault){0});
    if (!sound || snapshot->full)
        id_table_clear(&self->joints);
    else
        id_table_remove(&self->joints, snapshot->removed_joints, snapshot->n_removed_joints);
    if (!sound || snapshot->full || snapshot->n_removed_bodies + snapshot->n_left_bodies > 0)
        id_table_remove_if(&self->bodies, is_missing_from, &self->mirror.bodies);
    if (!sound)
        return;
    add_bodies(self, snapshot);
    add_joints(self, snapshot);
    for (size_t i = 0; i < snapshot->n_teleported && self->teleported.count < MOST_TELEPORTED; i++)
        *ARRAY_PUSH(&self->teleported) = snapshot->teleported[i];
}

vec2 known_body_center(const known_body *self, vec2 position, double angle) {
    return vec2_add(position, vec2_rotate(self->center, angle));
}
