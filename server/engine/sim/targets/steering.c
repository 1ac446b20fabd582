// A target's life, from when it takes effect to when it ends.

#include "steering.h"

static steering *find(const body *self) {
    return behaviour_find(self, &target_behaviour);
}

const steering *steering_of(const body *self) {
    static const steering none;
    const steering *found = find(self);
    return found ? found : &none;
}

const target_follower *targets_follower(const body *self) {
    return self->driver ? self->driver->type->follower : NULL;
}

vec2 target_predict(target *goal, vec2 velocity) {
    vec2 change = goal->reference_seen ? vec2_sub(velocity, goal->reference_velocity) : vec2_of(0, 0);
    goal->reference_velocity = velocity;
    goal->reference_seen = true;
    return vec2_add(velocity, change);
}

pb_target_kind target_kind(const steering *self, const target *goal) {
    return goal == &self->angular.base ? PB_TARGET_KIND_ANGULAR : PB_TARGET_KIND_LINEAR;
}

static void retire(sim *world, const steering *self, target *goal, pb_end_reason reason) {
    if (!goal->active)
        return;
    bool unasked = reason == PB_END_REASON_EXPIRED || reason == PB_END_REASON_REFERENCE_DESTROYED;
    if (unasked || (!goal->reached && !goal->silent)) {
        pb_target_ended *event = events_add(world, goal->origin, PB_EVENT_KIND_TARGET_ENDED);
        event->body = self->base.body->entity.id;
        event->target = target_kind(self, goal);
        event->reason = reason;
    }
    body *reference = body_with_id(world, goal->reference);
    if (reference)
        reference->followers--;
    goal->reference = 0;
    goal->ticks_left = 0;
    goal->ended_by = reason;
    goal->ended_at = sim_tick(world) + 1;
    goal->active = false;
}

static void end(sim *world, const steering *self, target *goal, pb_end_reason reason) {
    if (goal->active)
        physics_body_release(world_physics(world), self->base.body->handle);
    retire(world, self, goal, reason);
}

void targets_end(sim *world, const body *owner, pb_target_kind kind, pb_end_reason reason) {
    steering *self = find(owner);
    if (self && kind != PB_TARGET_KIND_LINEAR)
        end(world, self, &self->angular.base, reason);
    if (self && kind != PB_TARGET_KIND_ANGULAR)
        end(world, self, &self->linear.base, reason);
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
    motion_limits own = turning ? self->limits.angular : self->limits.linear;
    double top_speed = (turning ? PHYSICS_MAX_ROTATION : PHYSICS_MAX_TRANSLATION) / world_dt(world);
    motion_limits limits = complete(goal->asked, own, self, goal->unaccelerated, top_speed);
    if (goal->restricted) {
        motion_limits most = complete((motion_limits){0}, own, self, false, top_speed);
        limits =
            (motion_limits){lesser(limits.speed, most.speed), lesser(limits.acceleration, most.acceleration),
                            lesser(limits.effort, most.effort)};
    }
    goal->limits = limits;
}

// Returns the body's steering, in which `next` is yet to be put.
static steering *activate(sim *world, body *owner, target *next, pb_target_kind kind) {
    next->asked = next->limits;
    settle_limits(world, owner, next, kind);
    body *reference = body_with_id(world, next->reference);
    if (reference)
        reference->followers++;
    next->nearest = INFINITY;
    next->active = true;
    steering *self = find(owner);
    self = self ? self : behaviour_attach(owner, &target_behaviour);
    behaviour_enlist(world, &self->base);
    return self;
}

void target_begin_angular(sim *world, body *owner, angular_target *next) {
    steering *self = activate(world, owner, &next->base, PB_TARGET_KIND_ANGULAR);
    // A body may be asleep where only the old target was holding it up.
    const angular_target *old = &self->angular;
    if (old->base.active &&
        (next->method != old->method || next->base.limits.effort < old->base.limits.effort))
        physics_body_wake(world_physics(world), owner->handle);
    retire(world, self, &self->angular.base, PB_END_REASON_REPLACED);
    self->angular = *next;
    self->angular.base.routine = angular_is_routine(owner, next);
    if (targets_follower(owner))
        targets_follower(owner)->begin(self, PB_TARGET_KIND_ANGULAR);
}

void target_begin_linear(sim *world, body *owner, linear_target *next) {
    steering *self = activate(world, owner, &next->base, PB_TARGET_KIND_LINEAR);
    const linear_target *old = &self->linear;
    bool holds_as_before = next->base.limits.effort >= old->base.limits.effort &&
                           next->method == old->method && next->local == old->local &&
                           next->along.direction.x == old->along.direction.x &&
                           next->along.count == old->along.count;
    if (old->base.active && !holds_as_before)
        physics_body_wake(world_physics(world), owner->handle);
    retire(world, self, &self->linear.base, PB_END_REASON_REPLACED);
    next->held = old->held;
    next->history = old->history;
    self->linear = *next;
    self->linear.base.routine = linear_is_routine(owner, next);
    if (targets_follower(owner))
        targets_follower(owner)->begin(self, PB_TARGET_KIND_LINEAR);
}

void sim_abandon_targets(sim *world) {
    for (size_t i = 0; i < sim_body_count(world); i++)
        targets_end(world, body_at(world, i), BOTH_TARGETS, PB_END_REASON_BODY_DESTROYED);
}

static bool is_idle(const behaviour *base) {
    const steering *self = (const steering *)base;
    return !self->angular.base.active && !self->linear.base.active;
}

static void release(sim *world, behaviour *base, uint64_t client) {
    steering *self = (steering *)base;
    target *goals[] = {&self->angular.base, &self->linear.base};
    for (size_t i = 0; i < COUNT_OF(goals); i++) {
        if (goals[i]->restricted && goals[i]->origin.client == client)
            end(world, self, goals[i], PB_END_REASON_CLEARED);
    }
}

static void notice(sim *world, behaviour *base, body_change change) {
    steering *self = (steering *)base;
    if (change != BODY_GIVEN_LIMITS || is_idle(base))
        return;
    if (!player_rules_allow_angular(base->body, &self->angular))
        end(world, self, &self->angular.base, PB_END_REASON_CLEARED);
    if (!player_rules_allow_linear(base->body, &self->linear))
        end(world, self, &self->linear.base, PB_END_REASON_CLEARED);
    settle_limits(world, base->body, &self->angular.base, PB_TARGET_KIND_ANGULAR);
    settle_limits(world, base->body, &self->linear.base, PB_TARGET_KIND_LINEAR);
    self->angular.base.routine = self->linear.base.routine = false;
    physics_body_wake(world_physics(world), base->body->handle);
}

// Ends the body's targets, and any that refer to it.
static void destroy(sim *world, body *doomed) {
    targets_end(world, doomed, BOTH_TARGETS, PB_END_REASON_BODY_DESTROYED);
    const behaviour_list *list = behaviour_list_of(world, &target_behaviour);
    for (size_t i = 0; doomed->followers > 0 && i < list->listed.count; i++) {
        steering *other = (steering *)list->listed.items[i];
        if (other->angular.base.reference == doomed->entity.id)
            end(world, other, &other->angular.base, PB_END_REASON_REFERENCE_DESTROYED);
        if (other->linear.base.reference == doomed->entity.id)
            end(world, other, &other->linear.base, PB_END_REASON_REFERENCE_DESTROYED);
    }
}

const behaviour_type target_behaviour = {.size = sizeof(steering),
                                         .fields = steering_fields,
                                         .remembers = true,
                                         .commands = target_commands,
                                         .is_idle = is_idle,
                                         .before_step = steer_before_step,
                                         .after_step = steer_after_step,
                                         .before_step_all = steer_all,
                                         .release = release,
                                         .notice = notice,
                                         .explain = targets_explain,
                                         .save = targets_save,
                                         .save_glimpse = targets_save_glimpse,
                                         .restore = targets_restore,
                                         .destroy = destroy};
