// Says why a character is not moving, or not jumping.

#include "character.h"

#define NEARBY 0.05 // m

static double steepness(const character *self, vec2 normal) {
    return trig_atan2(fabs(vec2_cross(normal, self->spec.up)), vec2_dot(normal, self->spec.up));
}

static void blame(sim *world, const character *self, const physics_surface *surface, explanation *out) {
    const double wall = 88 * DEGREE;
    const body *obstacle = body_with_id(world, surface->tag);
    body_label label = explain_obstacle(world, out, surface->tag);
    double slope = steepness(self, surface->normal);
    if (slope < wall && isinf(surface->radius))
        explain_say(out, PB_CAUSE_TOO_STEEP, "The slope of %s is %.0f°, and its maxSlope is %.0f°.",
                    label.text, slope / DEGREE, self->spec.max_slope / DEGREE);
    else if (obstacle && obstacle->type == PHYSICS_DYNAMIC)
        explain_say(out, PB_CAUSE_OBSTACLE, "It is pushing %s.", label.text);
    else
        explain_say(out, PB_CAUSE_OBSTACLE,
                    "It is blocked by %s, which is no step within its stepHeight of %g m.", label.text,
                    self->spec.step_height);
}

static void explain_walk(sim *world, const character *self, explanation *out) {
    double wanted = walking_wanted_speed(self);
    way_ahead way = footing_look_ahead(world, self, wanted == 0 ? 0 : copysign(NEARBY, wanted));
    if (wanted == 0)
        explain_say(out, PB_CAUSE_STANDING, "It is standing, as its walk has no speed.");
    else if (way.blocked)
        blame(world, self, &way.obstacle, out);
    else
        explain_say(out, PB_CAUSE_UNDER_WAY, "It is walking at %.2f m/s, of %g%s.", self->pace, wanted,
                    wanted == self->speed ? "" : ", which is its maxSpeed");
}

static void explain_flight(sim *world, const character *self, explanation *out) {
    vec2 ahead = vec2_scale(to_the_right(self->spec.up), copysign(1, self->speed));
    physics_surface surface;
    if (self->wedge)
        explain_say(out, PB_CAUSE_TOO_STEEP, "It is wedged where it cannot stand, and can only jump.");
    else
        explain_say(out, PB_CAUSE_AIRBORNE, "It is in the air.");
    if (self->bumped)
        explain_say(out, PB_CAUSE_CEILING, "A ceiling ended its jump.");
    physics_move below = {.direction = vec2_scale(self->spec.up, -1), NEARBY},
                 beside = {.direction = ahead, NEARBY};
    if ((footing_sweep(world, self, below, &surface) && !is_walkable(self, surface.normal)) ||
        (self->speed != 0 && footing_sweep(world, self, beside, &surface) &&
         !is_walkable(self, surface.normal)))
        blame(world, self, &surface, out);
}

static void explain_jump(sim *world, const character *self, explanation *out) {
    bool has_ground = self->footing.ground || self->wedge || self->coyote_left > 0;
    physics_surface ceiling;
    if (self->spec.gravity == 0 && self->jump)
        explain_say(out, PB_CAUSE_NO_GRAVITY, "It cannot jump, as no gravity acts on it.");
    else if (!has_ground && !self->rising && self->air_jumps_made >= self->spec.air_jumps)
        explain_say(out, PB_CAUSE_NO_JUMPS_LEFT, "It cannot jump until it lands: its airJumps is %d.",
                    self->spec.air_jumps);
    else if (self->jump && !self->pressed && !self->rising)
        explain_say(out, PB_CAUSE_JUMP_HELD, "The button must be let go before it jumps again.");
    if (self->jump && self->footing.ground &&
        footing_sweep(world, self, (physics_move){.direction = self->spec.up, 2 * NEARBY}, &ceiling))
        explain_say(out, PB_CAUSE_CEILING, "It has no room to jump, under %s.",
                    explain_obstacle(world, out, ceiling.tag).text);
}

void explain_character(sim *world, body *owner, explanation *out) {
    character self = *character_of(owner);
    double drop;
    if (!self.placed && !footing_find(world, &self, NEARBY, &self.footing, &drop))
        self.footing = (footing){0};
    if (self.footing.ground)
        explain_walk(world, &self, out);
    else
        explain_flight(world, &self, out);
    explain_jump(world, &self, out);
    if (!explain_speed_cap(world, owner, out) && !owner->state->awake && self.speed == 0)
        explain_asleep(out);
}
