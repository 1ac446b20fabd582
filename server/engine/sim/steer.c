#include "steer.h"

#include "prefetch.h"
#include "world.h"

#define BLOCKED_AFTER 0.5 // s

static bool has_news(const body *self, const target *goal) {
    bool may_be_reached = !goal->reached && !goal->far_off;
    return goal->active && !goal->silent && !self->state->stopped &&
           (may_be_reached || (self->held && !goal->blocked));
}

static bool needs_review(const body *self, const target *goal) {
    return goal->ticks_left > 0 || has_news(self, goal);
}

static void steer(sim *world, body *self) {
    if (self->state->stopped)
        return;
    self->angular.base.planned = self->linear.base.planned = true;
    if (self->car) {
        driving_follow_targets(world, self);
        self->held = true;
        return;
    }
    physics_load load;
    physics_body_load(world->physics, self->handle, &load);
    physics_drive drive = {0};
    if (self->angular.base.active)
        angular_plan(world, self, &load, &drive);
    if (self->linear.base.active)
        linear_plan(world, self, &load, &drive);
    self->held = physics_body_drive(world->physics, self->handle, &drive);
}

void steer_enlist(sim *world, body *self) {
    if (self->listed)
        return;
    self->listed = true;
    size_t place;
    ARRAY_SEARCH(&world->steered, &self, sim_entity_order, &place);
    *ARRAY_INSERT(&world->steered, place) = self;
}

void steer_forget_body(sim *world, const body *self) {
    UNLIST(&world->steered, self);
}

// Steering a free body is so little work that waiting for memory would be a tenth of it.
__attribute__((always_inline)) static inline void prefetch_ahead(const sim *world, size_t index) {
    const size_t lead = 4;
    if (index + lead >= world->steered.count)
        return;
    prefetch(&world->steered.items[index + lead]->state, sizeof(body) - offsetof(body, state));
    prefetch(world->steered.items[index + lead / 2]->state,
             3 * sizeof(physics_state)); // and what is beside it
}

// The step pushes the bodies out of the cache, so only those with something to report are visited again.
// Flattening saves a fifth of the cost of a free body.
__attribute__((flatten)) void steer_before_step(sim *world) {
    size_t kept = world->to_review.count = 0;
    for (size_t i = 0; i < world->steered.count; i++) {
        body *self = world->steered.items[i];
        self->listed = self->angular.base.active || self->linear.base.active;
        if (!self->listed)
            continue;
        world->steered.items[kept++] = self;
        prefetch_ahead(world, i);
        steer(world, self);
        if (needs_review(self, &self->angular.base) || needs_review(self, &self->linear.base))
            *ARRAY_PUSH(&world->to_review) = self;
    }
    world->steered.count = kept;
}

bool steer_is_thwarted(const target *goal, const standing *now) {
    double meant = vec2_dot(goal->intent, goal->intent);
    double achieved = vec2_dot(vec2_sub(now->velocity, goal->before), goal->intent);
    bool cruising = meant <= 1e-8 * vec2_dot(goal->before, goal->before); // Its intent is mere rounding.
    return goal->at_stop || (!cruising && achieved < meant / 2);
}

// Only ticks in which the body cannot do as planned count, so a long stop or the recovery from a
// blow is not taken for a blockage.
static bool is_blocked(const sim *world, target *goal, const standing *now) {
    const double wobble = 10; // tolerances by which a body that has arrived may be shaken
    if (now->remaining <= now->tolerance * (goal->reached ? wobble : 1)) {
        goal->nearest = INFINITY;
        return false;
    }
    if (now->remaining < goal->nearest - now->tolerance / 2) {
        goal->nearest = now->remaining;
        goal->thwarted = 0;
    }
    goal->thwarted += steer_is_thwarted(goal, now);
    return goal->thwarted >= BLOCKED_AFTER * world->settings.tick_rate;
}

static void report(sim *world, const body *self, target *goal, standing now) {
    if (!goal->reached && now.remaining <= now.tolerance && now.settled) {
        pb_target_reached *event = events_add(world, goal->origin, PB_EVENT_KIND_REACHED);
        event->body = self->entity.id;
        event->target = target_kind(self, goal);
        goal->reached = true;
    }
    if (!goal->blocked && is_blocked(world, goal, &now)) {
        pb_target_blocked *event = events_add(world, goal->origin, PB_EVENT_KIND_BLOCKED);
        event->body = self->entity.id;
        event->target = target_kind(self, goal);
        goal->blocked = true;
    }
}

static void count_down(sim *world, body *self, target *goal) {
    if (goal->active && goal->ticks_left > 0 && --goal->ticks_left == 0)
        target_end(world, self, goal, PB_END_REASON_EXPIRED);
}

void steer_after_step(sim *world) {
    for (size_t i = 0; i < world->to_review.count; i++) {
        body *self = world->to_review.items[i];
        if (has_news(self, &self->angular.base))
            report(world, self, &self->angular.base,
                   self->car ? driving_standing(self, &self->angular.base)
                             : angular_standing(self, world->dt));
        if (has_news(self, &self->linear.base))
            report(world, self, &self->linear.base,
                   self->car ? driving_standing(self, &self->linear.base) : linear_standing(world, self));
        count_down(world, self, &self->angular.base);
        count_down(world, self, &self->linear.base);
    }
}
