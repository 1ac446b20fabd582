// What the files of this folder share.

#pragma once

#include "targets.h"

// angular.c and linear.c read each kind of target and plan its ticks.

// The readers check all that does not depend on the state of the world. They take a target that is
// zero, and leave the limits that are not given at zero.
bool angular_read(const sim *world, const pb_set_target_angle *request, angular_target *out, fault *why);
bool linear_read_velocity(const sim *world, const pb_set_target_velocity *request, linear_target *out,
                          fault *why);
bool linear_read_position(const sim *world, const pb_set_target_position *request, linear_target *out,
                          fault *why);

// These fill in their part of the drive, or push the body themselves. Plan the turn first.
void angular_plan(sim *world, const body *self, angular_target *goal, const physics_load *load,
                  physics_drive *drive);
void linear_plan(sim *world, const body *self, linear_target *goal, const physics_load *load,
                 physics_drive *drive);

// Most targets are routine: a fixed angle or velocity, by the default method, that no rule for players
// changes. One stays so until its body is given new limits.
bool angular_is_routine(const body *self, const angular_target *goal);
bool linear_is_routine(const body *self, const linear_target *goal);

// On a body that has no joints, these make the same plan for a routine target in fewer steps.
void angular_plan_routine(const body *self, angular_target *goal, const physics_load *load, double dt,
                          physics_drive *drive);
void linear_plan_routine(linear_target *goal, const physics_load *load, double dt, physics_drive *drive);

target_error angular_error(const sim *world, const body *self, const angular_target *goal);
target_error linear_error(sim *world, const body *self, const linear_target *goal);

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

// player_rules.c: what a player may do with a body. Every input is held to the same rules, whoever sends it.

// These refuse what would get round the body's limits, or show what is outside the player's area.
bool player_rules_check_angular(const sim *world, const angular_target *next, fault *why);
bool player_rules_check_linear(const linear_target *next, fault *why);

// Whether a target may refer to the other body. A player's may not if that could be hidden from it.
bool player_rules_allow_reference(const sim *world, const body *self, const target *goal, const body *other);

// Whether the body's `axes` and `turn` leave anything of a target.
bool player_rules_allow_angular(const body *self, const angular_target *goal);
bool player_rules_allow_linear(const body *self, const linear_target *goal);

// Whether the body's own limits leave the rules below anything to do.
bool player_rules_watch_angular(const body *self, const angular_target *goal);
bool player_rules_watch_linear(const body *self, const linear_target *goal);

// Narrows `driven` to the body's `axes`, for the angle that it will have after the step.
void player_rules_confine(const body *self, linear_target *goal, double angle);

// How far `relativeTo` may carry a player's body on this tick.
typedef enum {
    RIDE_NONE,
    RIDE_COASTING, // it may keep its speed, but gain none beyond its limit
    RIDE_CARRIED,
} ride;

ride player_rules_ride(sim *world, const body *self, linear_target *goal);

// Cuts back the velocity that a player's linear target wants, so that the part that it does not drive is not
// a way to go faster. Returns whether the body is over its limit even so.
bool player_rules_limit_speed(const sim *world, const body *self, linear_target *goal,
                              const physics_load *load);

// A drive holds a velocity against damping, friction and gravity, and so would keep a body that is over its
// limit there. These take its place with a plain push, which can only add to what slows the body.
void player_rules_brake(sim *world, const body *self, const linear_target *goal, const physics_load *load);
void player_rules_brake_spin(sim *world, const body *self, const angular_target *goal, physics_drive *drive);

// steering.c

// Null unless a behaviour has charge of the body, and takes targets.
const target_follower *targets_follower(const body *self);

// Given the reference's velocity now, returns what it will be after this tick if it goes on
// accelerating as it did in the last.
vec2 target_predict(target *goal, vec2 velocity);

// These put a target that has passed every check in the place of the body's last one.
void target_begin_angular(sim *world, body *owner, angular_target *next);
void target_begin_linear(sim *world, body *owner, linear_target *next);

pb_target_kind target_kind(const steering *self, const target *goal);

// steer.c

bool steer_before_step(sim *world, behaviour *base);
void steer_all(sim *world, behaviour_list *list);

// Reports the targets that are reached or blocked, and ends those that have expired.
void steer_after_step(sim *world, behaviour *base);

// Whether the last step fell well short of what the plan meant it to do.
bool steer_fell_short(const target *goal, const target_error *now);

// target_list.c

// The result lives in `memory`.
pb_body_targets *target_list_describe(const steering *self, arena *memory);

// The rest of the behaviour's row.

extern const command_type target_commands[];
extern const state_field steering_fields[];
void targets_explain(sim *world, body *self, explanation *out);
behaviour_saver targets_save, targets_save_glimpse;
bool targets_restore(sim *world, const pb_saved_world *saved, fault *why);
