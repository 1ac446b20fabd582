// Angular targets: an angle, something to face, or a spin.

#include "steering.h"

#include "angle.h"

#define ANGLE_TOLERANCE (0.1 * DEGREE)
#define SPIN_TOLERANCE (2 * DEGREE) // per s; Box2D takes anything slower for rest
#define MAX_LOOK_AHEAD 10.0         // s

static bool read_aim(const sim *world, const pb_set_target_angle *request, angular_target *out, fault *why) {
    switch (request->target_case) {
    case PB_SET_TARGET_ANGLE_TARGET_ANGLE:
        out->value = out->angle = angle_wrap(request->angle);
        return check_angle(request->angle, "angle", why);
    case PB_SET_TARGET_ANGLE_TARGET_POINT:
        out->aim = AIM_POINT;
        out->point = vec2_from(request->point);
        return check_vec2(request->point, MAX_COORDINATE, "point", why);
    case PB_SET_TARGET_ANGLE_TARGET_TRACK:
        out->aim = AIM_BODY;
        return check_ref(request->track, "track", why);
    case PB_SET_TARGET_ANGLE_TARGET_ANGULAR_VELOCITY:
        out->aim = AIM_SPIN;
        out->value = out->spin = request->angular_velocity;
        return check_angular_speed(out->value, sim_settings_of(world)->tick_rate, "angularVelocity", why);
    default:
        return fault_invalid(why, "angle", "is required, or else point, track or angularVelocity");
    }
}

static bool read_method(const sim *world, const pb_set_target_angle *request, angular_target *out,
                        fault *why) {
    pb_angle_method method = out->method = request->method;
    bool by_impulse = method == PB_ANGLE_METHOD_LOOK_AHEAD_IMPULSE;
    out->base.unaccelerated = method != PB_ANGLE_METHOD_BRAKING && method != PB_ANGLE_METHOD_CONSTANT_TORQUE;
    out->look_ahead = greater(PB_GET(request, look_ahead, 0), world_dt(world));
    out->max_change = PB_GET(request, change, INFINITY);
    if (out->aim == AIM_SPIN && method != PB_ANGLE_METHOD_BRAKING)
        return fault_invalid(why, "method", "must be left out for a target angular velocity");
    if (PB_HAS(request, look_ahead) && !by_impulse && method != PB_ANGLE_METHOD_LOOK_AHEAD_TORQUE)
        return fault_invalid(why, "lookAhead",
                             "is only for the methods lookAheadTorque and lookAheadImpulse");
    if (PB_HAS(request, change) && !by_impulse)
        return fault_invalid(why, "change", "is only for the method lookAheadImpulse");
    double typed_tick = 0.95 * world_dt(world); // 0.016 means one tick at 60 Hz.
    return check_range(PB_GET(request, look_ahead, world_dt(world)), typed_tick, MAX_LOOK_AHEAD, "lookAhead",
                       why) &&
           check_limit(PB_GET(request, change, 1), "change", why);
}

bool angular_read(const sim *world, const pb_set_target_angle *request, angular_target *out, fault *why) {
    motion_limits *limits = &out->base.limits;
    if (!read_aim(world, request, out, why))
        return false;
    if (request->forward && out->aim != AIM_POINT && out->aim != AIM_BODY)
        return fault_invalid(why, "forward", "is only for point and track");
    return check_direction(request->forward, vec2_of(1, 0), &out->forward, "forward", why) &&
           read_method(world, request, out, why) && player_rules_check_angular(world, out, why) &&
           READ_EXPIRY(request, &out->base, why) &&
           READ_LIMIT(request, max_speed, &limits->speed, "maxSpeed", why) &&
           READ_LIMIT(request, max_acceleration, &limits->acceleration, "maxAcceleration", why) &&
           READ_LIMIT(request, max_torque, &limits->effort, "maxTorque", why) &&
           check_angular_speed(limits->speed, sim_settings_of(world)->tick_rate, "maxSpeed", why);
}

// Works out the angle that faces the target now, and how fast it is turning. The sums are done
// from the pivot, which unlike the body's origin does not move when the body turns.
void angular_take_aim(const sim *world, const body *self, angular_target *goal, vec2 pivot) {
    if (goal->aim == AIM_ANGLE)
        return;
    double dt = world_dt(world);
    const body *tracked = body_with_id(world, goal->base.reference);
    vec2 point = tracked ? tracked->state->position : goal->point;
    vec2 offset = vec2_sub(point, pivot);
    vec2 velocity =
        vec2_sub(tracked ? body_velocity_at(tracked, point) : vec2_of(0, 0), body_velocity_at(self, pivot));
    vec2 next_offset = vec2_add_scaled(offset, target_predict(&goal->base, velocity), dt);

    double clearance = vec2_cross(body_to_local(self, pivot), goal->forward);
    double now = angle_to_face(offset, clearance), next = angle_to_face(next_offset, clearance);
    goal->value =
        angle_wrap(isnan(now) ? self->state->angle : now - trig_atan2(goal->forward.y, goal->forward.x));
    goal->drift = isnan(now + next) ? 0 : angle_wrap(next - now) / dt;
}

// How fast the torque limit can slow the body, less what gravity will do against that. By the sum
// of energy, gravity counts with its mean over the rest of the turn. A limit of acceleration may
// keep the body from making use of the easy part, so then its pull at the end counts too.
static double braking_effort(const physics_load *load, const motion_limits *limits, double error,
                             double step) {
    double torque = limits->effort;
    if (isinf(torque))
        return INFINITY;
    if (load->hinged && error != 0) {
        vec2 arm = vec2_sub(load->center, load->pivot), end = vec2_rotate(arm, error);
        vec2 weight = vec2_scale(load->gravity, load->mass);
        double passed = error * clamp(step / error, 0, 1) / 2; // before the braking can begin
        double mean = vec2_dot(weight, vec2_sub(end, vec2_rotate(arm, passed))) / fabs(error - passed);
        double last = isinf(limits->acceleration) ? mean : vec2_cross(end, weight) * copysign(1, error);
        torque = greater(torque - greater(mean, last), BRAKES_LEAST_SHARE * torque);
    }
    return torque / load->inertia;
}

static void drive_to(target *goal, const physics_load *load, double next_velocity, double dt,
                     physics_drive *drive) {
    double change = next_velocity - goal->before.x;
    drive->turn = true;
    drive->angular_velocity = next_velocity;
    drive->torque = target_strength(goal, fabs(change), dt);
    bool too_weak = fabs(change) * load->inertia > goal->limits.effort * dt;
    goal->intent.x = too_weak ? copysign(goal->limits.effort * dt / load->inertia, change) : change;
}

// Turns by `error` in the least time. That differs from `shortest` only where a hinge is in the way.
static void brake_for(angular_target *goal, const physics_load *load, double error, double shortest,
                      double drift, double dt, physics_drive *drive) {
    const motion_limits *given = &goal->base.limits;
    double velocity = goal->base.before.x;
    brakes stop = {given->acceleration, braking_effort(load, given, error, velocity * dt),
                   load->angular_damping};
    angle_limits limits = {
        given->speed, given->acceleration,
        load->extra_inertia > 0 ? brakes_under_load(stop, load->extra_inertia / load->inertia) : stop};
    drive_to(&goal->base, load, angle_control_step(&limits, error, drift, velocity, dt), dt, drive);
    double fastest = fabs(drive->angular_velocity) + fabs(velocity) + fabs(goal->drift);
    goal->base.far_off = fabs(shortest) > ANGLE_TOLERANCE + fastest * dt;
}

// Returns the change of angular velocity that a classic recipe asks for, within the limits.
static double follow_recipe(const angular_target *goal, const physics_load *load, double error, double dt) {
    const motion_limits *limits = &goal->base.limits;
    double velocity = goal->base.before.x,
           most = lesser(limits->acceleration, limits->effort / load->inertia);
    double change = goal->method == PB_ANGLE_METHOD_CONSTANT_TORQUE ? angle_constant_torque(error, most, dt)
                    : goal->method == PB_ANGLE_METHOD_LOOK_AHEAD_TORQUE
                        ? angle_look_ahead_torque(error, velocity, goal->look_ahead, dt)
                        : angle_look_ahead_impulse(error, velocity, goal->look_ahead, goal->max_change);
    return clamp(clamp(velocity + change, -limits->speed, limits->speed) - velocity, -most * dt, most * dt);
}

static void teleport(sim *world, const body *self, const physics_load *load, double error, double most) {
    physics_body_push(world_physics(world), self->handle, vec2_of(0, 0), -self->state->angular_velocity);
    if (fabs(error) >= ANGLE_DEAD_BAND)
        physics_body_rotate_about(world_physics(world), self->handle,
                                  load->hinged ? load->pivot : self->state->position,
                                  clamp(error, -most, most));
}

void angular_plan(sim *world, const body *self, angular_target *goal, const physics_load *load,
                  physics_drive *drive) {
    const motion_limits *given = &goal->base.limits;
    double dt = world_dt(world), velocity = goal->base.before.x = self->state->angular_velocity;
    if (goal->aim == AIM_SPIN) {
        double change = given->acceleration * dt;
        goal->value = clamp(goal->spin, -given->speed, given->speed);
        drive_to(&goal->base, load, clamp(goal->value, velocity - change, velocity + change), dt, drive);
        drive->keep_awake |= goal->value != 0;
        return;
    }

    angular_take_aim(world, self, goal, load->pivot);
    double shortest = angle_wrap(goal->value - self->state->angle), error = shortest;
    bool open = true;
    if (load->hinged || !load->turns) {
        error = load->turns ? angle_open_way(shortest, load->room_down, load->room_up) : 0;
        open = fabs(angle_wrap(error - shortest)) <= ANGLE_TOLERANCE;
    }
    goal->base.at_stop = !open && fabs(error) <= ANGLE_TOLERANCE;
    drive->keep_awake |= fabs(error) > ANGLE_TOLERANCE / 2;

    if (goal->method == PB_ANGLE_METHOD_BRAKING) {
        brake_for(goal, load, error, shortest, open ? goal->drift : 0, dt, drive);
        return;
    }
    if (drive->keep_awake)
        physics_body_wake(world_physics(world), self->handle);
    if (goal->method == PB_ANGLE_METHOD_TELEPORT) {
        teleport(world, self, load, error, given->speed * dt);
    } else {
        goal->base.intent.x = follow_recipe(goal, load, error, dt);
        physics_body_push(world_physics(world), self->handle, vec2_of(0, 0), goal->base.intent.x);
    }
}

bool angular_is_routine(const body *self, const angular_target *goal) {
    return goal->aim == AIM_ANGLE && goal->method == PB_ANGLE_METHOD_BRAKING &&
           !player_rules_watch_angular(self, goal);
}

void angular_plan_routine(const body *self, angular_target *goal, const physics_load *load, double dt,
                          physics_drive *drive) {
    double error = angle_wrap(goal->value - self->state->angle);
    goal->base.before.x = self->state->angular_velocity;
    goal->base.at_stop = false;
    drive->keep_awake |= fabs(error) > ANGLE_TOLERANCE / 2;
    brake_for(goal, load, error, error, 0, dt, drive);
}

target_error angular_error(const sim *world, const body *self, const angular_target *goal) {
    vec2 velocity = {self->state->angular_velocity, 0};
    if (goal->aim == AIM_SPIN)
        return (target_error){fabs(goal->value - velocity.x), target_tolerance(fabs(goal->value)), true,
                              velocity};
    double error = angle_wrap(goal->value + goal->drift * world_dt(world) - self->state->angle);
    bool settled =
        goal->method == PB_ANGLE_METHOD_TELEPORT || fabs(velocity.x - goal->drift) <= SPIN_TOLERANCE;
    return (target_error){fabs(error), ANGLE_TOLERANCE, settled, velocity};
}
