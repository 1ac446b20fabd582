// Has a vehicle follow targets, with its pedals and its steering.

#include "car.h"

#include "autopilot.h"

#define HEADING_TOLERANCE (1 * DEGREE)
#define CREEPING 0.05 // m/s

static bool can_turn(const body *self) {
    return !car_of(self)->model.spec.side_view;
}

static bool refuse(const body *self, const char *path, fault *why) {
    return body_refuse(self, path, why, "is a vehicle, whose pedals and steering cannot do that");
}

static bool check_angular(const body *self, const angular_target *next, fault *why) {
    if (!can_turn(self))
        return body_refuse(self, "body", why, "is a vehicle seen from the side, which has no steering");
    if (next->aim == AIM_SPIN)
        return refuse(self, "angularVelocity", why);
    if (next->method != PB_ANGLE_METHOD_BRAKING)
        return refuse(self, "method", why);
    return next->base.limits.effort == 0 || refuse(self, "maxTorque", why);
}

static bool check_linear(const body *self, const linear_target *next, bool relative, fault *why) {
    if (next->is_position)
        return refuse(self, "position", why);
    if (relative)
        return refuse(self, "relativeTo", why);
    if (next->method != PB_VELOCITY_METHOD_IMPULSE)
        return refuse(self, "method", why);
    return next->base.limits.effort == 0 || refuse(self, "maxForce", why);
}

static void begin(const steering *targets, pb_target_kind kind) {
    vehicle_controls *pedals = &car_of(targets->base.body)->pedals;
    if (kind == PB_TARGET_KIND_ANGULAR)
        pedals->steer = 0;
    else // A velocity in the world says which way to go, too.
        *pedals = (vehicle_controls){.steer = targets->linear.local ? pedals->steer : 0};
}

static double cruise_speed(const body *self, const linear_target *goal) {
    vec2 velocity = vec2_limit(goal->value, goal->base.limits.speed);
    if (goal->local)
        return velocity.x;
    if (car_of(self)->model.spec.side_view)
        return trig_cos(self->state->angle) < 0 ? -velocity.x : velocity.x;
    return vec2_length(velocity);
}

static void follow(sim *world, steering *targets) {
    const body *self = targets->base.body;
    car *own = car_of(self);
    linear_target *cruise = &targets->linear;
    angular_target *heading = &targets->angular;
    bool stuck = fabs(own->model.speed) < CREEPING;
    own->wanted = own->pedals;
    if (cruise->base.active) {
        own->cruise_speed = cruise_speed(self, cruise);
        autopilot_hold_speed(&own->model, own->cruise_speed, cruise->base.limits.acceleration, &own->wanted);
        cruise->base.at_stop = stuck;
    }

    double spin = self->state->angular_velocity;
    if (heading->base.active) {
        angular_take_aim(world, self, heading, self->state->position);
        own->wanted.steer = autopilot_steer(&own->model, angle_wrap(heading->value - self->state->angle),
                                            heading->drift, spin, heading->base.limits.speed);
        heading->base.at_stop = stuck;
    } else if (!cruise->local && !own->model.spec.side_view && own->cruise_speed > 0 &&
               own->pedals.steer == 0) {
        double error = angle_wrap(trig_atan2(cruise->value.y, cruise->value.x) - self->state->angle);
        own->wanted.steer = autopilot_steer(&own->model, error, 0, spin, INFINITY);
    }
}

static target_error error(const steering *targets, pb_target_kind kind) {
    const body *self = targets->base.body;
    if (kind == PB_TARGET_KIND_ANGULAR)
        return (target_error){.remaining = fabs(angle_wrap(targets->angular.value - self->state->angle)),
                              .tolerance = HEADING_TOLERANCE,
                              .settled = true};
    double speed = car_of(self)->cruise_speed;
    return (target_error){.remaining = fabs(speed - driving_speed(self)),
                          .tolerance = greater(0.01 * fabs(speed), CREEPING),
                          .settled = true};
}

// It holds a speed along the chassis, unless it also steers.
static vec2 wanted_velocity(const steering *targets) {
    const body *self = targets->base.body;
    const linear_target *goal = &targets->linear;
    if (goal->local || !can_turn(self) || targets->angular.base.active)
        return vec2_rotate(vec2_of(car_of(self)->cruise_speed, 0), self->state->angle);
    return vec2_limit(goal->value, goal->base.limits.speed);
}

const target_follower vehicle_follower = {can_turn, check_angular, check_linear,   begin,
                                          follow,   error,         wanted_velocity};
