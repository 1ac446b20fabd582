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

// Most targets are a fixed angle or a fixed velocity. After its first tick such a one is routine: what it
// wants is known, and its plan carries nothing from tick to tick that a failed step would have to undo.
static bool is_routine(const steering *self) {
    const target *turn = &self->angular.base, *move = &self->linear.base;
    bool targets =
        turn->active ? turn->routine && (move->routine || !move->active) : move->active && move->routine;
    return targets && !self->base.body->driver && !self->base.body->state->stopped;
}

static void steer_routine(sim *world, steering *self, bool is_free) {
    const body *steered = self->base.body;
    physics_world *physics = world_physics(world);
    physics_body_id handle = steered->handle;
    physics_load load;
    physics_body_own_load(physics, handle, &load);
    physics_drive drive = {0};
    if (self->angular.base.active)
        angular_plan_routine(steered, &self->angular, &load, world_dt(world), &drive);
    if (self->linear.base.active)
        linear_plan_routine(&self->linear, &load, world_dt(world), &drive);
    if (is_free)
        physics_body_drive_free(physics, handle, &drive);
    self->linear.held = !is_free && physics_body_drive(physics, handle, &drive);
    if (either_needs_review(self))
        behaviour_follow_up(world, &self->base);
}

// Flattened, so that each case is compiled alone, and a free body's load and drive stay in registers.
__attribute__((flatten)) void steer_all(sim *world, behaviour_list *list) {
    const physics_world *physics = world_physics(world);
    size_t kept = 0;
    for (size_t i = 0; i < list->listed.count; i++) {
        const steering *ahead = (const steering *)behaviour_list_look_ahead(list, i);
        if (ahead) {
            prefetch(&ahead->base.body, sizeof(body *));
            prefetch(&ahead->linear.base.active, 3 * 64);
            prefetch(&ahead->angular.base.active, 3 * 64);
        }
        steering *self = (steering *)list->listed.items[i];
        bool routine = is_routine(self);
        if (routine && physics_body_is_free(physics, self->base.body->handle))
            steer_routine(world, self, true);
        else if (routine && !physics_body_has_joints(physics, self->base.body->handle))
            steer_routine(world, self, false);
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
