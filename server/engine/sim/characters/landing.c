// What a character does after a step: it finds the ground, and keeps to it or leaves it.

#include "character.h"

#include "targets.h"

#define TOUCHING 0.01    // m above the ground at which it has landed
#define RESTING 0.001    // m above the ground at which it is left
#define PARTING 0.2      // m/s away from the ground, above which it leaves it
#define JOLTED 1.0       // the same, for ground that is itself knocked about
#define FLUNG 3.0        // the same, for loose ground that stops short
#define UNDISTURBED 0.02 // m/s by which a step may change its velocity, and still count as having met nothing
#define SLIPPED 0.02     // m from its anchor at which it takes a new one

static vec2 carry_of(const sim *world, const character *self, const footing *place) {
    vec2 foot = vec2_add(self->base.body->state->position, place->foot);
    return physics_body_carry(world_physics(world), body_with_id(world, place->ground)->handle, foot);
}

static void stand(character *self, const footing *place, vec2 carried, double pace) {
    self->footing = *place;
    self->carried = carried;
    self->pace = pace;
    self->wedge = 0;
    self->coyote_left = self->spec.coyote_time;
    self->air_jumps_made = 0;
    self->rising = self->bumped = self->thrown = false;
}

void landing_place(sim *world, character *self) {
    vec2 velocity = self->base.body->state->velocity;
    bool pushed = vec2_distance(velocity, self->settled) > UNDISTURBED;
    self->footing = (footing){0};
    self->placed = true;
    self->anchored = false;
    self->wedge = 0;
    self->thrown |= pushed;
    self->rising &= !pushed;
    footing place;
    double drop;
    if (!footing_find(world, self, TOUCHING, &place, &drop))
        return;
    vec2 carried = carry_of(world, self, &place), relative = vec2_sub(velocity, carried);
    if (fabs(vec2_dot(relative, place.normal)) <= PARTING)
        stand(self, &place, carried, vec2_dot(relative, to_the_right(place.normal)));
}

static void report_landing(sim *world, const character *self, uint32_t ground, double speed) {
    pb_landed *event = events_add(world, (command_origin){0}, PB_EVENT_KIND_LANDED);
    event->body = self->base.entity.id;
    event->ground = ground;
    event->speed = wire_float(greater(speed, 0));
}

static void report_jump(sim *world, const character *self) {
    pb_jumped *event = events_add(world, (command_origin){0}, PB_EVENT_KIND_JUMPED);
    event->body = self->base.entity.id;
    event->ground = self->plan.sprung;
}

static void drop_anchor(const sim *world, character *self, bool same_ground) {
    const body *owner = self->base.body, *ground = body_with_id(world, self->footing.ground);
    if (self->speed != 0 || ground->type == PHYSICS_STATIC) {
        self->anchored = false;
        return;
    }
    if (self->anchored && same_ground && fabs(footing_drift(self, ground)) < SLIPPED)
        return;
    self->anchored = fabs(self->pace) < PARTING;
    vec2 center = vec2_rotate(owner->mass->center, owner->state->angle), up = self->spec.up;
    self->heel = vec2_add_scaled(center, up, vec2_dot(vec2_sub(self->footing.foot, center), up));
    self->anchor = body_to_local(ground, vec2_add(owner->state->position, self->heel));
}

// m that a walk over a crest or down a step may have left it above the ground.
static double snap_reach(const sim *world, const character *self) {
    vec2 travel = vec2_add_scaled(vec2_sub(self->base.body->state->position, self->plan.start), self->carried,
                                  -world_dt(world));
    return self->spec.step_height + TOUCHING + greater(vec2_dot(travel, self->spec.up), 0) +
           fabs(vec2_cross(travel, self->spec.up)) * self->spec.steepest;
}

static body *pusher_from_below(sim *world, const character *self) {
    vec2 down = vec2_scale(self->spec.up, -1);
    uint32_t id = physics_body_obstruction(world_physics(world), self->base.body->handle, down, 0).obstacle;
    return id ? body_with_id(world, id) : NULL;
}

// As by a see-saw. It keeps to a lift that is kinematic or follows a target.
static bool is_flung(const sim *world, const character *self, const footing *place, double parting) {
    if (parting <= FLUNG || !place->bears || vec2_dot(self->carried, self->spec.up) <= FLUNG)
        return false;
    const body *ground = body_with_id(world, place->ground);
    const steering *targets = steering_of(ground);
    return !ground->driver && !targets->linear.base.active && !targets->angular.base.active;
}

// A blow or a rope can take it off the ground, but neither a bump nor the ground itself can.
static bool is_thrown_off(sim *world, const character *self, const footing *place, double parting) {
    const body *owner = self->base.body;
    double least = place->bears ? JOLTED : PARTING;
    vec2 velocity = owner->state->velocity, normal = self->footing.normal;
    if (parting <= least || self->plan.blocked ||
        vec2_dot(vec2_sub(velocity, self->carried), normal) <= least ||
        vec2_dot(vec2_sub(velocity, self->plan.velocity), normal) <= least)
        return false;
    if (owner->joints.count > 0)
        return true;
    const body *pusher = pusher_from_below(world, self);
    return pusher && pusher->type != PHYSICS_STATIC && pusher->entity.id != place->ground &&
           vec2_dot(vec2_sub(pusher->state->velocity, self->carried), normal) > JOLTED;
}

// A fall ends only when the solver has met it, so that the ground takes the blow, and may give it back.
static bool has_landed(const character *self, double parting) {
    bool met = vec2_distance(self->base.body->state->velocity, self->plan.velocity) > UNDISTURBED;
    return parting <= (self->plan.jumped ? 0 : PARTING) && (met || parting >= -PARTING);
}

// The ground's own push has no part along it. If there was no other, neither a landing nor a change of slope
// makes it slide.
static double pace_on(const character *self, const footing *place, vec2 carried) {
    const footing *old = &self->footing;
    vec2 velocity = self->base.body->state->velocity,
         right = to_the_right(way_normal(self, place, self->pace));
    double disturbance = vec2_cross(vec2_sub(velocity, self->plan.velocity), place->normal);
    if (fabs(disturbance) > UNDISTURBED || (old->bears && place->bears))
        return vec2_dot(vec2_sub(velocity, carried), right);
    if (!old->ground)
        return vec2_dot(vec2_sub(self->plan.velocity, carried), to_the_right(self->spec.up));
    return self->pace +
           (old->ground == place->ground ? 0 : vec2_dot(vec2_sub(self->carried, carried), right));
}

// Returns whether it is on the ground now.
static bool keep_to_ground(sim *world, character *self) {
    const body *owner = self->base.body;
    uint32_t last = self->footing.ground;
    footing place;
    double drop;
    if (!footing_find(world, self, last ? snap_reach(world, self) : TOUCHING, &place, &drop))
        return false;
    vec2 carried = carry_of(world, self, &place);
    double parting = vec2_dot(vec2_sub(owner->state->velocity, carried), place.normal);
    if (last ? is_flung(world, self, &place, parting) || is_thrown_off(world, self, &place, parting)
             : !has_landed(self, parting))
        return false;
    if (!last && !self->wedge)
        report_landing(world, self, place.ground,
                       vec2_dot(vec2_sub(carried, self->plan.velocity), place.normal));

    double pace = pace_on(self, &place, carried);
    vec2 velocity = vec2_add_scaled(carried, to_the_right(way_normal(self, &place, pace)), pace);
    physics_body_settle(world_physics(world), owner->handle,
                        vec2_scale(self->spec.up, drop > RESTING ? -drop : 0), velocity);
    stand(self, &place, carried, pace);
    drop_anchor(world, self, last == place.ground);
    return true;
}

// Between two steep slopes there is no footing, yet it must be able to jump out.
static void feel_for_wedge(sim *world, character *self) {
    const body *owner = self->base.body;
    double fall = self->spec.gravity * world_dt(world),
           planned = vec2_dot(self->plan.velocity, self->spec.up);
    bool held = planned < -fall / 2 && fabs(vec2_dot(owner->state->velocity, self->spec.up)) < fall / 20;
    const body *support = held ? pusher_from_below(world, self) : NULL;
    uint32_t wedge = support ? support->entity.id : 0;
    if (wedge && !self->wedge && !self->footing.ground)
        report_landing(world, self, wedge, -planned);
    if (wedge)
        stand(self, &(footing){0}, vec2_of(0, 0), 0);
    self->wedge = wedge;
}

// It can touch a slope and pass its crest within one step. That must not turn its run into lift.
static void undo_glance(sim *world, const character *self) {
    const body *owner = self->base.body;
    vec2 up = self->spec.up, velocity = owner->state->velocity,
         change = vec2_sub(velocity, self->plan.velocity);
    double lift = vec2_dot(velocity, up) - greater(vec2_dot(self->plan.velocity, up), 0);
    if (lift <= PARTING || owner->joints.count > 0)
        return;
    vec2 normal = vec2_scale(change, 1 / vec2_length(change));
    if (is_walkable(self, normal) && fabs(vec2_dot(velocity, normal)) < PARTING)
        physics_body_settle(world_physics(world), owner->handle, vec2_of(0, 0),
                            vec2_add_scaled(velocity, up, -lift));
}

static void fly(sim *world, character *self) {
    vec2 velocity = self->base.body->state->velocity, change = vec2_sub(velocity, self->plan.velocity);
    vec2 right = to_the_right(self->spec.up);
    if (self->rising && vec2_dot(change, self->spec.up) < -PARTING) {
        self->bumped = true;
        self->rising = false;
    }
    // A wall takes away what a platform gave it.
    double carried = vec2_dot(self->carried, right), now = vec2_dot(velocity, right);
    if (vec2_dot(change, right) * copysign(1, carried) < -UNDISTURBED)
        self->carried =
            vec2_add_scaled(self->carried, right, clamp(carried, lesser(now, 0), greater(now, 0)) - carried);
    undo_glance(world, self);
    feel_for_wedge(world, self);
    self->footing = (footing){0};
    self->anchored = false;
}

void landing_after_step(sim *world, behaviour *base) {
    character *self = (character *)base;
    const physics_state *state = base->body->state;
    if (self->plan.jumped)
        report_jump(world, self);
    if (state->awake && !keep_to_ground(world, self))
        fly(world, self);
    self->settled = state->velocity;
}
