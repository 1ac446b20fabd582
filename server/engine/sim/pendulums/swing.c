// Moves each pendulum's bob through one tick.

#include "pendulum.h"

#define REST 1e-4 // rad and rad/s; a swing smaller than this has ended

double pendulum_angle_of(const pendulum *self, vec2 point) {
    vec2 arm = vec2_sub(point, self->anchor);
    return trig_atan2(vec2_cross(self->down, arm), vec2_dot(self->down, arm));
}

double pendulum_frequency(const pendulum *self, const physics_load *load) {
    double length = greater(vec2_distance(load->center, self->anchor), MIN_PENDULUM_LENGTH);
    bool turns = load->mass > 0 && !self->base.body->fixed_rotation;
    return sqrt(self->g / (length + (turns ? load->central_inertia / (load->mass * length) : 0)));
}

static bool has_stopped(const pendulum *self) {
    return self->clock.amplitude == 0 && fabs(self->ideal.angle) < REST && fabs(self->ideal.velocity) < REST;
}

// The bob moves by velocity, so that it strikes whatever is in its way.
static void drive_bob(sim *world, pendulum *self) {
    const physics_state *now = self->base.body->state;
    physics_drive drive = {.move.count = 2, .turn = true, .keep_awake = !has_stopped(self)};
    if (drive.keep_awake) {
        self->ideal = pendulum_advance(&self->clock, self->ideal, world_dt(world));
        vec2 next = vec2_add(self->anchor,
                             vec2_rotate(vec2_sub(self->rest_position, self->anchor), self->ideal.angle));
        double turn = self->base.body->fixed_rotation
                          ? 0
                          : angle_wrap(self->rest_angle + self->ideal.angle - now->angle);
        drive.velocity = vec2_scale(vec2_sub(next, now->position), 1 / world_dt(world));
        drive.angular_velocity = turn / world_dt(world);
    }
    physics_body_drive(world_physics(world), self->base.body->handle, &drive);
}

static void sustain_bob(sim *world, pendulum *self) {
    body *bob = self->base.body;
    double dt = world_dt(world), velocity = bob->state->angular_velocity;
    physics_load load;
    physics_body_load(world_physics(world), bob->handle, &load);
    self->clock.frequency = pendulum_frequency(self, &load); // Something may have been welded on.
    double angle = pendulum_angle_of(self, load.center);
    double pull = -self->clock.frequency * self->clock.frequency * trig_sin(angle);

    double escapement = pendulum_escapement(&self->clock, self->ideal);
    if (!self->fresh && (fabs(velocity - self->commanded) > escapement * dt / 10 ||
                         fabs(angle_wrap(angle - self->expected)) > 0.1 * DEGREE))
        self->ideal =
            (pendulum_state){angle, velocity + pull * dt / 2}; // The engine's speed is half a tick old.

    double lag = angle_wrap(self->ideal.angle - angle), start = self->ideal.angle;
    escapement = pendulum_escapement(&self->clock, self->ideal);
    self->ideal = pendulum_advance(&self->clock, self->ideal, dt);
    self->commanded = (self->ideal.angle - start + lag / 2) / dt;
    self->expected = angle + self->commanded * dt;

    double drag = load.angular_damping * greater(fabs(velocity), fabs(self->commanded));
    double sweep = fabs(velocity) * dt,
           lost = sweep * sweep * sweep / (dt * dt); // to the engine's first-order step
    double most = 1.5 * escapement + drag + lost + (self->fresh ? fabs(pull) : 0);
    physics_drive drive = {.turn = true,
                           .angular_velocity = self->commanded,
                           .torque = {most * load.inertia, most},
                           .keep_awake = !has_stopped(self)};
    physics_body_drive(world_physics(world), bob->handle, &drive);
    physics_body_push(world_physics(world), bob->handle,
                      vec2_scale(vec2_sub(vec2_scale(self->down, self->g), load.gravity), dt), 0);
    self->fresh = false;
}

bool pendulum_before_step(sim *world, behaviour *base) {
    pendulum *self = (pendulum *)base;
    if (base->body->state->stopped)
        return false;
    physics_body_set_bullet(world_physics(world), base->body->handle, true); // with any blade welded on since
    if (self->mode == PB_PENDULUM_MODE_DRIVEN)
        drive_bob(world, self);
    else
        sustain_bob(world, self);
    return false;
}
