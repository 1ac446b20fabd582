#include "convex.h"

#define GRAZE 1e-4   // m; more than single precision moves the corners of a level's tiles
#define ARRIVED 1e-9 // m

enum { MOST_ADVANCES = 32 };

static vec2 edge_from(const convex *shape, size_t i) {
    return vec2_sub(shape->points[(i + 1) % shape->count], shape->points[i]);
}

// To a point, from the nearest of the shape's points and what they enclose.
static vec2 offset_to(const convex *shape, vec2 point) {
    bool inside = shape->count > 2;
    vec2 nearest = {INFINITY, 0};
    for (size_t i = 0; i < shape->count; i++) {
        vec2 edge = edge_from(shape, i), offset = vec2_sub(point, shape->points[i]);
        double square = vec2_dot(edge, edge),
               along = square > 0 ? clamp(vec2_dot(offset, edge) / square, 0, 1) : 0;
        inside &= vec2_cross(edge, offset) >= 0;
        offset = vec2_sub(offset, vec2_scale(edge, along));
        nearest = vec2_dot(offset, offset) < vec2_dot(nearest, nearest) ? offset : nearest;
    }
    return inside ? vec2_of(0, 0) : nearest;
}

static double distance_to(const convex *shape, vec2 point) {
    return vec2_length(offset_to(shape, point));
}

vec2 convex_nearest(const convex *shape, vec2 point) {
    vec2 offset = offset_to(shape, point);
    double distance = vec2_length(offset);
    return distance <= shape->radius ? point : vec2_add_scaled(point, offset, shape->radius / distance - 1);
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

// How far a shape reaches along a unit vector.
static double reach_along(const convex *shape, vec2 direction) {
    double most = -INFINITY;
    for (size_t i = 0; i < shape->count; i++)
        most = greater(most, vec2_dot(shape->points[i], direction));
    return most + shape->radius;
}

// From `b` to `a`.
static vec2 between_nearest_corners(const convex *a, const convex *b) {
    vec2 nearest = {INFINITY, 0};
    for (size_t i = 0; i < a->count; i++) {
        for (size_t k = 0; k < b->count; k++) {
            vec2 offset = vec2_sub(a->points[i], b->points[k]);
            nearest = vec2_dot(offset, offset) < vec2_dot(nearest, nearest) ? offset : nearest;
        }
    }
    return nearest;
}

// The span across `direction` of the corner or edge that is furthest along it: from x to y.
static vec2 front_of(const convex *shape, vec2 direction) {
    double front = reach_along(shape, direction) - shape->radius - GRAZE;
    vec2 span = {INFINITY, -INFINITY};
    for (size_t i = 0; i < shape->count; i++) {
        double across = vec2_cross(direction, shape->points[i]);
        if (vec2_dot(shape->points[i], direction) >= front)
            span = vec2_of(lesser(span.x, across), greater(span.y, across));
    }
    return span;
}

// Where two edges meet flat, it is the middle of what they share.
static vec2 meeting_point(const convex *shape, const convex *obstacle, vec2 normal) {
    vec2 own = front_of(obstacle, normal), other = front_of(shape, vec2_scale(normal, -1));
    double across = clamp((greater(own.x, -other.y) + lesser(own.y, -other.x)) / 2, own.x, own.y);
    return vec2_add_scaled(vec2_scale(normal, reach_along(obstacle, normal)), vec2_left(normal), across);
}

// Finds the widest gap between the two, which is negative if they overlap. It lies across an edge or between
// two corners. Returns false if it finds one that the rest of the way does not close.
static bool find_gap(const convex *shape, vec2 rest, const convex *obstacle, double *gap, vec2 *normal) {
    vec2 directions[2 * CONVEX_MAX_POINTS + 2] = {vec2_scale(rest, -1)};
    size_t count = 1;
    for (size_t i = 0; i < obstacle->count; i++)
        directions[count++] = vec2_scale(vec2_left(edge_from(obstacle, i)), -1);
    for (size_t i = 0; i < shape->count; i++)
        directions[count++] = vec2_left(edge_from(shape, i));
    directions[count++] = between_nearest_corners(shape, obstacle);
    *gap = -INFINITY;
    for (size_t i = count; i-- > 0;) {
        double length = vec2_length(directions[i]);
        if (length == 0)
            continue;
        vec2 axis = vec2_scale(directions[i], 1 / length);
        double width = -reach_along(shape, vec2_scale(axis, -1)) - reach_along(obstacle, axis);
        if (width + lesser(vec2_dot(rest, axis), 0) >= -GRAZE)
            return false;
        *normal = width > *gap ? axis : *normal;
        *gap = greater(*gap, width);
    }
    return true;
}

// Conservative advancement: it can always go as far as closes the widest gap.
bool convex_sweep(const convex *shape, vec2 way, const convex *obstacle, convex_impact *impact) {
    convex moved = *shape;
    *impact = (convex_impact){0};
    for (int advances = 0; advances < MOST_ADVANCES; advances++) {
        double gap;
        if (!find_gap(&moved, vec2_scale(way, 1 - impact->fraction), obstacle, &gap, &impact->normal))
            return false;
        if (gap <= ARRIVED)
            break;
        impact->fraction -= gap / vec2_dot(way, impact->normal);
        for (size_t i = 0; i < moved.count; i++)
            moved.points[i] = vec2_add_scaled(shape->points[i], way, impact->fraction);
    }
    impact->point = meeting_point(&moved, obstacle, impact->normal);
    return true;
}
