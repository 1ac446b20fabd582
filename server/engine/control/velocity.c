#include "velocity.h"

#include "braking.h"

vec2 velocity_control_step(const velocity_limits *limits, vec2 target, vec2 velocity, double dt) {
    vec2 change = vec2_limit(vec2_sub(target, velocity), limits->max_acceleration * dt);

    // Effort goes first to holding the present velocity, so that a body at its force limit does
    // not sag while it speeds up. What is left over decides the share of the change to make.
    double effort = limits->max_effort * dt;
    vec2 hold = vec2_scale(vec2_sub(vec2_scale(velocity, limits->damping), limits->gravity), dt);
    vec2 push = vec2_scale(change, 1 + limits->damping * dt);
    vec2 both = vec2_add(hold, push);
    double spare = effort * effort - vec2_dot(hold, hold);
    if (vec2_dot(both, both) <= effort * effort || spare <= 0)
        return vec2_add(velocity, change);

    double square = vec2_dot(push, push), along = vec2_dot(hold, push);
    double share = (sqrt(along * along + square * spare) - along) / square;
    return vec2_add_scaled(velocity, change, share);
}

vec2 velocity_to_arrive(const velocity_limits *limits, vec2 offset, double max_speed, double dt) {
    double distance = vec2_length(offset);
    if (distance == 0)
        return offset;
    // Gravity across the path takes some of the effort, and gravity along it helps or hinders.
    vec2 ahead = vec2_scale(offset, 1 / distance);
    vec2 weight = vec2_scale(limits->gravity, 1 + limits->load);
    double across = vec2_cross(ahead, weight), effort = limits->max_effort;
    double braking = sqrt(greater(effort * effort - across * across, 0)) - vec2_dot(ahead, weight);
    brakes stop = {limits->max_acceleration, greater(braking, BRAKES_LEAST_SHARE * effort), limits->damping};
    double rising = -vec2_dot(ahead, limits->gravity);
    if (limits->load > 0 && rising > 0) // Slowing faster than things fall would toss the load.
        stop.max_acceleration =
            lesser(stop.max_acceleration, vec2_dot(limits->gravity, limits->gravity) / rising);
    stop = brakes_under_load(stop, limits->load);
    return vec2_scale(ahead, lesser(braking_speed(&stop, distance, dt), max_speed));
}
