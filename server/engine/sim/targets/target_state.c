// The state of targets. Each is saved as the command that would set it again, and its progress.

#include "steering.h"

static const state_field limit_fields[] = {STATE_DEFINED(motion_limits, speed),
                                           STATE_DEFINED(motion_limits, acceleration),
                                           STATE_DEFINED(motion_limits, effort),
                                           {0}};

static const state_field target_fields[] = {
    {STATE_SAVED(target, reached, pb_target_progress, reached), STATE_FLAG},
    {STATE_SAVED(target, blocked, pb_target_progress, blocked), STATE_FLAG},
    STATE_DEFINED(target, ticks_left),
    STATE_DEFINED(target, reference),
    STATE_PART(target, asked, limit_fields),
    STATE_PART(target, limits, limit_fields),
    {0},
};

static const state_field angular_fields[] = {
    STATE_ONLY_IF(angular_target, base.active),
    STATE_PART(angular_target, base, target_fields),
    STATE_DEFINED(angular_target, aim),
    STATE_DEFINED(angular_target, method),
    STATE_DEFINED(angular_target, angle),
    STATE_DEFINED(angular_target, spin),
    STATE_DEFINED(angular_target, point),
    STATE_DEFINED(angular_target, forward),
    STATE_DEFINED(angular_target, look_ahead),
    STATE_DEFINED(angular_target, max_change),
    {0},
};

static const state_field linear_fields[] = {
    STATE_ONLY_IF(linear_target, base.active), STATE_PART(linear_target, base, target_fields),
    STATE_DEFINED(linear_target, is_position), STATE_DEFINED(linear_target, local),
    STATE_DEFINED(linear_target, method),      STATE_DEFINED(linear_target, along.direction),
    STATE_DEFINED(linear_target, value),       {0},
};

const state_field steering_fields[] = {
    STATE_PART(steering, angular, angular_fields), STATE_PART(steering, linear, linear_fields), {0}};

// Returns NULL for a target that is not to be saved.
static pb_target_progress *save_progress(const target *goal, bool with_connections, arena *memory) {
    if (!goal->active || (goal->restricted && !with_connections))
        return NULL;
    pb_target_progress *out = message_create(&pb_target_progress_descriptor, memory);
    out->seq = goal->origin.seq;
    if (with_connections) {
        out->client = goal->origin.client;
        out->owned = goal->origin.owned;
        out->from_input = goal->silent;
    }
    state_save(target_fields, goal, out, memory);
    return out;
}

static pb_saved_targets *save(const steering *self, bool with_connections, arena *memory) {
    pb_target_progress *angular = save_progress(&self->angular.base, with_connections, memory);
    pb_target_progress *linear = save_progress(&self->linear.base, with_connections, memory);
    if (!angular && !linear)
        return NULL;
    pb_saved_targets *out = message_create(&pb_saved_targets_descriptor, memory);
    out->angular = angular;
    out->linear = linear;
    if (with_connections) {
        out->carrier = self->linear.history.carrier;
        out->touched_at = self->linear.history.touched_at;
        out->own_velocity = vec2_in(memory, self->linear.history.own_velocity);
    }
    pb_body_targets *all = target_list_describe(self, memory);
    out->targets = message_create(&pb_body_targets_descriptor, memory);
    out->targets->body = all->body;
    out->targets->target_angle = angular ? all->target_angle : NULL;
    out->targets->target_velocity = linear ? all->target_velocity : NULL;
    out->targets->target_position = linear ? all->target_position : NULL;
    return out;
}

void targets_save(const behaviour *self, pb_saved_body *entry, pb_saved_world *out, arena *memory) {
    (void)entry;
    pb_saved_targets *saved = save((const steering *)self, out->with_connections, memory);
    if (saved)
        out->targets[out->n_targets++] = saved;
}

static target glimpse_of(const target *goal) {
    return (target){.active = goal->active && goal->planned,
                    .restricted = goal->restricted,
                    .silent = goal->silent,
                    .asked = goal->asked};
}

// The velocity and the angle that it is pushing for. Where it is going, and what it is facing, stay secret.
void targets_save_glimpse(const behaviour *base, pb_saved_body *entry, pb_saved_world *out, arena *memory) {
    if (base->body->driver)
        return;
    steering self = *(const steering *)base;
    linear_target *move = &self.linear;
    move->base = glimpse_of(&move->base);
    move->value = move->local ? vec2_rotate(move->wanted, -base->body->state->angle) : move->wanted;
    move->is_position = false;
    angular_target *turn = &self.angular;
    turn->base = glimpse_of(&turn->base);
    turn->angle = turn->value;
    turn->aim = turn->aim == AIM_SPIN ? AIM_SPIN : AIM_ANGLE;
    targets_save(&self.base, entry, out, memory);
}

// `request` may be null. It is lent a `body` for the while.
static bool restore_one(sim *world, body *owner, pb_request_kind kind, const void *request,
                        const pb_target_progress *progress, bool with_connections, fault *why) {
    if (!request)
        return true;
    if (!progress)
        return fault_invalid(why, "", "is incomplete");
    const command_type *type = command_in(target_commands, kind);
    command_origin origin = {.seq = progress->seq};
    if (with_connections) // An input is held to a player's rules, whoever sent it.
        origin = (command_origin){progress->client, progress->seq,
                                  progress->from_input ? owner->entity.id : progress->owned};
    pb_ref ref = ref_to_id(owner->entity.id);
    *command_body_ref(request) = &ref;
    bool set = command_run(world, type, (command){.request = request, .origin = origin}, why);
    *command_body_ref(request) = NULL;
    steering *self = behaviour_find(owner, &target_behaviour);
    if (set && self) {
        target *goal =
            kind == PB_CLIENT_MESSAGE_REQUEST_SET_TARGET_ANGLE ? &self->angular.base : &self->linear.base;
        state_restore(target_fields, goal, progress);
        goal->silent = with_connections && progress->from_input;
        goal->origin.owned = with_connections ? progress->owned : 0;
    }
    return set;
}

static void restore_history(const body *owner, const pb_saved_targets *saved) {
    steering *self = behaviour_find(owner, &target_behaviour);
    vec2 own = vec2_from(saved->own_velocity);
    if (self) {
        self->linear.history.carrier = saved->carrier;
        self->linear.history.touched_at = saved->touched_at;
        self->linear.history.own_velocity = vec2_of(state_clamp(own.x, FASTEST), state_clamp(own.y, FASTEST));
    }
}

static bool restore(sim *world, const pb_saved_targets *saved, bool with_connections, fault *why) {
    const pb_body_targets *all = saved->targets;
    body *owner = body_find_id(world, all ? all->body : 0, "body", why);
    bool restored = all && owner &&
                    restore_one(world, owner, PB_CLIENT_MESSAGE_REQUEST_SET_TARGET_ANGLE, all->target_angle,
                                saved->angular, with_connections, why) &&
                    restore_one(world, owner, PB_CLIENT_MESSAGE_REQUEST_SET_TARGET_VELOCITY,
                                all->target_velocity, saved->linear, with_connections, why) &&
                    restore_one(world, owner, PB_CLIENT_MESSAGE_REQUEST_SET_TARGET_POSITION,
                                all->target_position, saved->linear, with_connections, why);
    if (restored && with_connections)
        restore_history(owner, saved);
    return restored;
}

bool targets_restore(sim *world, const pb_saved_world *saved, fault *why) {
    for (size_t i = 0; i < saved->n_targets; i++) {
        if (!restore(world, saved->targets[i], saved->with_connections, why))
            return fault_within(why, "targets[%zu]", i);
    }
    return true;
}
