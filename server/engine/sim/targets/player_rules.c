#include "steering.h"

#include "sim_players.h"

#define RIDE_GRACE 0.25  // s for which a rider may be off its carrier, as over a bump
#define OVER_LIMIT 1.001 // of a top speed; any less is rounding

bool targets_refuse_shortcut(const char *path, fault *why) {
    return fault_deny(why, path, "would get round the body's limits, so it is not for players or inputs");
}

bool player_rules_check_angular(const sim *world, const angular_target *next, fault *why) {
    if (!next->base.restricted)
        return true;
    if (next->aim == AIM_BODY && sim_settings_of(world)->player_area.kind != SIM_AREA_NONE)
        return fault_deny(why, "track", "could follow a body out of the player's area; face a point instead");
    return next->method != PB_ANGLE_METHOD_TELEPORT || targets_refuse_shortcut("method", why);
}

bool player_rules_check_linear(const linear_target *next, fault *why) {
    return !next->base.restricted || next->method != PB_VELOCITY_METHOD_SET ||
           targets_refuse_shortcut("method", why);
}

bool player_rules_allow_reference(const sim *world, const body *self, const target *goal, const body *other) {
    if (!goal->restricted || other->visibility == PB_VISIBILITY_EVERYONE)
        return true;
    const body *seat = self->owner ? body_with_id(world, self->owner->seat) : self;
    bool owned = self->owner && other->owner == self->owner,
         allied = seat && seat->team && seat->team == other->team;
    return other->visibility != PB_VISIBILITY_NOBODY &&
           (owned || (allied && other->visibility != PB_VISIBILITY_OWNER));
}

bool player_rules_allow_angular(const body *self, const angular_target *goal) {
    return !goal->base.restricted || self->limits.turn;
}

bool player_rules_allow_linear(const body *self, const linear_target *goal) {
    axes allowed = self->limits.along;
    bool crosswise = allowed.count == 1 && goal->along.count == 1 && goal->local == self->limits.local &&
                     vec2_dot(allowed.direction, goal->along.direction) == 0;
    return !goal->base.restricted || (allowed.count > 0 && !crosswise);
}

bool player_rules_watch_angular(const body *self, const angular_target *goal) {
    return goal->base.restricted && self->limits.angular.speed > 0;
}

bool player_rules_watch_linear(const body *self, const linear_target *goal) {
    return goal->base.restricted && (self->limits.along.count < 2 || self->limits.linear.speed > 0);
}

void player_rules_confine(const body *self, linear_target *goal, double angle) {
    if (!goal->base.restricted || self->limits.along.count == 2)
        return;
    goal->driven = self->limits.along;
    if (self->limits.local)
        goal->driven.direction = vec2_rotate(goal->driven.direction, angle);
    goal->wanted = axes_project(goal->driven, goal->wanted);
}

ride player_rules_ride(sim *world, const body *self, linear_target *goal) {
    const body *carrier = body_with_id(world, goal->base.reference);
    if (!physics_body_touches(world_physics(world), self->handle, carrier->handle)) {
        bool lately = goal->history.carrier == carrier->entity.id &&
                      (double)(sim_tick(world) - goal->history.touched_at) * world_dt(world) <= RIDE_GRACE;
        return lately ? RIDE_COASTING : RIDE_NONE;
    }
    goal->history.carrier = carrier->entity.id;
    goal->history.touched_at = sim_tick(world);
    // A rider that does not push off from a dynamic carrier could shove it along, and then outrun it.
    bool pushes_off = self->type == PHYSICS_DYNAMIC && goal->method == PB_VELOCITY_METHOD_IMPULSE;
    return carrier->type != PHYSICS_DYNAMIC || pushes_off ? RIDE_CARRIED : RIDE_COASTING;
}

// Gives how much of the speed across the driven axis counts against the limit, and returns whether any could.
// A jump or a fall does not slow a run, unless it was the player's own doing.
static bool speed_aside(const sim *world, const body *self, const linear_target *goal,
                        const physics_load *load, double *aside) {
    vec2 across = vec2_left(goal->driven.direction);
    *aside = vec2_dot(across, vec2_sub(load->velocity, goal->carrier_velocity));
    if (goal->local || (self->limits.local && self->limits.along.count == 1) ||
        vec2_dot(across, load->gravity) == 0)
        return true;
    double own = world_has(world, FIX_PLAYER_SPEED) ? vec2_dot(across, goal->history.own_velocity) : 0;
    *aside = clamp(own, lesser(*aside, 0), greater(*aside, 0));
    return *aside != 0;
}

bool player_rules_limit_speed(const sim *world, const body *self, linear_target *goal,
                              const physics_load *load) {
    double most = self->limits.linear.speed, aside = 0;
    if (!goal->base.restricted || most == 0)
        return false;
    vec2 velocity = vec2_sub(load->velocity, goal->carrier_velocity);
    if (goal->driven.count == 1 && speed_aside(world, self, goal, load, &aside)) {
        double along = vec2_dot(goal->driven.direction, velocity);
        double room = greater(sqrt(greater(most * most - aside * aside, 0)), fabs(along));
        goal->wanted = vec2_add(goal->carried, vec2_limit(vec2_sub(goal->wanted, goal->carried), room));
    }
    // What it wants stands for what it will have made, as only as much of that counts as the body then has.
    vec2 across = vec2_scale(vec2_left(goal->driven.direction), aside);
    goal->history.own_velocity = vec2_add(across, vec2_sub(goal->wanted, goal->carried));

    vec2 change = vec2_sub(goal->wanted, axes_project(goal->driven, load->velocity));
    bool catching_up = goal->riding && vec2_dot(change, load->velocity) > 0;
    double counted = vec2_length(vec2_add(across, axes_project(goal->driven, velocity)));
    return world_has(world, FIX_PLAYER_SPEED) && counted > OVER_LIMIT * most && !catching_up;
}

void player_rules_brake(sim *world, const body *self, const linear_target *goal, const physics_load *load) {
    double dt = world_dt(world), speed = vec2_length(goal->base.before);
    vec2 push = goal->base.intent;
    double gain = vec2_dot(load->gravity, goal->base.before) * dt; // times the speed
    if (gain > 0) // A fall is braked as well as a drive would brake it.
        push = vec2_add_scaled(push, goal->base.before, -gain / (speed * speed));
    if (isfinite(goal->base.limits.effort))
        push = vec2_limit(push, goal->base.limits.effort / load->mass * dt);
    physics_body_push(world_physics(world), self->handle, push, 0);
}

void player_rules_brake_spin(sim *world, const body *self, const angular_target *goal, physics_drive *drive) {
    double most = self->limits.angular.speed, spin = goal->base.before.x;
    if (!goal->base.restricted || !drive->turn || most == 0 || fabs(spin) <= OVER_LIMIT * most ||
        !world_has(world, FIX_PLAYER_SPEED))
        return;
    drive->turn = false;
    if (goal->base.intent.x * spin < 0)
        physics_body_push(world_physics(world), self->handle, vec2_of(0, 0), goal->base.intent.x);
}
