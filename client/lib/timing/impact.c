#include "impact.h"

#include <math.h>

typedef struct {
    detent_vec2 origin, velocity;
} ray;

static detent_vec2 minus(detent_vec2 a, detent_vec2 b) {
    return (detent_vec2){a.x - b.x, a.y - b.y};
}

static double dot(detent_vec2 a, detent_vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static double cross(detent_vec2 a, detent_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// In both, a miss or a ray that stands still may give NaN, which fails the comparison.
static double time_to_circle(ray path, detent_vec2 center, double radius) {
    detent_vec2 gap = minus(center, path.origin);
    double speed_squared = dot(path.velocity, path.velocity), aside = cross(gap, path.velocity);
    double time =
        (dot(gap, path.velocity) - sqrt(radius * radius * speed_squared - aside * aside)) / speed_squared;
    return time >= 0 ? time : INFINITY;
}

static double time_to_edge(ray path, detent_vec2 from, detent_vec2 to) {
    detent_vec2 gap = minus(from, path.origin), edge = minus(to, from);
    double closing = cross(path.velocity, edge);
    double time = cross(gap, edge) / closing, along = cross(gap, path.velocity) / closing;
    return time >= 0 && along >= 0 && along <= 1 ? time : INFINITY;
}

static double time_to_shape(ray path, const detent_shape *shape) {
    if (shape->kind == DETENT_SHAPE_CIRCLE)
        return time_to_circle(path, shape->center, shape->radius);
    double time = INFINITY;
    size_t count = shape->vertex_count;
    for (size_t i = shape->closed ? 0 : 1; i < count; i++)
        time = fmin(time, time_to_edge(path, shape->vertices[(i ? i : count) - 1], shape->vertices[i]));
    return time;
}

static ray as_seen_from(const detent_body *other, const detent_body *body) {
    detent_vec2 axis = {cos(other->angle), sin(other->angle)}, gap = minus(body->position, other->position);
    return (ray){{dot(axis, gap), cross(axis, gap)},
                 {dot(axis, body->velocity), cross(axis, body->velocity)}};
}

double impact_time(const mirror *world, const detent_body *body) {
    const body_extras *extras = world->extras.items;
    double time = INFINITY;
    for (size_t i = 0; i < world->view.body_count; i++) {
        const detent_body *other = &world->view.bodies[i];
        if (extras[i].is_fragile) // It would have gone too.
            continue;
        ray path = as_seen_from(other, body);
        for (size_t k = 0; k < other->shape_count; k++) {
            if (!other->shapes[k].sensor)
                time = fmin(time, time_to_shape(path, &other->shapes[k]));
        }
    }
    return time;
}
