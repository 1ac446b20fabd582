// Targets: what a body is being steered towards. This is what other behaviours see of them.

#pragma once

#include "explain.h"

extern const behaviour_type target_behaviour;

// What both kinds of target have. What a routine tick touches comes last.
typedef struct {
    command_origin origin;
    motion_limits asked;    // once it is active: the limits that it came with
    double nearest;         // that the body has come of late
    uint32_t stalled_ticks; // ticks since then in which it could not do as planned
    pb_end_reason ended_by; // once it is no longer active
    uint64_t ended_at;

    bool active;
    bool reached, blocked; // have been reported
    bool silent;           // reports neither
    bool restricted;       // it is a player's, or an input's
    bool unaccelerated;    // its method has no default limit of acceleration
    bool routine;          // see steering.h
    uint32_t ticks_left;   // zero if it never expires
    uint32_t reference;    // the body that it tracks, or moves relative to; or 0
    motion_limits limits;

    // Planning a step changes only what is from here to the end of the plan in each kind of target.
    vec2 before, intent;     // what it meant to do to the velocity; an angular one uses x alone
    vec2 reference_velocity; // a tick ago, from which to predict the next
    bool reference_seen;
    bool planned; // it has had a tick
    bool far_off; // nothing but a collision could bring it to the target in this step
    bool at_stop; // it can go no further: at a hinge's limit, or a vehicle at a standstill
} target;

typedef enum { AIM_ANGLE, AIM_POINT, AIM_BODY, AIM_SPIN } aim;

typedef struct {
    target base;
    double value; // what `angle` or `spin` comes to now
    double drift; // rad/s at which the angle to face is turning

    // The plan ends here.
    aim aim;
    pb_angle_method method;
    double angle, spin; // rad, wrapped, or rad/s: what was asked for
    vec2 point;
    vec2 forward; // of unit length
    double look_ahead, max_change;
} angular_target;

typedef struct {
    target base;

    // In the world's coordinates.
    axes driven;
    vec2 wanted;           // m/s
    bool held;             // the body had joints or contacts when it was last driven, by either target
    bool riding;           // the reference counted
    vec2 carried;          // the part of `wanted` that is the reference's
    vec2 carrier_velocity; // along both axes

    // What the rules for players go by. It outlasts the target.
    struct {
        uint32_t carrier;    // the last that the body touched
        uint64_t touched_at; // the tick
        vec2 own_velocity;   // the part of the body's that the player's targets made
    } history;

    // The plan ends here.
    bool is_position, local;
    pb_velocity_method method;
    axes along; // in the body's coordinates if `local`
    vec2 value; // m or m/s, with nothing outside `along`
} linear_target;

// The behaviour. A body has it from its first target on.
typedef struct {
    behaviour base;
    linear_target linear;
    angular_target angular;
} steering;

// For a body that has never had a target, the result has none that is active.
const steering *steering_of(const body *self);

// How far a body is from a target.
typedef struct {
    double remaining; // in the target's units
    double tolerance;
    bool settled;  // it is not merely passing through
    vec2 velocity; // to compare with `before`
} target_error;

// How a behaviour that has charge of a body follows its targets, in place of the impulse controllers.
typedef struct target_follower {
    bool (*can_turn)(const body *self); // If not, an input's angle is passed over.
    bool (*check_angular)(const body *self, const angular_target *next, fault *why);
    bool (*check_linear)(const body *self, const linear_target *next, bool relative, fault *why);
    void (*begin)(const steering *self, pb_target_kind kind);
    void (*follow)(sim *world, steering *self); // before each step
    target_error (*error)(const steering *self, pb_target_kind kind);
    vec2 (*wanted_velocity)(const steering *self);
} target_follower;

#define BOTH_TARGETS PB_TARGET_KIND_UNSPECIFIED

// Ends the targets of that kind that the body has.
void targets_end(sim *world, const body *owner, pb_target_kind kind, pb_end_reason reason);

// Brings `value` and `drift` up to date, for a target that faces something.
void angular_take_aim(const sim *world, const body *self, angular_target *goal, vec2 pivot);

// Says its piece, and returns true, only if a target has ended by itself.
bool targets_explain_ended(const body *self, explanation *out);

// Refuses a player's request that would get round its body's limits.
bool targets_refuse_shortcut(const char *path, fault *why);
