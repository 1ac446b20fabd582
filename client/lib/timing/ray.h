// Where a ray meets a shape of the mirror's, in multiples of its `along`. A miss is infinite.

#pragma once

#include "detent.h"

#include <math.h>

typedef struct {
    detent_vec2 from, along;
} ray;

static inline detent_vec2 minus(detent_vec2 a, detent_vec2 b) {
    return (detent_vec2){a.x - b.x, a.y - b.y};
}

static inline double dot(detent_vec2 a, detent_vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline double cross(detent_vec2 a, detent_vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// In the coordinates of a body that has this position and angle.
static inline ray ray_as_seen_from(ray line, detent_vec2 position, double angle) {
    detent_vec2 axis = {cos(angle), sin(angle)}, from = minus(line.from, position);
    return (ray){{dot(axis, from), cross(axis, from)}, {dot(axis, line.along), cross(axis, line.along)}};
}

// In both, a miss or a ray of no length may give NaN, which fails the comparisons.
static inline double ray_meet_circle(ray line, detent_vec2 center, double radius, bool on_leaving) {
    detent_vec2 gap = minus(center, line.from);
    double square = dot(line.along, line.along), middle = dot(gap, line.along),
           aside = cross(gap, line.along);
    double half = sqrt(radius * radius * square - aside * aside);
    double enters = (middle - half) / square, leaves = (middle + half) / square;
    return enters >= 0 ? enters : on_leaving && leaves >= 0 ? leaves : INFINITY;
}

static inline double ray_meet_edge(ray line, detent_vec2 start, detent_vec2 end) {
    detent_vec2 gap = minus(start, line.from), edge = minus(end, start);
    double slant = cross(line.along, edge);
    double share = cross(gap, edge) / slant, place = cross(gap, line.along) / slant;
    return share >= 0 && place >= 0 && place <= 1 ? share : INFINITY;
}

// A ray that starts inside a circle meets it only `on_leaving`. It meets an edge from either side.
static inline double ray_meet_shape(ray line, const detent_shape *shape, bool on_leaving) {
    if (shape->kind == DETENT_SHAPE_CIRCLE)
        return ray_meet_circle(line, shape->center, shape->radius, on_leaving);
    double least = INFINITY;
    size_t count = shape->vertex_count;
    for (size_t i = shape->closed ? 0 : 1; i < count; i++) {
        double share = ray_meet_edge(line, shape->vertices[(i ? i : count) - 1], shape->vertices[i]);
        least = share < least ? share : least;
    }
    return least;
}
