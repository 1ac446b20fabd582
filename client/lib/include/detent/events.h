// What events and replies carry.

#pragma once

#include "base.h"

DETENT_BEGIN

typedef enum { DETENT_TARGET_ALL, DETENT_TARGET_ANGULAR, DETENT_TARGET_LINEAR } detent_target_kind;

typedef enum {
    DETENT_END_UNSPECIFIED,
    DETENT_END_REPLACED,
    DETENT_END_CLEARED,
    DETENT_END_BODY_DESTROYED, // By itself, or with its world.
    DETENT_END_EXPIRED,
    DETENT_END_REFERENCE_DESTROYED, // The body that it tracked, or moved relative to.
} detent_end_reason;

// The schema's Cause.
typedef enum {
    DETENT_CAUSE_UNSPECIFIED,
    DETENT_CAUSE_WORLD_PAUSED,
    DETENT_CAUSE_STATIC,
    DETENT_CAUSE_ASLEEP,
    DETENT_CAUSE_NO_TARGET,
    DETENT_CAUSE_TARGET_EXPIRED,
    DETENT_CAUSE_REFERENCE_DESTROYED,
    DETENT_CAUSE_UNDER_WAY,
    DETENT_CAUSE_ON_TARGET,
    DETENT_CAUSE_EFFORT_LIMIT,
    DETENT_CAUSE_OBSTACLE,
    DETENT_CAUSE_JOINT_LIMIT,
    DETENT_CAUSE_SPEED_CAP,
    DETENT_CAUSE_HELD_BACK,
    DETENT_CAUSE_PENDULUM,
    DETENT_CAUSE_NO_THROTTLE,
    DETENT_CAUSE_NEUTRAL,
    DETENT_CAUSE_SHIFTING,
    DETENT_CAUSE_HANDBRAKE,
    DETENT_CAUSE_BRAKE,
    DETENT_CAUSE_AIRBORNE,
    DETENT_CAUSE_WHEELSPIN,
    DETENT_CAUSE_REV_LIMIT,
    DETENT_CAUSE_UNDERPOWERED,
    DETENT_CAUSE_STANDING,
    DETENT_CAUSE_TOO_STEEP,
    DETENT_CAUSE_JUMP_HELD,
    DETENT_CAUSE_NO_JUMPS_LEFT,
    DETENT_CAUSE_CEILING,
    DETENT_CAUSE_NO_GRAVITY,
} detent_cause;

typedef struct {
    const char *text;           // A sentence or two, for people. Do not parse it.
    const detent_cause *causes; // What the text says, for programs.
    size_t cause_count;
    uint32_t obstacle; // The body that is in the way, or 0.
} detent_explanation;

typedef struct {
    uint32_t body_a, body_b; // A has the lower id.
    detent_vec2 point;
    detent_vec2 normal; // From A to B.
    double impulse;     // N·s along the normal, in the tick that they met.
} detent_contact;

#define DETENT_UNKNOWN_SHAPE UINT32_MAX // Version 0.1.0 of the server does not say which shapes touched.

// The shapes with which two bodies met or parted.
typedef struct {
    size_t size;
    uint32_t body_a, body_b;   // A has the sensor, or else the lower id.
    uint32_t shape_a, shape_b; // Counted from 0 in each body's `shapes`.
    double impulse;            // N·s with which the contact began. Zero for a sensor.
} detent_touch;

typedef struct {
    const char *name; // Empty if it had none.
    uint32_t body_a, body_b;
    double force, torque; // N and N·m, that it bore.
} detent_broken_joint;

typedef struct {
    detent_vec2 position;
    bool destroyed; // Otherwise it was stopped.
} detent_out_of_bounds;

typedef struct {
    size_t size;
    double speed; // m/s at which it met the ground. Zero for a jump.
    uint32_t
        ground; // What it met or left. Zero for a jump in the air, and for a body out of the client's sight.
    uint32_t reserved;
} detent_character_event;

typedef struct {
    uint64_t id;         // The same for as long as it plays, across reconnections.
    const char *subject; // Its token's `sub`, or empty.
    uint32_t seat;       // Or 0.
    detent_ids bodies;   // All that it owns, by rising id.
    bool connected;      // False while its place waits for it.
    uint64_t late_inputs;
} detent_player;

typedef enum {
    DETENT_LEAVE_UNSPECIFIED,
    DETENT_LEAVE_LEFT,
    DETENT_LEAVE_KICKED,
    DETENT_LEAVE_TIMED_OUT, // It dropped, and did not resume within the grace period.
} detent_leave_reason;

// What detent_tell_player or detent_tell_backend was given. Nobody has checked it.
typedef struct {
    uint64_t player;  // The sender, or 0 for a backend.
    const char *data; // Any bytes, followed by a NUL that `size` does not count.
    size_t size;
    double seen_tick;
} detent_note;

typedef struct {
    uint32_t body;
    const char *name; // Empty if it has none.
    // For a ray or a cast.
    detent_vec2 point, normal;
    double distance;
} detent_hit;

DETENT_END
