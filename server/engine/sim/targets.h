// What a body is being steered towards.
//
// target_commands.c takes requests. angular.c and linear.c read each kind of target and plan its
// ticks. targets.c begins and ends them, and steer.c runs them and reports how they are doing.

#pragma once

#include "physics.h"
#include "sim.h"

struct body;

// In m, m/s and N, or in rad, rad/s and N·m. Zero is "not given", and infinity is "none".
typedef struct {
    double speed, acceleration, effort;
} motion_limits;

// What both kinds of target have.
typedef struct {
    bool active;
    bool planned;          // it has had a tick
    bool reached, blocked; // have been reported
    bool silent;           // reports neither
    bool restricted;       // it is a player's, or an input's
    bool unaccelerated;    // its method has no default limit of acceleration
    uint32_t ticks_left;   // zero if it never expires
    motion_limits limits;
    motion_limits asked;    // once it is active: the limits that it came with
    struct body *reference; // what it tracks, or moves relative to
    sim_origin origin;

    // The reference's velocity a tick ago, from which to foresee its next one.
    vec2 reference_velocity;
    bool reference_seen;

    // What the last plan meant to do to the velocity. An angular one uses x alone.
    vec2 before, intent;
    bool far_off; // nothing but a collision could bring it to the target in this step
    bool at_stop; // it can go no further: at a hinge's limit, or a vehicle at a standstill

    double nearest;         // that the body has come of late
    uint32_t thwarted;      // ticks since then in which it could not do as planned
    pb_end_reason ended_by; // once it is no longer active
    uint64_t ended_at;
} target;

typedef enum { AIM_ANGLE, AIM_POINT, AIM_BODY, AIM_SPIN } aim;

typedef struct {
    target base;
    aim aim;
    pb_angle_method method;
    double value; // rad, wrapped, or rad/s to spin at
    double spin;  // rad/s that was asked for
    double drift; // rad/s at which the angle to face is turning
    vec2 point;
    vec2 forward; // of unit length
    double look_ahead, max_change;
} angular_target;

typedef struct {
    target base;
    bool is_position, local;
    pb_velocity_method method;
    axes along; // in the body's coordinates if `local`
    vec2 value; // m or m/s, with nothing outside `along`

    // As of the last plan, in the world's coordinates.
    axes driven;
    vec2 wanted;           // m/s
    vec2 carried;          // the part of that which is the reference's
    vec2 carrier_velocity; // along both axes
    bool riding;           // the reference counted
} linear_target;

// How a body stands after a step.
typedef struct {
    double remaining; // in the target's units
    double tolerance;
    bool settled;  // it is not merely passing through
    vec2 velocity; // to compare with `before`
} standing;

// The readers check all that does not depend on the state of the world. They take a target that is
// zero, and leave the limits that are not given at zero.
bool angular_read(const sim *world, const pb_set_target_angle *request, angular_target *out, fault *why);
bool linear_read_velocity(const sim *world, const pb_set_target_velocity *request, linear_target *out,
                          fault *why);
bool linear_read_position(const sim *world, const pb_set_target_position *request, linear_target *out,
                          fault *why);

// These fill in their part of the drive, or push the body themselves. Plan the turn first.
void angular_plan(sim *world, struct body *self, const physics_load *load, physics_drive *drive);
void linear_plan(sim *world, struct body *self, const physics_load *load, physics_drive *drive);

// Brings `value` and `drift` up to date, for a target that faces something.
void angular_take_aim(struct body *self, vec2 pivot, double dt);

standing angular_standing(const struct body *self, double dt);
standing linear_standing(sim *world, const struct body *self);

// Reads an optional limit, leaving zero if it is absent.
#define READ_LIMIT(message, field, out, path, why)                                                           \
    (*(out) = PB_GET(message, field, 0), !PB_HAS(message, field) || check_limit(*(out), path, why))

#define READ_EXPIRY(message, goal, why)                                                                      \
    ((goal)->ticks_left = PB_GET(message, expire_after, 0),                                                  \
     !PB_HAS(message, expire_after) || check_limit((goal)->ticks_left, "expireAfter", why))

// A limit that is there only to be out of the way must not make the drive all-powerful.
static inline physics_strength target_strength(const target *goal, double change, double dt) {
    const double brisk = 100; // per s²
    return (physics_strength){goal->limits.effort,
                              lesser(goal->limits.acceleration, change > brisk * dt ? change / dt : brisk)};
}

// How near to a target speed, of either kind, counts as being at it.
static inline double target_tolerance(double speed) {
    return 1e-3 * (speed > 0 ? speed : 1);
}

// Given the reference's velocity now, returns what it will be after this tick if it goes on
// accelerating as it did in the last.
vec2 target_foresee(target *goal, vec2 velocity);

bool targets_read_own_limits(const sim *world, const pb_limits *source, motion_limits *linear,
                             motion_limits *angular, fault *why);

// These put a target that has passed every check in the place of the body's last one.
void target_begin_angular(sim *world, struct body *self, angular_target *next);
void target_begin_linear(sim *world, struct body *self, linear_target *next);

// Call when the body's own limits have changed.
void targets_follow_limits(sim *world, struct body *self);

// Ends a target, if it is active, and lets go of the body.
void target_end(sim *world, struct body *self, target *goal, pb_end_reason reason);

void targets_end_both(sim *world, struct body *self, pb_end_reason reason);

pb_target_kind target_kind(const struct body *self, const target *goal);

// The result is for a body that has a target, and lives in `memory`.
pb_body_targets *target_list_describe(const struct body *self, arena *memory);

// Call before a body is destroyed: ends its targets, and any that refer to it.
void targets_forget_body(sim *world, struct body *self);
