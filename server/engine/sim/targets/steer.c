// Runs the controllers of a body that has a target, and reports how it is doing.

#include "steering.h"

#define BLOCKED_AFTER 0.5 // s

static bool has_news(const steering *self, const target *goal) {
    bool may_be_reached = !goal->reached && !goal->far_off;
    return goal->active && !goal->silent && !self->base.body->state->stopped &&
           (may_be_reached || (self->linear.held && !goal->blocked));
}

static bool needs_review(const steering *self, const target *goal) {
    return goal->ticks_left > 0 || has_news(self, goal);
}

static bool either_needs_review(const steering *self) {
    return needs_review(self, &self->angular.base) || needs_review(self, &self->linear.base);
}

static void remember(sim *world, void *start, const void *end) {
    behaviours_remember(world, start, (size_t)((const char *)end - (char *)start));
}

static void steer(sim *world, steering *self) {
    const body *steered = self->base.body;
    remember(world, &self->angular.base.before, &self->angular.aim);
    remember(world, &self->linear.base.before, &self->linear.is_position);
    self->angular.base.planned = self->linear.base.planned = true;
    if (targets_follower(steered)) {
        targets_follower(steered)->follow(world, self);
        self->linear.held = true;
        return;
    }
    physics_load load;
    physics_body_load(world_physics(world), steered->handle, &load);
    physics_drive drive = {0};
    if (self->angular.base.active) {
        angular_plan(world, steered, &self->angular, &load, &drive);
        player_rules_brake_spin(world, steered, &self->angular, &drive);
    }
    if (self->linear.base.active)
        linear_plan(world, steered, &self->linear, &load, &drive);
    self->linear.held = physics_body_drive(world_physics(world), steered->handle, &drive);
}

// It ends just as if the other body had been destroyed, which a player must not be able to tell apart.
static bool end_if_hidden(sim *world, const steering *self, const target *goal) {
    if (!goal->reference ||
        player_rules_allow_reference(world, self->base.body, goal, body_with_id(world, goal->reference)))
        return false;
    targets_end(world, self->base.body, target_kind(self, goal), PB_END_REASON_REFERENCE_DESTROYED);
    return true;
}

// Flattening saves a fifth of the cost of a free body.
__attribute__((flatten)) bool steer_before_step(sim *world, behaviour *base) {
    steering *self = (steering *)base;
    bool ended = end_if_hidden(world, self, &self->angular.base);
    ended |= end_if_hidden(world, self, &self->linear.base);
    if (ended && !self->angular.base.active && !self->linear.base.active)
        return false;
    if (!base->body->state->stopped)
        steer(world, self);
    return either_needs_review(self);
}

static bool is_routine(const steering *self) {
    const target *turn = &self->angular.base, *move = &self->linear.base;
    const body *steered = self->base.body;
    return (turn->active || move->active) && (!turn->active || turn->routine) &&
           (!move->active || move->routine) && !steered->driver && !steered->state->stopped;
}

// A routine plan carries nothing over from tick to tick, so this is all that a failed step has to undo.
static void note_planned(sim *world, target *goal) {
    if (__builtin_expect(goal->planned, true))
        return;
    behaviours_remember(world, &goal->planned, sizeof goal->planned);
    goal->planned = true;
}

static void steer_routine(sim *world, physics_world *physics, steering *self, bool is_free) {
    const body *steered = self->base.body;
    physics_body_id handle = steered->handle;
    double dt = world_dt(world);
    physics_load load;
    physics_body_own_load(physics, handle, &load);
    physics_drive drive = {0};
    if (self->angular.base.active)
        angular_plan_routine(steered, &self->angular, &load, dt, &drive);
    if (self->linear.base.active)
        linear_plan_routine(&self->linear, &load, dt, &drive);
    if (is_free)
        physics_body_drive_free(physics, handle, &drive);
    self->linear.held = !is_free && physics_body_drive(physics, handle, &drive);
    if (either_needs_review(self))
        behaviour_follow_up(world, &self->base);
    note_planned(world, &self->angular.base);
    note_planned(world, &self->linear.base);
}

__attribute__((always_inline)) static inline void prefetch_routine(const steering *self) {
    prefetch(&self->base.body, sizeof(body *));
    prefetch(&self->linear.base.active, offsetof(linear_target, history) - offsetof(target, active));
    prefetch(&self->angular.base.active, offsetof(angular_target, point) - offsetof(target, active));
}

// Flattened, so that each case is compiled alone, and a free body's load and drive stay in registers.
__attribute__((flatten)) void steer_all(sim *world, behaviour_list *list) {
    physics_world *physics = world_physics(world);
    size_t kept = 0;
    for (size_t i = 0; i < list->listed.count; i++) {
        const behaviour *ahead = behaviour_list_look_ahead(list, i);
        if (ahead)
            prefetch_routine((const steering *)ahead);
        steering *self = (steering *)list->listed.items[i];
        bool routine = is_routine(self);
        if (routine && physics_body_is_free(physics, self->base.body->handle))
            steer_routine(world, physics, self, true);
        else if (routine && !physics_body_has_joints(physics, self->base.body->handle))
            steer_routine(world, physics, self, false);
        else if (!behaviour_before_step(world, &self->base))
            continue;
        list->listed.items[kept++] = &self->base;
    }
    list->listed.count = kept;
}

bool steer_fell_short(const target *goal, const target_error *now) {
    double meant = vec2_dot(goal->intent, goal->intent);
    double achieved = vec2_dot(vec2_sub(now->velocity, goal->before), goal->intent);
    bool cruising = meant <= 1e-8 * vec2_dot(goal->before, goal->before); // Its intent is mere rounding.
    return goal->at_stop || (!cruising && achieved < meant / 2);
}

// Only ticks in which the body cannot do as planned count, so a long stop or the recovery from a
// blow is not taken for a blockage.
static bool is_blocked(const sim *world, target *goal, const target_error *now) {
    const double wobble = 10; // tolerances by which a body that has arrived may be shaken
    if (now->remaining <= now->tolerance * (goal->reached ? wobble : 1)) {
        goal->nearest = INFINITY;
        return false;
    }
    if (now->remaining < goal->nearest - now->tolerance / 2) {
        goal->nearest = now->remaining;
        goal->stalled_ticks = 0;
    }
    goal->stalled_ticks += steer_fell_short(goal, now);
    return goal->stalled_ticks >= BLOCKED_AFTER * sim_settings_of(world)->tick_rate;
}

static target_error error_of(sim *world, const steering *self, pb_target_kind kind) {
    const body *steered = self->base.body;
    if (targets_follower(steered))
        return targets_follower(steered)->error(self, kind);
    return kind == PB_TARGET_KIND_ANGULAR ? angular_error(world, steered, &self->angular)
                                          : linear_error(world, steered, &self->linear);
}

static void report(sim *world, const steering *self, target *goal) {
    if (!has_news(self, goal))
        return;
    target_error now = error_of(world, self, target_kind(self, goal));
    if (!goal->reached && now.remaining <= now.tolerance && now.settled) {
        pb_target_reached *event = events_add(world, goal->origin, PB_EVENT_KIND_REACHED);
        event->body = self->base.body->entity.id;
        event->target = target_kind(self, goal);
        goal->reached = true;
    }
    if (!goal->blocked && is_blocked(world, goal, &now)) {
        pb_target_blocked *event = events_add(world, goal->origin, PB_EVENT_KIND_BLOCKED);
        event->body = self->base.body->entity.id;
        event->target = target_kind(self, goal);
        goal->blocked = true;
    }
}

static void count_down(sim *world, const steering *self, target *goal) {
    if (goal->active && goal->ticks_left > 0 && --goal->ticks_left == 0)
        targets_end(world, self->base.body, target_kind(self, goal), PB_END_REASON_EXPIRED);
}

void steer_after_step(sim *world, behaviour *base) {
    steering *self = (steering *)base;
    report(world, self, &self->angular.base);
    report(world, self, &self->linear.base);
    count_down(world, self, &self->angular.base);
    count_down(world, self, &self->linear.base);
}
