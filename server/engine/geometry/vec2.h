// Plane vectors and angles, in double precision.

#pragma once

#include "trig.h"

#include <math.h>
#include <stdbool.h>

#define DEGREE (M_PI / 180)

typedef struct {
    double x, y;
} vec2;

static inline vec2 vec2_of(double x, double y) {
    vec2 v = {x, y};
    return v;
}

static inline vec2 vec2_add(vec2 a, vec2 b) {
    return vec2_of(a.x + b.x, a.y + b.y);
}

static inline vec2 vec2_sub(vec2 a, vec2 b) {
    return vec2_of(a.x - b.x, a.y - b.y);
}

static inline vec2 vec2_scale(vec2 v, double factor) {
    return vec2_of(v.x * factor, v.y * factor);
}

// Returns a + b·factor.
static inline vec2 vec2_add_scaled(vec2 a, vec2 b, double factor) {
    return vec2_add(a, vec2_scale(b, factor));
}

static inline double vec2_dot(vec2 a, vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline double vec2_cross(vec2 a, vec2 b) {
    return a.x * b.y - a.y * b.x;
}

// A quarter turn counter-clockwise.
static inline vec2 vec2_left(vec2 v) {
    return vec2_of(-v.y, v.x);
}

static inline double vec2_length(vec2 v) {
    return sqrt(vec2_dot(v, v));
}

static inline double vec2_distance(vec2 a, vec2 b) {
    return vec2_length(vec2_sub(a, b));
}

// Shortens `v` to `length` if it is longer.
static inline vec2 vec2_limit(vec2 v, double length) {
    return vec2_dot(v, v) > length * length ? vec2_scale(v, length / vec2_length(v)) : v;
}

static inline vec2 vec2_rotate(vec2 v, double angle) {
    trig_pair turn = trig_sincos(angle);
    return vec2_add_scaled(vec2_scale(v, turn.cos), vec2_left(v), turn.sin);
}

// The directions of the plane that something acts along: none, one, or both.
typedef struct {
    int count;
    vec2 direction; // of unit length, if there is one
} axes;

static inline vec2 axes_project(axes along, vec2 v) {
    return along.count == 2 ? v : vec2_scale(along.direction, along.count * vec2_dot(along.direction, v));
}

// Unlike fmin and fmax, these compile to one instruction.
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double lowest, double highest) {
    return lesser(greater(value, lowest), highest);
}

// Returns the same direction in [-π, π].
static inline double angle_wrap(double angle) {
    if (fabs(angle) <= M_PI)
        return angle;
    return fabs(angle) <= 3 * M_PI ? angle - copysign(2 * M_PI, angle) : remainder(angle, 2 * M_PI);
}

// A rectangle along the axes.
typedef struct {
    vec2 lower, upper;
} box2;

static inline box2 box2_around(vec2 center, vec2 reach) {
    box2 box = {vec2_sub(center, reach), vec2_add(center, reach)};
    return box;
}

// The result can be inside out. Either way, what touches it is what touches both.
static inline box2 box2_intersect(box2 a, box2 b) {
    box2 box = {{greater(a.lower.x, b.lower.x), greater(a.lower.y, b.lower.y)},
                {lesser(a.upper.x, b.upper.x), lesser(a.upper.y, b.upper.y)}};
    return box;
}

static inline bool box2_contains(box2 box, vec2 point) {
    return box.lower.x <= point.x && point.x <= box.upper.x && box.lower.y <= point.y &&
           point.y <= box.upper.y;
}

static inline bool box2_touches(box2 a, box2 b) {
    return a.lower.x <= b.upper.x && b.lower.x <= a.upper.x && a.lower.y <= b.upper.y &&
           b.lower.y <= a.upper.y;
}
