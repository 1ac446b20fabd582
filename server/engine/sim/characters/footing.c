// What a character can stand on, and what it can climb.

#include "character.h"

#define TOEHOLD 0.02    // m from a corner at which its two sides are felt for
#define CLEARANCE 0.025 // m by which it clears a step
#define SLACK 0.005     // m by which a step may be too high, and below which it is none
#define GLANCING 0.02   // the cosine below which a surface is not in its way

bool footing_sweep(const sim *world, const character *self, physics_move move, physics_surface *found) {
    move.least_facing = greater(move.least_facing, GLANCING);
    return physics_body_sweep(world_physics(world), self->base.body->handle, &move, found);
}

static vec2 down(const character *self) {
    return vec2_scale(self->spec.up, -1);
}

// A pebble counts as one.
static bool is_corner(const character *self, const physics_surface *surface) {
    return surface->radius <= self->spec.step_height;
}

static vec2 top_of(const character *self, const physics_surface *surface) {
    double radius = is_corner(self, surface) ? surface->radius : 0;
    return vec2_add_scaled(surface->point, vec2_sub(self->spec.up, surface->normal), radius);
}

// Feels for what lies beside a corner, from just above it to `depth` below. The offset is along its normal's
// side.
static bool feel_beside(const sim *world, const character *self, const physics_surface *corner, double offset,
                        double depth, physics_surface *found) {
    vec2 right = to_the_right(self->spec.up);
    double above = TOEHOLD * (1 + self->spec.steepest), side = copysign(1, vec2_dot(corner->normal, right));
    vec2 from =
        vec2_add_scaled(vec2_add_scaled(top_of(self, corner), self->spec.up, above), right, side * offset);
    physics_move move = {from, down(self), 2 * above + depth, 0};
    return physics_body_probe(world_physics(world), self->base.body->handle, &move, found);
}

// A corner's normal says little: a round foot meets a step's edge at any angle, and a seam in a steep slope
// can seem level. So it goes by the two sides.
static bool can_stand_on(const sim *world, const character *self, const physics_surface *surface) {
    bool level = is_walkable(self, surface->normal);
    if (!is_corner(self, surface))
        return level;
    double before = surface->radius + TOEHOLD, beyond = surface->radius > 0 ? 0 : -TOEHOLD;
    physics_surface side;
    if (feel_beside(world, self, surface, beyond, 0, &side) && is_walkable(self, side.normal))
        return level || feel_beside(world, self, surface, before, self->spec.step_height, &side);
    return level && feel_beside(world, self, surface, before, 0, &side) && is_walkable(self, side.normal);
}

// At the foot of a steep slope, that may come first by a hair.
static bool find_below(const sim *world, const character *self, vec2 from, double reach,
                       physics_surface *found) {
    if (!footing_sweep(world, self, (physics_move){from, down(self), reach, 0}, found))
        return false;
    physics_move beside = {from, down(self), lesser(found->distance + TOEHOLD, reach),
                           self->spec.least_level};
    return can_stand_on(world, self, found) ||
           (footing_sweep(world, self, beside, found) && can_stand_on(world, self, found));
}

bool footing_find(const sim *world, const character *self, double reach, footing *found, double *drop) {
    physics_surface surface;
    // A short look is cheaper, and nearly always enough.
    bool met = (reach > TOEHOLD && find_below(world, self, vec2_of(0, 0), TOEHOLD, &surface)) ||
               find_below(world, self, vec2_of(0, 0), reach, &surface);
    if (!met || !surface.tag)
        return false;
    vec2 origin = vec2_add_scaled(self->base.body->state->position, down(self), surface.distance);
    *found = (footing){.ground = surface.tag,
                       .normal = is_walkable(self, surface.normal) ? surface.normal : self->spec.up,
                       .foot = vec2_sub(surface.point, origin),
                       .corner = is_corner(self, &surface),
                       .one_way = surface.one_way,
                       .bears = body_with_id(world, surface.tag)->type == PHYSICS_DYNAMIC &&
                                is_walkable(self, surface.normal)};
    *drop = surface.distance;
    return true;
}

// m above its foot, or above the slope that it is on if that is less.
static double height_of(const character *self, const physics_surface *surface) {
    vec2 foot = vec2_add(self->base.body->state->position, self->footing.foot),
         offset = vec2_sub(top_of(self, surface), foot), normal = way_normal(self, &self->footing, 0);
    return lesser(vec2_dot(offset, self->spec.up),
                  vec2_dot(offset, normal) / vec2_dot(self->spec.up, normal));
}

static double room_for(const sim *world, const character *self, physics_move move) {
    physics_surface found;
    return footing_sweep(world, self, move, &found) ? found.distance : move.length;
}

// Goes up, forward and down, in thought.
static bool try_climb(const sim *world, const character *self, vec2 forward, double length, way_ahead *way) {
    const character_spec *spec = &self->spec;
    double highest = spec->step_height + CLEARANCE + length * spec->steepest;
    double rise = room_for(world, self, (physics_move){.direction = spec->up, highest});
    vec2 raised = vec2_scale(spec->up, rise);
    length = room_for(world, self, (physics_move){raised, forward, length, 0});
    physics_surface tread;
    if (length <= way->obstacle.distance ||
        !find_below(world, self, vec2_add_scaled(raised, forward, length), rise, &tread))
        return false;
    // A tread that slopes is as high as its edge.
    const physics_surface *edge =
        is_corner(self, &way->obstacle) && !is_corner(self, &tread) &&
                height_of(self, &tread) - height_of(self, &way->obstacle) <= length * spec->steepest
            ? &way->obstacle
            : &tread;
    if (height_of(self, edge) > spec->step_height + SLACK || rise - tread.distance < SLACK)
        return false;
    way->length = length;
    way->lift = lesser(rise - tread.distance + CLEARANCE, rise);
    return true;
}

way_ahead footing_look_ahead(const sim *world, const character *self, double stride) {
    double side = copysign(1, stride);
    way_ahead way = {.right = to_the_right(way_normal(self, &self->footing, stride)), .length = fabs(stride)};
    vec2 forward = vec2_scale(way.right, side);
    physics_move move = {.direction = forward, way.length + TOEHOLD};
    if (stride == 0 || !footing_sweep(world, self, move, &way.obstacle))
        return way;
    double room = lesser(way.obstacle.distance, way.length);
    if (!is_corner(self, &way.obstacle) && is_walkable(self, way.obstacle.normal)) {
        vec2 bend = vec2_sub(to_the_right(way.obstacle.normal), way.right);
        way.right = vec2_add_scaled(way.right, bend, 1 - room / way.length);
        return way;
    }
    // A short stride would not get it over the edge, and a long one could reach the next.
    double over_edge = way.obstacle.distance + 1.5 * TOEHOLD;
    way.blocked = !try_climb(world, self, forward, way.length, &way) &&
                  !try_climb(world, self, forward, over_edge, &way);
    way.length = way.blocked ? room : way.length;
    return way;
}

double footing_drift(const character *self, const body *ground) {
    vec2 heel = vec2_add(self->base.body->state->position, self->heel);
    return vec2_dot(vec2_sub(heel, body_to_world(ground, self->anchor)), to_the_right(self->footing.normal));
}
