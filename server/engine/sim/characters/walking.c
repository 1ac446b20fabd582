// What a character does before a step: it walks, jumps, or steers in the air.

#include "character.h"

#define SHORT_HOP 0.5   // of its upward speed that is left when the button is let go
#define ANCHOR_GAIN 0.5 // of its drift that it takes back in a step
#define SKIN 0.005      // m short of resting on a slope at which it touches
#define MOMENT 1e-9     // s

static double within(double value, double bound) {
    return clamp(value, -bound, bound);
}

double walking_wanted_speed(const character *self) {
    double limit = self->base.body->limits.linear.speed;
    return limit > 0 ? within(self->speed, limit) : self->speed;
}

static double acceleration(const body *owner) {
    const motion_limits *own = &owner->limits.linear;
    double by_force = own->effort > 0 ? own->effort / owner->mass->mass : INFINITY;
    if (own->acceleration > 0)
        return lesser(own->acceleration, by_force);
    return own->effort > 0 ? by_force : DEFAULT_ACCELERATION;
}

static double approach(const sim *world, double now, double wanted, double rate) {
    return now +
           within(within(wanted, PHYSICS_MAX_TRANSLATION / world_dt(world)) - now, rate * world_dt(world));
}

static bool is_dropping(const character *self) {
    return self->drop || self->drop_left > 0;
}

void walking_set_gait(sim *world, const character *self) {
    const body *ground = self->footing.bears ? body_with_id(world, self->footing.ground) : NULL;
    physics_gait gait = {ground ? ground->handle : (physics_body_id){0}, self->footing.normal, self->pace,
                         is_dropping(self)};
    physics_body_set_gait(world_physics(world), self->base.body->handle, &gait);
}

// Between the velocity that it has before a step and the one that gravity and damping make of that.
static vec2 after_coasting(const character *self, vec2 velocity, double dt) {
    return vec2_scale(vec2_add_scaled(velocity, self->spec.up, -self->spec.gravity * dt),
                      1 / (1 + self->spec.damping * dt));
}

static vec2 before_coasting(const character *self, vec2 velocity, double dt) {
    return vec2_add_scaled(vec2_scale(velocity, 1 + self->spec.damping * dt), self->spec.up,
                           self->spec.gravity * dt);
}

// Each of these returns the velocity to begin the step with.

static vec2 walk(sim *world, character *self, const body *ground) {
    const body *owner = self->base.body;
    double dt = world_dt(world), wanted = walking_wanted_speed(self), before = self->pace;
    bool homing = wanted == 0 && self->anchored;
    self->pace = approach(world, before, homing ? -ANCHOR_GAIN * footing_drift(self, ground) / dt : wanted,
                          acceleration(owner));

    double stride = homing ? 0 : self->pace * dt;
    way_ahead way = footing_look_ahead(world, self, stride);
    const body *obstacle = way.blocked ? body_with_id(world, way.obstacle.tag) : NULL;
    bool pushing = obstacle && obstacle->type == PHYSICS_DYNAMIC && obstacle != ground;
    self->plan.blocked = way.blocked;
    if (!pushing && way.length < fabs(stride))
        self->pace = copysign(way.length / dt, stride);
    if (way.lift > 0) {
        double extra = copysign(greater(way.length - fabs(stride), 0), stride);
        physics_body_lift(world_physics(world), owner->handle,
                          vec2_add_scaled(vec2_scale(self->spec.up, way.lift), way.right, extra));
    }
    if (!self->footing.bears)
        return before_coasting(self, vec2_add_scaled(self->carried, way.right, self->pace), dt);
    // It gets under way by itself, so as not to kick a crate from under its feet. To push it needs their
    // grip.
    vec2 lost = vec2_scale(to_the_right(way_normal(self, &self->footing, before)), before);
    return pushing ? owner->state->velocity
                   : vec2_add_scaled(vec2_sub(owner->state->velocity, lost), way.right, self->pace);
}

// With no friction, a push against a steep slope would drive it up, or hold it there. So it goes no faster
// towards one on that side than the slope leaves room for, unless it is sliding away already.
static double spare_slope(const sim *world, const character *self, vec2 velocity, double wanted,
                          double side) {
    double dt = world_dt(world);
    vec2 towards = vec2_scale(to_the_right(self->spec.up), side);
    double now = vec2_dot(velocity, towards);
    vec2 next = after_coasting(self, vec2_add_scaled(velocity, towards, side * wanted - now), dt);
    physics_move move = {.direction = towards, 2 * vec2_length(next) * dt};
    physics_surface slope;
    if (side * wanted <= lesser(now, 0) || !footing_sweep(world, self, move, &slope) ||
        is_walkable(self, slope.normal) || vec2_dot(slope.normal, self->spec.up) < 1e-3)
        return wanted;
    double excess = vec2_dot(next, slope.normal) / vec2_dot(towards, slope.normal) -
                    greater(slope.distance - SKIN, 0) / dt;
    return wanted - side * clamp(excess, 0, side * wanted - lesser(now, 0));
}

static vec2 steer(const sim *world, character *self, vec2 velocity) {
    vec2 right = to_the_right(self->spec.up);
    double carried = vec2_dot(self->carried, right), now = vec2_dot(velocity, right) - carried;
    double wanted = walking_wanted_speed(self);
    self->thrown &= fabs(now) > fabs(wanted);
    if (self->thrown && wanted * now >= 0)
        wanted = now;
    double next = approach(world, now, wanted, acceleration(self->base.body) * self->spec.air_control);
    for (int side = -1; side <= 1; side += 2)
        next = spare_slope(world, self, velocity, carried + next, side) - carried;

    double climb = vec2_dot(vec2_sub(velocity, self->carried), self->spec.up);
    if (self->rising && !self->jump && climb > 0 && !self->plan.jumped)
        velocity = vec2_add_scaled(velocity, self->spec.up, (SHORT_HOP - 1) * climb);
    self->rising &= (self->jump || self->plan.jumped) && climb > 0;
    return vec2_add_scaled(velocity, right, next - now);
}

// Returns whether it jumps now.
static bool take_jump(character *self) {
    bool has_ground = self->footing.ground || self->wedge || self->coyote_left > MOMENT;
    bool in_air = self->pressed && !has_ground && self->air_jumps_made < self->spec.air_jumps;
    bool asked = self->pressed || self->buffer_left > MOMENT;
    if (!(in_air || (has_ground && asked)) || self->spec.gravity * self->spec.jump_height == 0)
        return false;
    self->air_jumps_made += in_air;
    self->buffer_left = self->coyote_left = 0;
    return true;
}

// Half a step of gravity more than the textbook's speed makes up for what whole steps take off the peak.
static vec2 jump(const sim *world, character *self, vec2 velocity) {
    const character_spec *spec = &self->spec;
    double speed = sqrt(2 * spec->gravity * spec->jump_height) + spec->gravity * world_dt(world) / 2;
    self->plan.sprung = self->footing.ground ? self->footing.ground : self->wedge;
    self->footing = (footing){0};
    self->wedge = 0;
    self->rising = true;
    self->bumped = false;
    return vec2_add_scaled(velocity, spec->up, speed + vec2_dot(vec2_sub(self->carried, velocity), spec->up));
}

static void count_down(double *timer, double dt) {
    *timer = greater(*timer - dt, 0);
}

// Returns NULL if it is in the air, or was until this moment.
static const body *update_ground(sim *world, character *self) {
    bool falls_through = self->footing.one_way && is_dropping(self);
    if (!self->placed || falls_through ||
        (self->footing.ground && !body_with_id(world, self->footing.ground))) {
        walking_set_gait(world, self);
        physics_body_wake(world_physics(world), self->base.body->handle);
        landing_place(world, self);
    }
    const body *ground = self->footing.ground ? body_with_id(world, self->footing.ground) : NULL;
    if (ground && ground->type != PHYSICS_STATIC) {
        vec2 foot =
            vec2_add(self->base.body->state->position, self->anchored ? self->heel : self->footing.foot);
        self->carried = physics_body_carry(world_physics(world), ground->handle, foot);
    }
    return ground;
}

static bool is_restless(const sim *world, const character *self, const body *ground) {
    if (self->speed != 0 || self->plan.jumped)
        return true;
    if (ground &&
        ground->type == PHYSICS_DYNAMIC) // The two sleep together, or they would keep each other up.
        return !self->base.body->state->awake && physics_body_is_awake(world_physics(world), ground->handle);
    return ground && (self->carried.x != 0 || self->carried.y != 0);
}

bool walking_before_step(sim *world, behaviour *base) {
    character *self = (character *)base;
    const body *owner = base->body;
    if (owner->state->stopped)
        return false;
    double dt = world_dt(world);
    const body *ground = update_ground(world, self);
    vec2 velocity = owner->state->velocity;
    self->buffer_left = self->pressed ? self->spec.jump_buffer + dt : self->buffer_left;
    self->plan = (step_plan){.start = owner->state->position, .jumped = take_jump(self)};
    self->pressed = false;
    if (is_restless(world, self, ground))
        physics_body_wake(world_physics(world), owner->handle);

    if (self->plan.jumped)
        velocity = jump(world, self, velocity);
    velocity = self->footing.ground ? walk(world, self, ground) : steer(world, self, velocity);
    physics_body_accelerate(world_physics(world), owner->handle, vec2_sub(velocity, owner->state->velocity),
                            0);
    self->plan.velocity = after_coasting(self, velocity, dt);

    count_down(&self->buffer_left, dt);
    count_down(&self->coyote_left, self->footing.ground ? 0 : dt);
    count_down(&self->drop_left, dt);
    walking_set_gait(world, self);
    return true;
}
