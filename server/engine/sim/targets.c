// A target's life, from when it takes effect to when it ends.

#include "world.h"

#include "steer.h"

#define DEFAULT_ACCELERATION 100.0 // m/s² or rad/s²

vec2 target_foresee(target *goal, vec2 velocity) {
    vec2 change = goal->reference_seen ? vec2_sub(velocity, goal->reference_velocity) : vec2_of(0, 0);
    goal->reference_velocity = velocity;
    goal->reference_seen = true;
    return vec2_add(velocity, change);
}

pb_target_kind target_kind(const body *self, const target *goal) {
    return goal == &self->angular.base ? PB_TARGET_KIND_ANGULAR : PB_TARGET_KIND_LINEAR;
}

static void retire(sim *world, const body *self, target *goal, pb_end_reason reason) {
    if (!goal->active)
        return;
    bool unasked = reason == PB_END_REASON_EXPIRED || reason == PB_END_REASON_REFERENCE_DESTROYED;
    if (unasked || (!goal->reached && !goal->silent)) {
        pb_target_ended *event = events_add(world, goal->origin, PB_EVENT_KIND_TARGET_ENDED);
        event->body = self->entity.id;
        event->target = target_kind(self, goal);
        event->reason = reason;
    }
    if (goal->reference)
        goal->reference->followers--;
    goal->reference = NULL;
    goal->ticks_left = 0;
    goal->ended_by = reason;
    goal->ended_at = world->tick + 1;
    goal->active = false;
}

void target_end(sim *world, body *self, target *goal, pb_end_reason reason) {
    if (goal->active)
        physics_body_release(world->physics, self->handle);
    retire(world, self, goal, reason);
}

static double either(double given, double fallback) {
    return given > 0 ? given : fallback;
}

// Fills the gaps in `given` from the body's own limits, and then from the defaults.
static motion_limits complete(motion_limits given, motion_limits own, const body *self, bool unaccelerated,
                              double top_speed) {
    double effort =
        self->type == PHYSICS_KINEMATIC ? INFINITY : either(given.effort, either(own.effort, INFINITY));
    double acceleration = isinf(effort) && !unaccelerated ? DEFAULT_ACCELERATION : INFINITY;
    return (motion_limits){either(given.speed, either(own.speed, top_speed)),
                           either(given.acceleration, either(own.acceleration, acceleration)), effort};
}

// What a player gets by asking for nothing is the most that it can get.
static void settle_limits(const sim *world, const body *self, target *goal, pb_target_kind kind) {
    bool turning = kind == PB_TARGET_KIND_ANGULAR;
    motion_limits own = turning ? self->own_angular : self->own_linear;
    double top_speed = (turning ? PHYSICS_MAX_ROTATION : PHYSICS_MAX_TRANSLATION) / world->dt;
    motion_limits limits = complete(goal->asked, own, self, goal->unaccelerated, top_speed);
    if (goal->restricted) {
        motion_limits most = complete((motion_limits){0}, own, self, false, top_speed);
        limits =
            (motion_limits){lesser(limits.speed, most.speed), lesser(limits.acceleration, most.acceleration),
                            lesser(limits.effort, most.effort)};
    }
    goal->limits = limits;
}

void targets_follow_limits(sim *world, body *self) {
    settle_limits(world, self, &self->angular.base, PB_TARGET_KIND_ANGULAR);
    settle_limits(world, self, &self->linear.base, PB_TARGET_KIND_LINEAR);
    if (self->angular.base.active || self->linear.base.active)
        physics_body_wake(world->physics, self->handle);
}

static void activate(const sim *world, const body *self, target *next, pb_target_kind kind) {
    next->asked = next->limits;
    settle_limits(world, self, next, kind);
    if (next->reference)
        next->reference->followers++;
    next->nearest = INFINITY;
    next->active = true;
}

void target_begin_angular(sim *world, body *self, angular_target *next) {
    activate(world, self, &next->base, PB_TARGET_KIND_ANGULAR);
    // A body may be asleep where only the old target was holding it up.
    const angular_target *old = &self->angular;
    if (old->base.active &&
        (next->method != old->method || next->base.limits.effort < old->base.limits.effort))
        physics_body_wake(world->physics, self->handle);
    retire(world, self, &self->angular.base, PB_END_REASON_REPLACED);
    self->angular = *next;
    steer_enlist(world, self);
    if (self->car)
        self->car->pedals.steer = 0;
}

void target_begin_linear(sim *world, body *self, linear_target *next) {
    const linear_target *old = &self->linear;
    activate(world, self, &next->base, PB_TARGET_KIND_LINEAR);
    bool holds_as_before = next->base.limits.effort >= old->base.limits.effort &&
                           next->method == old->method && next->local == old->local &&
                           next->along.direction.x == old->along.direction.x &&
                           next->along.count == old->along.count;
    if (old->base.active && !holds_as_before)
        physics_body_wake(world->physics, self->handle);
    retire(world, self, &self->linear.base, PB_END_REASON_REPLACED);
    self->linear = *next;
    steer_enlist(world, self);
    if (self->car) // A velocity in the world says which way to go, too.
        self->car->pedals = (vehicle_controls){.steer = next->local ? self->car->pedals.steer : 0};
}

void targets_end_both(sim *world, body *self, pb_end_reason reason) {
    target_end(world, self, &self->angular.base, reason);
    target_end(world, self, &self->linear.base, reason);
}

void targets_forget_body(sim *world, body *self) {
    targets_end_both(world, self, PB_END_REASON_BODY_DESTROYED);
    steer_forget_body(world, self);
    for (size_t i = 0; self->followers > 0; i++) {
        body *other = world->steered.items[i];
        if (other->angular.base.reference == self)
            target_end(world, other, &other->angular.base, PB_END_REASON_REFERENCE_DESTROYED);
        if (other->linear.base.reference == self)
            target_end(world, other, &other->linear.base, PB_END_REASON_REFERENCE_DESTROYED);
    }
}

void sim_abandon_targets(sim *world) {
    for (size_t i = 0; i < sim_body_count(world); i++)
        targets_end_both(world, body_at(world, i), PB_END_REASON_BODY_DESTROYED);
}
