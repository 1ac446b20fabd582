// The commands that set and clear targets, and a player's input.

#include "world.h"

#include "checks.h"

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

static bool check_can_steer(const body *self, fault *why) {
    if (self->pendulum)
        return body_refuse(self, "body", "is a pendulum's bob, so it takes no targets", why);
    return self->type != PHYSICS_STATIC ||
           body_refuse(self, "body", "is static, so it cannot move or rotate", why);
}

// A vehicle has only its pedals and its steering.
static bool refuse_for_vehicle(const body *self, const char *path, fault *why) {
    return body_refuse(self, path, "is a vehicle, whose pedals and steering cannot do that", why);
}

static bool check_can_turn(const body *self, const angular_target *next, fault *why) {
    if (self->fixed_rotation)
        return body_refuse(self, "body", "has fixed rotation, so it cannot rotate", why);
    if (!self->car)
        return true;
    if (self->car->model.spec.side_view)
        return body_refuse(self, "body", "is a vehicle seen from the side, which has no steering", why);
    if (next->aim == AIM_SPIN)
        return refuse_for_vehicle(self, "angularVelocity", why);
    if (next->method != PB_ANGLE_METHOD_BRAKING)
        return refuse_for_vehicle(self, "method", why);
    return next->base.limits.effort == 0 || refuse_for_vehicle(self, "maxTorque", why);
}

static bool check_can_move(const body *self, const linear_target *next, fault *why) {
    if (!self->car)
        return true;
    if (next->is_position)
        return refuse_for_vehicle(self, "position", why);
    if (next->base.reference)
        return refuse_for_vehicle(self, "relativeTo", why);
    if (next->method != PB_VELOCITY_METHOD_IMPULSE)
        return refuse_for_vehicle(self, "method", why);
    return next->base.limits.effort == 0 || refuse_for_vehicle(self, "maxForce", why);
}

static bool find_reference(sim *world, const body *self, const pb_ref *ref, const char *path, target *goal,
                           fault *why) {
    if (!ref)
        return true;
    goal->reference = body_find(world, ref, path, why);
    if (!goal->reference && goal->restricted && players_are_blinkered(world)) // with no guess at a name
        return fault_set(why, why->code, path, "there is no such body");
    return goal->reference &&
           (goal->reference != self || fault_invalid(why, path, "must be another body, not the body itself"));
}

static bool find_quarry(sim *world, const body *self, const pb_set_target_angle *request,
                        angular_target *next, fault *why) {
    return find_reference(world, self, next->aim == AIM_BODY ? request->track : NULL, "track", &next->base,
                          why);
}

static body *find_steerable(sim *world, const command *order, const pb_ref *ref, fault *why) {
    body *self = command_body(world, order, ref, why);
    return self && check_can_steer(self, why) ? self : NULL;
}

static target target_from(const command *order) {
    return (target){.origin = order->origin, .restricted = order->origin.owned != 0};
}

bool targets_set_angle(sim *world, const command *order, fault *why) {
    const pb_set_target_angle *request = order->request;
    angular_target next = {.base = target_from(order)};
    if (!angular_read(world, request, &next, why))
        return false;
    if (order->rehearsal)
        return check_ref(request->body, "body", why);
    body *self = find_steerable(world, order, request->body, why);
    if (!self || !check_can_turn(self, &next, why) || !find_quarry(world, self, request, &next, why))
        return false;
    target_begin_angular(world, self, &next);
    return true;
}

static bool finish_linear(sim *world, const command *order, const pb_ref *ref, const pb_ref *carrier,
                          linear_target *next, fault *why) {
    if (order->rehearsal)
        return check_ref(ref, "body", why);
    body *self = find_steerable(world, order, ref, why);
    if (!self || !find_reference(world, self, carrier, "relativeTo", &next->base, why) ||
        !check_can_move(self, next, why))
        return false;
    target_begin_linear(world, self, next);
    return true;
}

bool targets_set_velocity(sim *world, const command *order, fault *why) {
    const pb_set_target_velocity *request = order->request;
    linear_target next = {.base = target_from(order)};
    return linear_read_velocity(world, request, &next, why) &&
           finish_linear(world, order, request->body, request->relative_to, &next, why);
}

bool targets_set_position(sim *world, const command *order, fault *why) {
    const pb_set_target_position *request = order->request;
    linear_target next = {.base = target_from(order)};
    return linear_read_position(world, request, &next, why) &&
           finish_linear(world, order, request->body, NULL, &next, why);
}

static bool read_input(const sim *world, const pb_input *input, linear_target *linear,
                       angular_target *angular, fault *why) {
    const pb_set_target_velocity *move = input->target_velocity;
    const pb_set_target_position *go = input->target_position;
    const pb_set_target_angle *turn = input->target_angle;
    if (move && go)
        return fault_invalid(why, "targetPosition", "cannot be given together with targetVelocity");
    if (move && !(check_fits_input(move->body, why) && linear_read_velocity(world, move, linear, why)))
        return fault_within(why, "targetVelocity");
    if (go && !(check_fits_input(go->body, why) && linear_read_position(world, go, linear, why)))
        return fault_within(why, "targetPosition");
    if (turn && !(check_fits_input(turn->body, why) && angular_read(world, turn, angular, why)))
        return fault_within(why, "targetAngle");
    return true;
}

bool targets_input(sim *world, const command *order, fault *why) {
    const pb_input *input = order->request;
    linear_target linear = {.base = {.origin = order->origin, .silent = true, .restricted = true}};
    angular_target angular = {.base = linear.base};
    if (!read_input(world, input, &linear, &angular, why))
        return false;
    if (order->rehearsal)
        return vehicles_check_input(NULL, input, why) && check_ref(input->body, "body", why);
    body *self = find_steerable(world, order, input->body, why);
    if (!self || !vehicles_check_input(self, input, why))
        return false;

    // So that one client can play any seat, a vehicle seen from the side passes over the angle.
    const pb_set_target_angle *turn =
        self->car && self->car->model.spec.side_view ? NULL : input->target_angle;
    const pb_set_target_velocity *move = input->target_velocity;
    bool moves = move || input->target_position;
    if (moves &&
        !(find_reference(world, self, move ? move->relative_to : NULL, "relativeTo", &linear.base, why) &&
          check_can_move(self, &linear, why)))
        return fault_within(why, move ? "targetVelocity" : "targetPosition");
    if (turn && !(check_can_turn(self, &angular, why) && find_quarry(world, self, turn, &angular, why)))
        return fault_within(why, "targetAngle");

    vehicles_apply_input(world, self, input, order->origin.client);
    if (moves)
        target_begin_linear(world, self, &linear);
    if (turn)
        target_begin_angular(world, self, &angular);
    self->last_input = order->origin.seq;
    return true;
}

bool targets_clear(sim *world, const command *order, fault *why) {
    const pb_clear_targets *request = order->request;
    if (order->rehearsal)
        return check_ref(request->body, "body", why);
    body *self = command_body(world, order, request->body, why);
    if (!self)
        return false;
    if (request->target != PB_TARGET_KIND_LINEAR)
        target_end(world, self, &self->angular.base, PB_END_REASON_CLEARED);
    if (request->target != PB_TARGET_KIND_ANGULAR)
        target_end(world, self, &self->linear.base, PB_END_REASON_CLEARED);
    return true;
}
