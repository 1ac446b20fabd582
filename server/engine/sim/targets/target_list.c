// Reads bodies' targets back, as the commands that would set them again.

#include "steering.h"

enum { DEFAULT_LISTED = 100, MAX_LISTED = 1000 };

// Sets an optional field, unless the value is zero.
#define GIVE(message, field, value) ((value) > 0 ? (void)PB_SET(message, field, value) : (void)0)

// For all three messages, which differ only in what they call the effort.
#define GIVE_LIMITS(message, max_effort, goal)                                                               \
    (GIVE(message, max_speed, (goal)->asked.speed),                                                          \
     GIVE(message, max_acceleration, (goal)->asked.acceleration),                                            \
     GIVE(message, max_effort, (goal)->asked.effort), GIVE(message, expire_after, (goal)->ticks_left))

static pb_ref *reference_of(const target *goal, arena *memory) {
    if (!goal->reference)
        return NULL;
    pb_ref ref = ref_to_id(goal->reference);
    return arena_copy(memory, &ref, sizeof ref);
}

static pb_set_target_angle *describe_angle(const angular_target *goal, arena *memory) {
    pb_set_target_angle *out = message_create(&pb_set_target_angle_descriptor, memory);
    switch (goal->aim) {
    case AIM_ANGLE:
        out->target_case = PB_SET_TARGET_ANGLE_TARGET_ANGLE;
        out->angle = goal->angle;
        break;
    case AIM_POINT:
        out->target_case = PB_SET_TARGET_ANGLE_TARGET_POINT;
        out->point = vec2_in(memory, goal->point);
        out->forward = vec2_in(memory, goal->forward);
        break;
    case AIM_BODY:
        out->target_case = PB_SET_TARGET_ANGLE_TARGET_TRACK;
        out->track = reference_of(&goal->base, memory);
        out->forward = vec2_in(memory, goal->forward);
        break;
    case AIM_SPIN:
        out->target_case = PB_SET_TARGET_ANGLE_TARGET_ANGULAR_VELOCITY;
        out->angular_velocity = goal->spin;
        break;
    }
    out->method = goal->method;
    if (goal->method == PB_ANGLE_METHOD_LOOK_AHEAD_TORQUE ||
        goal->method == PB_ANGLE_METHOD_LOOK_AHEAD_IMPULSE)
        GIVE(out, look_ahead, goal->look_ahead);
    if (isfinite(goal->max_change))
        GIVE(out, change, goal->max_change);
    GIVE_LIMITS(out, max_torque, &goal->base);
    return out;
}

static pb_axes describe_axes(axes along) {
    return along.count == 2 ? PB_AXES_BOTH : along.direction.x != 0 ? PB_AXES_X : PB_AXES_Y;
}

static pb_set_target_velocity *describe_velocity(const linear_target *goal, arena *memory) {
    pb_set_target_velocity *out = message_create(&pb_set_target_velocity_descriptor, memory);
    out->target_case = PB_SET_TARGET_VELOCITY_TARGET_VELOCITY;
    out->velocity = vec2_in(memory, goal->value);
    out->axes = describe_axes(goal->along);
    out->local = goal->local;
    out->relative_to = reference_of(&goal->base, memory);
    out->method = goal->method;
    GIVE_LIMITS(out, max_force, &goal->base);
    return out;
}

static pb_set_target_position *describe_position(const linear_target *goal, arena *memory) {
    pb_set_target_position *out = message_create(&pb_set_target_position_descriptor, memory);
    out->position = vec2_in(memory, goal->value);
    out->axes = describe_axes(goal->along);
    GIVE_LIMITS(out, max_force, &goal->base);
    return out;
}

pb_body_targets *target_list_describe(const steering *self, arena *memory) {
    const angular_target *turn = &self->angular;
    const linear_target *move = &self->linear;
    pb_body_targets *out = message_create(&pb_body_targets_descriptor, memory);
    out->body = self->base.body->entity.id;
    if (turn->base.active) {
        out->target_angle = describe_angle(turn, memory);
        if (turn->base.planned && turn->aim != AIM_SPIN)
            PB_SET(out, angle, turn->value);
    }
    if (move->base.active) {
        if (move->is_position)
            out->target_position = describe_position(move, memory);
        else
            out->target_velocity = describe_velocity(move, memory);
        const target_follower *follower = targets_follower(self->base.body);
        if (move->base.planned)
            out->velocity = vec2_in(memory, follower ? follower->wanted_velocity(self) : move->wanted);
    }
    return out;
}

pb_target_list *sim_list_targets(const sim *world, const pb_get_targets *request, arena *memory, fault *why) {
    uint32_t most = PB_GET(request, max_bodies, DEFAULT_LISTED);
    body *only = NULL;
    if (!check_range(most, 1, MAX_LISTED, "maxBodies", why) ||
        (request->body && !(only = body_find(world, request->body, "body", why))))
        return NULL;

    const behaviour_list *all = behaviour_list_of(world, &target_behaviour);
    size_t count = only ? 1 : all->listed.count;
    pb_target_list *list = message_create(&pb_target_list_descriptor, memory);
    list->bodies = arena_alloc(memory, (count < most ? count : most) * sizeof *list->bodies);
    for (size_t i = 0; i < count && !list->more; i++) {
        const steering *each = only ? steering_of(only) : (const steering *)all->listed.items[i];
        if (!each->angular.base.active && !each->linear.base.active)
            continue;
        list->more = list->n_bodies == most;
        if (!list->more)
            list->bodies[list->n_bodies++] = target_list_describe(each, memory);
    }
    return list;
}
