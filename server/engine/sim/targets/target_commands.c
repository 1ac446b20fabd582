// The commands that set and clear targets, and a player's input.

#include "steering.h"

typedef struct {
    linear_target linear;
    angular_target angular;
} input_draft;

COMMAND_DRAFT_FITS(input_draft);

static bool check_can_steer(const body *self, fault *why) {
    if (self->driver && !targets_follower(self))
        return body_refuse(self, "body", why, "is %s, so it takes no targets",
                           self->driver->type->driver_noun);
    return self->type != PHYSICS_STATIC ||
           body_refuse(self, "body", why, "is static, so it cannot move or rotate");
}

static bool check_reference(const sim *world, const body *self, const pb_ref *ref, const char *path,
                            const target *goal, fault *why) {
    if (!ref)
        return true;
    const body *reference = body_find(world, ref, path, why);
    if (!reference && goal->restricted && sim_limits_player_view(world)) // with no guess at a name
        return fault_set(why, why->code, path, "there is no such body");
    return reference &&
           (reference != self || fault_invalid(why, path, "must be another body, not the body itself"));
}

static uint32_t reference_id(const sim *world, const pb_ref *ref) {
    const body *reference = ref ? body_get(world, ref) : NULL;
    return reference ? reference->entity.id : 0;
}

static const pb_ref *tracked(const pb_set_target_angle *request) {
    return request->target_case == PB_SET_TARGET_ANGLE_TARGET_TRACK ? request->track : NULL;
}

static bool check_turn(const sim *world, const body *self, const pb_set_target_angle *request,
                       const angular_target *next, fault *why) {
    if (self->fixed_rotation)
        return body_refuse(self, "body", why, "has fixed rotation, so it cannot rotate");
    return (!targets_follower(self) || targets_follower(self)->check_angular(self, next, why)) &&
           check_reference(world, self, tracked(request), "track", &next->base, why);
}

static void turn(sim *world, body *self, const pb_set_target_angle *request, angular_target *next) {
    next->base.reference = reference_id(world, tracked(request));
    target_begin_angular(world, self, next);
}

// `request` is null for a position.
static bool check_move(const sim *world, const body *self, const pb_set_target_velocity *request,
                       linear_target *next, fault *why) {
    const pb_ref *carrier = request ? request->relative_to : NULL;
    next->base.reference = reference_id(world, carrier);
    return check_reference(world, self, carrier, "relativeTo", &next->base, why) &&
           (!targets_follower(self) || targets_follower(self)->check_linear(self, next, why));
}

static void move(sim *world, body *self, const pb_set_target_velocity *request, linear_target *next) {
    next->base.reference = reference_id(world, request ? request->relative_to : NULL);
    target_begin_linear(world, self, next);
}

static target target_from(const command *order) {
    return (target){.origin = order->origin, .restricted = order->origin.owned != 0};
}

static bool validate_angle(sim *world, const command *order, fault *why) {
    *(angular_target *)order->draft = (angular_target){.base = target_from(order)};
    return angular_read(world, order->request, order->draft, why);
}

static bool check_angle_target(sim *world, const command *order, fault *why) {
    return check_can_steer(order->body, why) &&
           check_turn(world, order->body, order->request, order->draft, why);
}

static void set_angle(sim *world, const command *order) {
    turn(world, order->body, order->request, order->draft);
}

static bool validate_velocity(sim *world, const command *order, fault *why) {
    *(linear_target *)order->draft = (linear_target){.base = target_from(order)};
    return linear_read_velocity(world, order->request, order->draft, why);
}

static bool check_velocity(sim *world, const command *order, fault *why) {
    return check_can_steer(order->body, why) &&
           check_move(world, order->body, order->request, order->draft, why);
}

static void set_velocity(sim *world, const command *order) {
    move(world, order->body, order->request, order->draft);
}

static bool validate_position(sim *world, const command *order, fault *why) {
    *(linear_target *)order->draft = (linear_target){.base = target_from(order)};
    return linear_read_position(world, order->request, order->draft, why);
}

static bool check_position(sim *world, const command *order, fault *why) {
    return check_can_steer(order->body, why) && check_move(world, order->body, NULL, order->draft, why);
}

static void set_position(sim *world, const command *order) {
    move(world, order->body, NULL, order->draft);
}

static void clear(sim *world, const command *order) {
    targets_end(world, order->body, ((const pb_clear_targets *)order->request)->target,
                PB_END_REASON_CLEARED);
}

static bool check_other_parts(const sim *world, const body *self, const pb_input *input, fault *why) {
    EACH_BEHAVIOUR_LIST (list, world) {
        if (list->type->check_input && !list->type->check_input(self, input, why))
            return false;
    }
    return true;
}

static bool validate_input(sim *world, const command *order, fault *why) {
    const pb_input *input = order->request;
    const pb_set_target_velocity *velocity = input->target_velocity;
    const pb_set_target_position *position = input->target_position;
    const pb_set_target_angle *angle = input->target_angle;
    input_draft *next = order->draft;
    target base = {.origin = order->origin, .silent = true, .restricted = true};
    *next = (input_draft){{.base = base}, {.base = base}};
    if (velocity && position)
        return fault_invalid(why, "targetPosition", "cannot be given together with targetVelocity");
    if (velocity &&
        !(check_fits_input(velocity->body, why) && linear_read_velocity(world, velocity, &next->linear, why)))
        return fault_within(why, "targetVelocity");
    if (position &&
        !(check_fits_input(position->body, why) && linear_read_position(world, position, &next->linear, why)))
        return fault_within(why, "targetPosition");
    if (angle && !(check_fits_input(angle->body, why) && angular_read(world, angle, &next->angular, why)))
        return fault_within(why, "targetAngle");
    return !order->validate_only || check_other_parts(world, NULL, input, why);
}

// So that one client can play any seat, one that has no way to turn passes over the angle.
static bool takes_angle(const body *self, const pb_input *input) {
    return input->target_angle && (!targets_follower(self) || targets_follower(self)->can_turn(self));
}

static bool check_input(sim *world, const command *order, fault *why) {
    const pb_input *input = order->request;
    const body *self = order->body;
    input_draft *next = order->draft;
    if (!check_can_steer(self, why) || !check_other_parts(world, self, input, why))
        return false;
    if ((input->target_velocity || input->target_position) &&
        !check_move(world, self, input->target_velocity, &next->linear, why))
        return fault_within(why, input->target_velocity ? "targetVelocity" : "targetPosition");
    return !takes_angle(self, input) || check_turn(world, self, input->target_angle, &next->angular, why) ||
           fault_within(why, "targetAngle");
}

static void apply_input(sim *world, const command *order) {
    const pb_input *input = order->request;
    body *self = order->body;
    input_draft *next = order->draft;
    EACH_BEHAVIOUR_LIST (list, world) {
        if (list->type->apply_input)
            list->type->apply_input(world, order);
    }
    if (input->target_velocity || input->target_position)
        move(world, self, input->target_velocity, &next->linear);
    if (takes_angle(self, input))
        turn(world, self, input->target_angle, &next->angular);
    self->last_input = order->origin.seq;
}

const command_type target_commands[] = {
    {BODY_COMMAND(INPUT, pb_input), .validate = validate_input, check_input, apply_input, {SIM_PLAYERS, 1}},
    {BODY_COMMAND(SET_TARGET_ANGLE, pb_set_target_angle),
     .validate = validate_angle,
     check_angle_target,
     set_angle,
     {SIM_PLAYERS, 1},
     SCENE_TARGETS},
    {BODY_COMMAND(SET_TARGET_VELOCITY, pb_set_target_velocity),
     .validate = validate_velocity,
     check_velocity,
     set_velocity,
     {SIM_PLAYERS, 1},
     SCENE_TARGETS},
    {BODY_COMMAND(SET_TARGET_POSITION, pb_set_target_position),
     .validate = validate_position,
     check_position,
     set_position,
     {SIM_PLAYERS, 1},
     SCENE_TARGETS},
    {BODY_COMMAND(CLEAR_TARGETS, pb_clear_targets), .apply = clear, {SIM_PLAYERS, 1}},
    {0},
};
