// The commands that set and clear targets, and a player's input.

#include "steering.h"

// What a command asks for. An input can have both targets.
typedef struct {
    bool has_linear, has_angular;
    linear_target linear;
    angular_target angular;
    const pb_ref *carrier, *tracked; // or null
} target_draft;

COMMAND_DRAFT_FITS(target_draft);

static target_draft *begin_draft(const command *order, bool is_input) {
    target base = {
        .origin = order->origin, .silent = is_input, .restricted = is_input || order->origin.owned};
    target_draft *next = order->draft;
    *next = (target_draft){.linear.base = base, .angular.base = base};
    return next;
}

static bool read_angle(const sim *world, const pb_set_target_angle *request, target_draft *next, fault *why) {
    next->has_angular = true;
    next->tracked = request->target_case == PB_SET_TARGET_ANGLE_TARGET_TRACK ? request->track : NULL;
    return angular_read(world, request, &next->angular, why);
}

static bool read_velocity(const sim *world, const pb_set_target_velocity *request, target_draft *next,
                          fault *why) {
    next->has_linear = true;
    next->carrier = request->relative_to;
    return linear_read_velocity(world, request, &next->linear, why);
}

static bool read_position(const sim *world, const pb_set_target_position *request, target_draft *next,
                          fault *why) {
    next->has_linear = true;
    return linear_read_position(world, request, &next->linear, why);
}

static bool validate_angle(sim *world, const command *order, fault *why) {
    return read_angle(world, order->request, begin_draft(order, false), why);
}

static bool validate_velocity(sim *world, const command *order, fault *why) {
    return read_velocity(world, order->request, begin_draft(order, false), why);
}

static bool validate_position(sim *world, const command *order, fault *why) {
    return read_position(world, order->request, begin_draft(order, false), why);
}

static bool takes_targets(const body *self) {
    return !self->driver || targets_follower(self);
}

// An input is also for a driver that has its own part of one, and then its targets are dropped.
static bool check_can_steer(const body *self, bool by_input, fault *why) {
    if (!takes_targets(self) && !(by_input && self->driver->type->apply_input))
        return body_refuse(self, "body", why, "is %s, so it takes no targets",
                           self->driver->type->driver_noun);
    return self->type != PHYSICS_STATIC ||
           body_refuse(self, "body", why, "is static, so it cannot move or rotate");
}

// What a player may not drive is dropped with no error, so that one client can play any seat. So is an
// input's angle, for a body that has no way to turn.
static bool turns(const body *self, const target_draft *next) {
    const target_follower *follower = next->angular.base.silent ? targets_follower(self) : NULL;
    return next->has_angular && takes_targets(self) && player_rules_allow_angular(self, &next->angular) &&
           (!follower || follower->can_turn(self));
}

static bool moves(const body *self, const target_draft *next) {
    return next->has_linear && takes_targets(self) && player_rules_allow_linear(self, &next->linear);
}

static bool check_reference(const sim *world, const body *self, const pb_ref *ref, const char *path,
                            const target *goal, fault *why) {
    if (!ref)
        return true;
    const body *reference = body_find(world, ref, path, why);
    if (goal->restricted && sim_secrets_of(world).bodies &&
        (!reference || !player_rules_allow_reference(world, self, goal, reference)))
        return fault_set(why, PB_ERROR_CODE_UNKNOWN_BODY, path,
                         "there is no such body, or it is one that can be hidden from the player");
    if (!reference && goal->restricted && sim_limits_player_view(world)) // with no guess at a name
        return fault_set(why, why->code, path, "there is no such body");
    return reference &&
           (reference != self || fault_invalid(why, path, "must be another body, not the body itself"));
}

static bool check_turn(const sim *world, const body *self, const target_draft *next, fault *why) {
    if (!turns(self, next))
        return true;
    if (self->fixed_rotation)
        return body_refuse(self, "body", why, "has fixed rotation, so it cannot rotate");
    return (!targets_follower(self) || targets_follower(self)->check_angular(self, &next->angular, why)) &&
           check_reference(world, self, next->tracked, "track", &next->angular.base, why);
}

static bool check_move(const sim *world, const body *self, const target_draft *next, fault *why) {
    if (!moves(self, next))
        return true;
    return check_reference(world, self, next->carrier, "relativeTo", &next->linear.base, why) &&
           (!targets_follower(self) ||
            targets_follower(self)->check_linear(self, &next->linear, next->carrier, why));
}

static bool check(sim *world, const command *order, fault *why) {
    return check_can_steer(order->body, false, why) && check_turn(world, order->body, order->draft, why) &&
           check_move(world, order->body, order->draft, why);
}

static void set(sim *world, const command *order) {
    target_draft *next = order->draft;
    if (moves(order->body, next)) {
        next->linear.base.reference = next->carrier ? body_get(world, next->carrier)->entity.id : 0;
        target_begin_linear(world, order->body, &next->linear);
    }
    if (turns(order->body, next)) {
        next->angular.base.reference = next->tracked ? body_get(world, next->tracked)->entity.id : 0;
        target_begin_angular(world, order->body, &next->angular);
    }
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
    target_draft *next = begin_draft(order, true);
    if (velocity && position)
        return fault_invalid(why, "targetPosition", "cannot be given together with targetVelocity");
    if (velocity && !(check_fits_input(velocity->body, why) && read_velocity(world, velocity, next, why)))
        return fault_within(why, "targetVelocity");
    if (position && !(check_fits_input(position->body, why) && read_position(world, position, next, why)))
        return fault_within(why, "targetPosition");
    if (angle && !(check_fits_input(angle->body, why) && read_angle(world, angle, next, why)))
        return fault_within(why, "targetAngle");
    return !order->validate_only || check_other_parts(world, NULL, input, why);
}

static bool check_input(sim *world, const command *order, fault *why) {
    const body *self = order->body;
    const target_draft *next = order->draft;
    if (!check_can_steer(self, true, why) || !check_other_parts(world, self, order->request, why))
        return false;
    if (!check_move(world, self, next, why))
        return fault_within(why, next->linear.is_position ? "targetPosition" : "targetVelocity");
    return check_turn(world, self, next, why) || fault_within(why, "targetAngle");
}

static void apply_input(sim *world, const command *order) {
    EACH_BEHAVIOUR_LIST (list, world) {
        if (list->type->apply_input)
            list->type->apply_input(world, order);
    }
    set(world, order);
    order->body->last_input = order->origin.seq;
}

const command_type target_commands[] = {
    {COMMAND(INPUT), validate_input, check_input, apply_input, {SIM_PLAYERS, 1}},
    {COMMAND(SET_TARGET_ANGLE), validate_angle, check, set, {SIM_PLAYERS, 1}, SCENE_TARGETS},
    {COMMAND(SET_TARGET_VELOCITY), validate_velocity, check, set, {SIM_PLAYERS, 1}, SCENE_TARGETS},
    {COMMAND(SET_TARGET_POSITION), validate_position, check, set, {SIM_PLAYERS, 1}, SCENE_TARGETS},
    {COMMAND(CLEAR_TARGETS), .apply = clear, {SIM_PLAYERS, 1}},
    {0},
};
