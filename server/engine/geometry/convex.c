#include "convex.h"

static vec2 edge_from(const convex *shape, size_t i) {
    return vec2_sub(shape->points[(i + 1) % shape->count], shape->points[i]);
}

// From the shape's points, or what they enclose.
static double distance_to(const convex *shape, vec2 point) {
    bool inside = shape->count > 2;
    double nearest = INFINITY;
    for (size_t i = 0; i < shape->count; i++) {
        vec2 edge = edge_from(shape, i), offset = vec2_sub(point, shape->points[i]);
        double square = vec2_dot(edge, edge),
               along = square > 0 ? clamp(vec2_dot(offset, edge) / square, 0, 1) : 0;
        inside &= vec2_cross(edge, offset) >= 0;
        nearest = lesser(nearest, vec2_distance(offset, vec2_scale(edge, along)));
    }
    return inside ? 0 : nearest;
}

// Whether all of `b` lies beyond one edge of `a`.
static bool separates(const convex *a, const convex *b) {
    for (size_t i = 0; i < a->count; i++) {
        vec2 edge = edge_from(a, i);
        size_t beyond = 0;
        while (beyond < b->count && vec2_cross(edge, vec2_sub(b->points[beyond], a->points[i])) < 0)
            beyond++;
        if (beyond == b->count)
            return true;
    }
    return false;
}

bool convex_overlap(const convex *a, const convex *b) {
    if (a->count == 1)
        return distance_to(b, a->points[0]) <= a->radius + b->radius;
    if (b->count == 1)
        return distance_to(a, b->points[0]) <= b->radius;
    return !separates(a, b) && !separates(b, a);
}

static convex_outcome cast_disc(const convex *disc, vec2 from, vec2 way, double *fraction, vec2 *normal) {
    vec2 offset = vec2_sub(from, disc->points[0]);
    if (vec2_length(offset) < disc->radius)
        return CONVEX_STARTED_INSIDE;
    double length = vec2_length(way), ahead = -vec2_dot(offset, way) / length,
           aside = vec2_cross(offset, way) / length;
    if (ahead <= 0 || fabs(aside) > disc->radius)
        return CONVEX_MISSED;
    *fraction = greater(ahead - sqrt(disc->radius * disc->radius - aside * aside), 0) / length;
    *normal = vec2_scale(vec2_add_scaled(offset, way, *fraction), 1 / disc->radius);
    return *fraction <= 1 ? CONVEX_HIT : CONVEX_MISSED;
}

static convex_outcome cast_segment(const convex *line, vec2 from, vec2 way, double *fraction, vec2 *normal) {
    vec2 edge = edge_from(line, 0), a = vec2_sub(line->points[0], from), b = vec2_sub(line->points[1], from);
    // Going by each end's side of the ray leaves no crack between two segments that share an end.
    double closing = vec2_cross(way, edge);
    if (closing == 0 || vec2_cross(way, a) * vec2_cross(way, b) > 0)
        return CONVEX_MISSED;
    *fraction = vec2_cross(a, edge) / closing;
    *normal = vec2_scale(vec2_left(edge), copysign(1, closing) / vec2_length(edge));
    return *fraction >= 0 && *fraction <= 1 ? CONVEX_HIT : CONVEX_MISSED;
}

static convex_outcome cast_polygon(const convex *shape, vec2 from, vec2 way, double *fraction, vec2 *normal) {
    double enters = -INFINITY, leaves = 1;
    for (size_t i = 0; i < shape->count; i++) {
        vec2 edge = edge_from(shape, i);
        double depth = vec2_cross(edge, vec2_sub(from, shape->points[i])), sinking = vec2_cross(edge, way);
        if (sinking == 0 && depth < 0)
            return CONVEX_MISSED;
        if (sinking < 0) {
            leaves = lesser(leaves, -depth / sinking);
        } else if (sinking > 0 && -depth / sinking > enters) {
            enters = -depth / sinking;
            *normal = vec2_scale(vec2_left(edge), -1 / vec2_length(edge));
        }
    }
    *fraction = enters;
    if (enters > leaves || leaves < 0)
        return CONVEX_MISSED;
    return enters < 0 ? CONVEX_STARTED_INSIDE : CONVEX_HIT;
}

convex_outcome convex_cast(const convex *shape, vec2 from, vec2 to, double *fraction, vec2 *normal) {
    vec2 way = vec2_sub(to, from);
    if (shape->count == 1)
        return cast_disc(shape, from, way, fraction, normal);
    return shape->count == 2 ? cast_segment(shape, from, way, fraction, normal)
                             : cast_polygon(shape, from, way, fraction, normal);
}
