// Single values, into messages and out of them. Each check returns false, and a fault at `path`, for a bad
// one.

#pragma once

#include "bounds.h"
#include "message.h"
#include "vec2.h"

static inline vec2 vec2_from(const pb_vec2 *v) {
    return v ? vec2_of(v->x, v->y) : vec2_of(0, 0);
}

// It lasts to the end of the block. -0 + 0 is 0.
#define VEC2_MESSAGE(v) PB_NEW(vec2, .x = (v).x + 0.0, .y = (v).y + 0.0)

static inline pb_vec2 *vec2_in(arena *memory, vec2 v) {
    return arena_copy(memory, VEC2_MESSAGE(v), sizeof(pb_vec2));
}

static inline pb_ref ref_to_id(uint32_t id) {
    return *PB_NEW(ref, .by_case = PB_REF_BY_ID, .id = id);
}

// Numbers as clients are given them.
static inline float wire_float(double value) {
    return (float)value + 0.0F; // -0 + 0 is 0.
}

static inline float wire_angle(double angle) {
    const double half_turn = 3.1415925; // The float nearest to π is just outside [-π, π].
    return wire_float(clamp(angle_wrap(angle), -half_turn, half_turn));
}

bool check_range(double value, double lowest, double highest, const char *path, fault *why);

// Both components lie within ±`bound`. Null is fine.
bool check_vec2(const pb_vec2 *v, double bound, const char *path, fault *why);

// Makes a unit vector of one that may have any length but zero, or may be null for the fallback.
bool check_direction(const pb_vec2 *given, vec2 fallback, vec2 *unit, const char *path, fault *why);

bool check_angle(double angle, const char *path, fault *why);

// A limit of speed, acceleration or effort: above zero and finite as a float.
bool check_limit(double value, const char *path, fault *why);

// Reads an optional limit, leaving zero if it is absent.
#define READ_LIMIT(message, field, out, path, why)                                                           \
    (*(out) = PB_GET(message, field, 0), !PB_HAS(message, field) || check_limit(*(out), path, why))

// A speed that a body can have at this tick rate, in either direction.
bool check_speed(double speed, uint32_t tick_rate, const char *path, fault *why);
bool check_angular_speed(double speed, uint32_t tick_rate, const char *path, fault *why);

// For the `body` of a message inside an input.
bool check_fits_input(const pb_ref *body, fault *why);

// It is present and says something.
bool check_ref(const pb_ref *ref, const char *path, fault *why);
