#include "overlay.h"

#include "convert.h"
#include "sorted.h"

#include <math.h>

// A spawn may be missing from the first frames, as its tick has yet to come.
static const double patience = 1; // s

typedef struct {
    detent_body body;
    body_extras extras;
    double seen_at; // when it was made, or last in a frame
} spawn;

static void free_spawn(const void *item) {
    const spawn *made = item;
    convert_free_body(&made->body);
    mirror_free_extras(&made->extras);
}

void overlay_init(overlay *self) {
    *self = (overlay){.spawns = {.item_size = sizeof(spawn), .release = free_spawn}};
}

void overlay_clear(overlay *self) {
    id_table_clear(&self->spawns);
    free((void *)self->shown.items);
    overlay_init(self);
}

static bool is_forgotten(const void *item, const void *now) {
    return ((const spawn *)item)->seen_at + patience < *(const double *)now;
}

void overlay_add_spawn(overlay *self, const pb_body_info *info, double now) {
    id_table_remove_if(&self->spawns, is_forgotten, &now);
    spawn *made = id_table_add(&self->spawns);
    *made = (spawn){convert_body(info), mirror_make_extras(info), now};
    made->body.asleep = false;
    made->body.position = convert_vec2(info->body->position);
    made->body.angle = info->body->angle;
    made->body.velocity = convert_vec2(info->body->velocity);
    made->body.angular_velocity = info->body->angular_velocity;
    id_table_sort(&self->spawns);
}

// The predictor forgets a body that the server has taken away, while the picture still has it in the past.
void overlay_end_frame(overlay *self, pose_history *history, const mirror *source) {
    for (size_t i = 0; i < self->frame.count; i++) {
        const detent_predicted_body *body = &self->frame.items[i];
        if ((body->hidden || body->weight >= 1) && id_table_find(&source->gone, body->id))
            pose_history_hide(history, body->id);
    }
    self->frame = (detent_predicted_bodies){0};
}

void overlay_begin_frame(overlay *self, detent_predicted_bodies frame, double now) {
    self->frame = frame;
    for (size_t i = 0; i < frame.count; i++) {
        spawn *made = id_table_find(&self->spawns, frame.items[i].id);
        if (!made)
            continue;
        made->seen_at = now;
        made->body.position = frame.items[i].pose.position;
        made->body.angle = frame.items[i].pose.angle;
    }
    id_table_remove_if(&self->spawns, is_forgotten, &now);
}

static int compare_id(const void *id, const void *body) {
    return ORDER_OF(*(const uint32_t *)id, ((const detent_predicted_body *)body)->id);
}

const detent_predicted_body *overlay_find(const overlay *self, uint32_t id) {
    size_t place;
    return ARRAY_SEARCH(&self->frame, &id, compare_id, &place) ? &self->frame.items[place] : NULL;
}

const body_extras *overlay_find_extras(const overlay *self, uint32_t id) {
    const spawn *made = id_table_find(&self->spawns, id);
    return made ? &made->extras : NULL;
}

// All three kinds of item start with the body.
static const detent_body *find_body(const overlay *self, const mirror *source, uint32_t id) {
    const detent_body *body = id_table_find(&source->bodies, id);
    body = body ? body : id_table_find(&source->gone, id);
    return body ? body : id_table_find(&self->spawns, id);
}

detent_bodies overlay_shown(overlay *self, const mirror *source, detent_bodies plain) {
    if (self->frame.count == 0)
        return plain;
    self->shown.count = 0;
    size_t next = 0;
    for (size_t i = 0; i < self->frame.count; i++) {
        const detent_predicted_body *predicted = &self->frame.items[i];
        for (; next < plain.count && plain.items[next]->id <= predicted->id; next++) {
            if (plain.items[next]->id < predicted->id)
                *ARRAY_PUSH(&self->shown) = plain.items[next];
        }
        const detent_body *body = predicted->hidden ? NULL : find_body(self, source, predicted->id);
        if (body)
            *ARRAY_PUSH(&self->shown) = body;
    }
    while (next < plain.count)
        *ARRAY_PUSH(&self->shown) = plain.items[next++];
    return (detent_bodies){self->shown.items, self->shown.count};
}

detent_pose overlay_pose(const overlay *self, uint32_t id, detent_pose plain) {
    const detent_predicted_body *predicted = overlay_find(self, id);
    if (!predicted || predicted->hidden)
        return plain;
    detent_vec2 from = plain.position, to = predicted->pose.position;
    double weight = predicted->weight, turn = remainder(predicted->pose.angle - plain.angle, 2 * M_PI);
    return (detent_pose){{from.x + weight * (to.x - from.x), from.y + weight * (to.y - from.y)},
                         remainder(plain.angle + weight * turn, 2 * M_PI)};
}

detent_wheel_pose overlay_wheel(const overlay *self, uint32_t id, size_t wheel, detent_wheel_pose plain) {
    const detent_predicted_body *predicted = overlay_find(self, id);
    if (!predicted || predicted->hidden || !predicted->has_wheels)
        return plain;
    return wheel_pose_between(predicted->wheels[wheel], plain, 0, 1 - predicted->weight);
}
