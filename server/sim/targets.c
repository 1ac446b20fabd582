// The commands that set and clear targets.

#include "world.h"

#include "checks.h"

#define DEFAULT_ACCELERATION 100.0 // m/s² or rad/s²

// Reads an optional limit, leaving zero if it is absent.
#define READ_LIMIT(message, field, out, path, why)                                                           \
    (*(out) = PB_GET(message, field, 0), !PB_HAS(message, field) || check_limit(*(out), path, why))

bool targets_read_own_limits(const sim *world, const pb_limits *source, motion_limits *linear,
                             motion_limits *angular, fault *why) {
    uint32_t tick_rate = world->settings.tick_rate;
    return !source || (READ_LIMIT(source, max_speed, &linear->speed, "maxSpeed", why) &&
                       READ_LIMIT(source, max_acceleration, &linear->acceleration, "maxAcceleration", why) &&
                       READ_LIMIT(source, max_force, &linear->effort, "maxForce", why) &&
                       READ_LIMIT(source, max_angular_speed, &angular->speed, "maxAngularSpeed", why) &&
                       READ_LIMIT(source, max_angular_acceleration, &angular->acceleration,
                                  "maxAngularAcceleration", why) &&
                       READ_LIMIT(source, max_torque, &angular->effort, "maxTorque", why) &&
                       check_speed(linear->speed, tick_rate, "maxSpeed", why) &&
                       check_angular_speed(angular->speed, tick_rate, "maxAngularSpeed", why));
}

static bool read_angular(const sim *world, const pb_set_target_angle *request, angular_target *out,
                         fault *why) {
    motion_limits *limits = &out->base.limits;
    if (request->target_case == PB_SET_TARGET_ANGLE_TARGET_NOT_SET)
        return fault_invalid(why, "angle", "is required");
    out->angle = angle_wrap(request->angle);
    return check_angle(request->angle, "angle", why) &&
           READ_LIMIT(request, max_speed, &limits->speed, "maxSpeed", why) &&
           READ_LIMIT(request, max_acceleration, &limits->acceleration, "maxAcceleration", why) &&
           READ_LIMIT(request, max_torque, &limits->effort, "maxTorque", why) &&
           check_angular_speed(limits->speed, world->settings.tick_rate, "maxSpeed", why);
}

static bool read_linear(const sim *world, const pb_set_target_velocity *request, linear_target *out,
                        fault *why) {
    motion_limits *limits = &out->base.limits;
    uint32_t tick_rate = world->settings.tick_rate;
    if (request->target_case == PB_SET_TARGET_VELOCITY_TARGET_NOT_SET)
        return fault_invalid(why, "velocity", "is required");
    out->x = request->axes != PB_AXES_Y;
    out->y = request->axes != PB_AXES_X;
    out->velocity = vec2_of(out->x ? request->velocity->x : 0, out->y ? request->velocity->y : 0);
    return check_speed(vec2_length(out->velocity), tick_rate, "velocity", why) &&
           READ_LIMIT(request, max_speed, &limits->speed, "maxSpeed", why) &&
           READ_LIMIT(request, max_acceleration, &limits->acceleration, "maxAcceleration", why) &&
           READ_LIMIT(request, max_force, &limits->effort, "maxForce", why) &&
           check_speed(limits->speed, tick_rate, "maxSpeed", why);
}

static bool check_can_move(const body *self, fault *why) {
    return self->type != PHYSICS_STATIC || body_refuse(self, "body", "is static, so it cannot move", why);
}

static bool check_can_turn(const body *self, fault *why) {
    if (self->type == PHYSICS_STATIC)
        return body_refuse(self, "body", "is static, so it cannot rotate", why);
    return !self->fixed_rotation || body_refuse(self, "body", "has fixed rotation, so it cannot rotate", why);
}

static double choose(double asked, double own, bool may_raise) {
    if (asked == 0 || own == 0)
        return asked + own;
    return may_raise ? asked : lesser(asked, own);
}

static void end(sim *world, const body *self, target *old, pb_end_reason reason) {
    if (old->active && !old->reached && !old->silent) {
        pb_target_ended *event = events_add(world, old->origin, PB_EVENT_KIND_TARGET_ENDED);
        event->body = self->entity.id;
        event->target = old == &self->angular.base ? PB_TARGET_KIND_ANGULAR : PB_TARGET_KIND_LINEAR;
        event->reason = reason;
    }
    old->active = false;
}

// Makes `next` ready to take effect, with the body's own limits or the defaults where it has none.
static void activate(target *next, const body *self, motion_limits own, double top_speed, sim_origin origin,
                     bool is_input) {
    motion_limits limits = {choose(next->limits.speed, own.speed, !is_input),
                            choose(next->limits.acceleration, own.acceleration, !is_input),
                            choose(next->limits.effort, own.effort, !is_input)};
    if (limits.effort == 0 || self->type == PHYSICS_KINEMATIC)
        limits.effort = INFINITY;
    if (limits.acceleration == 0)
        limits.acceleration = isinf(limits.effort) ? DEFAULT_ACCELERATION : INFINITY;
    if (limits.speed == 0)
        limits.speed = top_speed;
    *next = (target){.active = true, .silent = is_input, .origin = origin, .limits = limits};
}

static void set_angular(sim *world, body *self, angular_target next, sim_origin origin, bool is_input) {
    activate(&next.base, self, self->own_angular, PHYSICS_MAX_ROTATION / world->dt, origin, is_input);
    end(world, self, &self->angular.base, PB_END_REASON_REPLACED);
    self->angular = next;
}

static void set_linear(sim *world, body *self, linear_target next, sim_origin origin, bool is_input) {
    activate(&next.base, self, self->own_linear, PHYSICS_MAX_TRANSLATION / world->dt, origin, is_input);
    next.velocity = vec2_limit(next.velocity, next.base.limits.speed);
    bool frees_an_axis = self->linear.base.active && (self->linear.x > next.x || self->linear.y > next.y);
    end(world, self, &self->linear.base, PB_END_REASON_REPLACED);
    self->linear = next;
    if (frees_an_axis)
        physics_body_release(world->physics, self->handle);
}

static void clear(sim *world, body *self, target *old) {
    if (old->active)
        physics_body_release(world->physics, self->handle);
    end(world, self, old, PB_END_REASON_CLEARED);
}

bool targets_set_angle(sim *world, const command *order, fault *why) {
    const pb_set_target_angle *request = order->request;
    angular_target next = {0};
    if (!read_angular(world, request, &next, why))
        return false;
    if (order->rehearsal)
        return check_ref(request->body, "body", why);
    body *self = body_find(world, request->body, "body", why);
    if (!self || !check_can_turn(self, why))
        return false;
    set_angular(world, self, next, order->origin, false);
    return true;
}

bool targets_set_velocity(sim *world, const command *order, fault *why) {
    const pb_set_target_velocity *request = order->request;
    linear_target next = {0};
    if (!read_linear(world, request, &next, why))
        return false;
    if (order->rehearsal)
        return check_ref(request->body, "body", why);
    body *self = body_find(world, request->body, "body", why);
    if (!self || !check_can_move(self, why))
        return false;
    set_linear(world, self, next, order->origin, false);
    return true;
}

static bool check_no_body(const pb_ref *ref, fault *why) {
    return !ref || fault_invalid(why, "body", "must be left out: an input is for the sender's own body");
}

bool targets_input(sim *world, const command *order, fault *why) {
    const pb_input *input = order->request;
    const pb_set_target_velocity *move = input->target_velocity;
    const pb_set_target_angle *turn = input->target_angle;
    linear_target linear = {0};
    angular_target angular = {0};
    if (move && !(check_no_body(move->body, why) && read_linear(world, move, &linear, why)))
        return fault_within(why, "targetVelocity");
    if (turn && !(check_no_body(turn->body, why) && read_angular(world, turn, &angular, why)))
        return fault_within(why, "targetAngle");
    if (order->rehearsal)
        return check_ref(input->body, "body", why);
    body *self = body_find(world, input->body, "body", why);
    if (!self || !check_can_move(self, why) || (turn && !check_can_turn(self, why)))
        return false;

    if (move)
        set_linear(world, self, linear, order->origin, true);
    if (turn)
        set_angular(world, self, angular, order->origin, true);
    self->last_input = order->origin.seq;
    return true;
}

bool targets_clear(sim *world, const command *order, fault *why) {
    const pb_clear_targets *request = order->request;
    if (order->rehearsal)
        return check_ref(request->body, "body", why);
    body *self = body_find(world, request->body, "body", why);
    if (!self)
        return false;
    if (request->target != PB_TARGET_KIND_LINEAR)
        clear(world, self, &self->angular.base);
    if (request->target != PB_TARGET_KIND_ANGULAR)
        clear(world, self, &self->linear.base);
    return true;
}

void targets_forget_body(sim *world, body *self) {
    end(world, self, &self->angular.base, PB_END_REASON_BODY_DESTROYED);
    end(world, self, &self->linear.base, PB_END_REASON_BODY_DESTROYED);
}

void sim_abandon_targets(sim *world) {
    for (size_t i = 0; i < sim_body_count(world); i++)
        targets_forget_body(world, body_at(world, i));
}

void sim_vacate(sim *world, uint32_t seat, uint64_t client) {
    schedule_drop_inputs(&world->scheduled, client);
    body *self = (body *)registry_get(&world->bodies, seat);
    if (!self)
        return;
    if (self->angular.base.origin.client == client)
        clear(world, self, &self->angular.base);
    if (self->linear.base.origin.client == client)
        clear(world, self, &self->linear.base);
    self->last_input = 0;
}
