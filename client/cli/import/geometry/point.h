// Points of a map, and the affine transforms that place them.

#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x, y;
} point;

static inline point point_add(point a, point b) {
    return (point){a.x + b.x, a.y + b.y};
}

static inline point point_sub(point a, point b) {
    return (point){a.x - b.x, a.y - b.y};
}

static inline point point_scale(point a, double factor) {
    return (point){a.x * factor, a.y * factor};
}

static inline double point_dot(point a, point b) {
    return a.x * b.x + a.y * b.y;
}

static inline double point_cross(point a, point b) {
    return a.x * b.y - a.y * b.x;
}

static inline double point_length(point a) {
    return sqrt(point_dot(a, a));
}

static inline double point_distance(point a, point b) {
    return point_length(point_sub(a, b));
}

static inline bool point_equal(point a, point b) {
    return a.x == b.x && a.y == b.y;
}

// By x, then by y. Negative, zero or positive.
static inline int point_order(point a, point b) {
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.y > b.y) - (a.y < b.y);
}

// rad, to the left, by which the path a, b, c turns at b.
static inline double point_turn(point a, point b, point c) {
    point in = point_sub(b, a), out = point_sub(c, b);
    return atan2(point_cross(in, out), point_dot(in, out));
}

// Where the two axes and the origin go.
typedef struct {
    point x, y, origin;
} transform;

static inline transform transform_shift(point offset) {
    return (transform){{1, 0}, {0, 1}, offset};
}

static inline transform transform_stretch(double x, double y) {
    return (transform){{x, 0}, {0, y}, {0, 0}};
}

// From +x towards +y.
static inline transform transform_rotation(double angle) {
    return (transform){{cos(angle), sin(angle)}, {-sin(angle), cos(angle)}, {0, 0}};
}

static inline point transform_vector(transform t, point vector) {
    return point_add(point_scale(t.x, vector.x), point_scale(t.y, vector.y));
}

static inline point transform_point(transform t, point p) {
    return point_add(transform_vector(t, p), t.origin);
}

static inline transform transform_then(transform first, transform second) {
    return (transform){transform_vector(second, first.x), transform_vector(second, first.y),
                       transform_point(second, first.origin)};
}
