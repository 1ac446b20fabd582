#include "steer.h"

#include "angle.h"
#include "velocity.h"
#include "world.h"

#define DEGREE (M_PI / 180)
#define ANGLE_TOLERANCE (0.1 * DEGREE)
#define SPIN_TOLERANCE (2 * DEGREE) // per s; Box2D takes anything slower for rest
#define VELOCITY_TOLERANCE 1e-3     // as a share of the target
#define REST_TOLERANCE 1e-3         // m/s

static double angle_error(const body *self) {
    return angle_wrap(self->angular.angle - self->state->angle);
}

static vec2 controlled_part(const linear_target *goal, vec2 v) {
    return vec2_of(goal->x ? v.x : 0, goal->y ? v.y : 0);
}

static physics_strength strength_for(const motion_limits *limits, double change, double dt) {
    // A limit that is there only to be out of the way must not make the drive all-powerful.
    const double brisk = 100; // per s²
    return (physics_strength){limits->effort, lesser(limits->acceleration, greater(change / dt, brisk))};
}

static void plan_turn(const body *self, const physics_load *load, double dt, physics_drive *drive) {
    const motion_limits *given = &self->angular.base.limits;
    angle_limits limits = {given->speed,
                           {given->acceleration, given->effort / load->inertia, load->angular_damping}};
    double error = angle_error(self), velocity = self->state->angular_velocity;
    drive->turn = true;
    drive->angular_velocity = angle_control_step(&limits, error, velocity, dt);
    drive->torque = strength_for(given, fabs(drive->angular_velocity - velocity), dt);
    drive->keep_awake |= fabs(error) > ANGLE_TOLERANCE / 2;
}

static void plan_move(const body *self, const physics_load *load, double dt, physics_drive *drive) {
    const linear_target *goal = &self->linear;
    const motion_limits *given = &goal->base.limits;
    velocity_limits limits = {given->acceleration, given->effort / load->mass, load->linear_damping,
                              controlled_part(goal, load->gravity)};
    vec2 velocity = controlled_part(goal, load->velocity);
    drive->x = goal->x;
    drive->y = goal->y;
    drive->velocity = velocity_control_step(&limits, goal->velocity, velocity, dt);
    drive->force = strength_for(given, vec2_distance(drive->velocity, velocity), dt);
    drive->keep_awake |= goal->velocity.x != 0 || goal->velocity.y != 0;
}

void steer_before_step(sim *world) {
    for (size_t i = 0; i < sim_body_count(world); i++) {
        const body *self = body_at(world, i);
        if (!self->angular.base.active && !self->linear.base.active)
            continue;
        physics_load load = physics_body_load(world->physics, self->handle);
        physics_drive drive = {0};
        if (self->angular.base.active)
            plan_turn(self, &load, world->dt, &drive);
        if (self->linear.base.active)
            plan_move(self, &load, world->dt, &drive);
        physics_body_drive(world->physics, self->handle, &drive);
    }
}

static bool is_awaited(const target *goal) {
    return goal->active && !goal->reached && !goal->silent;
}

static bool is_on_angle(const body *self) {
    return fabs(angle_error(self)) <= ANGLE_TOLERANCE &&
           fabs(self->state->angular_velocity) <= SPIN_TOLERANCE;
}

static bool is_at_velocity(sim *world, const body *self) {
    const linear_target *goal = &self->linear;
    vec2 velocity = controlled_part(goal, physics_body_load(world->physics, self->handle).velocity);
    double speed = vec2_length(goal->velocity);
    return vec2_distance(velocity, goal->velocity) <=
           (speed > 0 ? VELOCITY_TOLERANCE * speed : REST_TOLERANCE);
}

static void report_reached(sim *world, const body *self, target *goal, pb_target_kind kind) {
    pb_target_reached *event = events_add(world, goal->origin, PB_EVENT_KIND_REACHED);
    event->body = self->entity.id;
    event->target = kind;
    goal->reached = true;
}

void steer_after_step(sim *world) {
    for (size_t i = 0; i < sim_body_count(world); i++) {
        body *self = body_at(world, i);
        if (is_awaited(&self->angular.base) && is_on_angle(self))
            report_reached(world, self, &self->angular.base, PB_TARGET_KIND_ANGULAR);
        if (is_awaited(&self->linear.base) && is_at_velocity(world, self))
            report_reached(world, self, &self->linear.base, PB_TARGET_KIND_LINEAR);
    }
}
