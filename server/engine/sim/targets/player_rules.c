#include "steering.h"

#define RIDE_GRACE 0.25 // s for which a rider may be off its carrier, as over a bump

bool targets_refuse_shortcut(const char *path, fault *why) {
    return fault_deny(why, path, "would get round the body's limits, so it is not for players or inputs");
}

bool player_rules_check_angular(const sim *world, const angular_target *next, fault *why) {
    if (!next->base.restricted)
        return true;
    if (next->aim == AIM_BODY && sim_limits_player_view(world))
        return fault_deny(why, "track", "could follow a body out of the player's area; face a point instead");
    return next->method != PB_ANGLE_METHOD_TELEPORT || targets_refuse_shortcut("method", why);
}

bool player_rules_check_linear(const linear_target *next, fault *why) {
    return !next->base.restricted || next->method != PB_VELOCITY_METHOD_SET ||
           targets_refuse_shortcut("method", why);
}

ride player_rules_ride(sim *world, const body *self, linear_target *goal) {
    const body *carrier = body_with_id(world, goal->base.reference);
    if (!physics_body_touches(world_physics(world), self->handle, carrier->handle)) {
        bool lately = goal->last_ride.carrier == carrier->entity.id &&
                      (double)(sim_tick(world) - goal->last_ride.tick) * world_dt(world) <= RIDE_GRACE;
        return lately ? RIDE_COASTING : RIDE_NONE;
    }
    goal->last_ride.carrier = carrier->entity.id;
    goal->last_ride.tick = sim_tick(world);
    // A rider that does not push off from a dynamic carrier could shove it along, and then outrun it.
    bool pushes_off = self->type == PHYSICS_DYNAMIC && goal->method == PB_VELOCITY_METHOD_IMPULSE;
    return carrier->type != PHYSICS_DYNAMIC || pushes_off ? RIDE_CARRIED : RIDE_COASTING;
}

void player_rules_limit_speed(const body *self, linear_target *goal, const physics_load *load) {
    double most = self->limits.linear.speed;
    if (goal->driven.count != 1 || most == 0)
        return;
    // A jump or a fall does not slow a run.
    vec2 across = vec2_left(goal->driven.direction);
    if (!goal->local && vec2_dot(across, load->gravity) != 0)
        return;
    vec2 velocity = vec2_sub(load->velocity, goal->carrier_velocity);
    double aside = vec2_dot(across, velocity), along = vec2_dot(goal->driven.direction, velocity);
    double room = greater(sqrt(greater(most * most - aside * aside, 0)), fabs(along));
    goal->wanted = vec2_add(goal->carried, vec2_limit(vec2_sub(goal->wanted, goal->carried), room));
}
