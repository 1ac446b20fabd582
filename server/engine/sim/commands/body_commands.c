// The commands that make, move and destroy bodies.

#include "tables.h"

#include "capacity.h"
#include "spawn.h"

COMMAND_DRAFT_FITS(body_draft);

static bool validate_spawn(sim *world, const command *order, fault *why) {
    body_draft *draft = order->draft;
    *draft = (body_draft){.source = order->request};
    return spawn_read(world, draft, why);
}

static bool check_spawn(sim *world, const command *order, fault *why) {
    return spawn_check_room(world, order->draft, why);
}

static void spawn(sim *world, const command *order) {
    command_reply_body(order, spawn_body(world, order->draft));
}

static void destroy(sim *world, const command *order) {
    spawn_remove(world, order->body);
}

static bool validate_teleport(sim *world, const command *order, fault *why) {
    const pb_teleport *request = order->request;
    return spawn_check_state(world, request->position, PB_GET(request, angle, 0), request->velocity,
                             PB_GET(request, angular_velocity, 0), why) &&
           (!request->position || spawn_check_in_bounds(world, vec2_from(request->position), why));
}

static physics_state after_teleport(const physics_state *now, const pb_teleport *request) {
    return (physics_state){.position = request->position ? vec2_from(request->position) : now->position,
                           .angle = PB_GET(request, angle, now->angle),
                           .velocity = request->velocity ? vec2_from(request->velocity) : now->velocity,
                           .angular_velocity = PB_GET(request, angular_velocity, now->angular_velocity)};
}

static bool changes_pose(const pb_teleport *request) {
    return request->position || PB_HAS(request, angle);
}

// In a trial, the body must not meet its own original.
static size_t count_pairs_at(sim *world, const body *self, const physics_state *pose) {
    capacity_supersede(world, self);
    return capacity_count_pairs(world, self, NULL, pose);
}

static bool check_teleport(sim *world, const command *order, fault *why) {
    const pb_teleport *request = order->request;
    const body *self = order->body;
    physics_state next = after_teleport(self->state, request);
    return behaviours_allow(self, BODY_MOVED, "body", why) &&
           spawn_check_can_move(self->type, self->fixed_rotation, &next, why) &&
           (!request->position ||
            capacity_check_pile(world, self, &next, self->mass->center, "position", why)) &&
           (!changes_pose(request) || capacity_check_pairs(world, self, count_pairs_at(world, self, &next),
                                                           request->position ? "position" : "angle", why));
}

static void teleport(sim *world, const command *order) {
    const pb_teleport *request = order->request;
    body *self = order->body;
    physics_state next = after_teleport(self->state, request);
    if (changes_pose(request)) {
        capacity_charge_pairs(world, self, count_pairs_at(world, self, &next));
        physics_body_move(world_physics(world), self->handle, next.position, next.angle);
        self->teleported = ++bodies_of(world)->teleports;
    }
    physics_body_set_velocity(world_physics(world), self->handle, next.velocity, next.angular_velocity);
    behaviours_notice(world, self, request->velocity ? BODY_GIVEN_VELOCITY : BODY_MOVED);
}

static bool validate_impulse(sim *world, const command *order, fault *why) {
    (void)world;
    const pb_apply_impulse *request = order->request;
    return check_vec2(request->impulse, MAX_LIMIT, "impulse", why) &&
           check_vec2(request->point, MAX_COORDINATE, "point", why) &&
           check_range(request->angular_impulse, -MAX_LIMIT, MAX_LIMIT, "angularImpulse", why);
}

static physics_state after_impulse(const body *self, const pb_apply_impulse *request) {
    vec2 impulse = vec2_from(request->impulse);
    double twist = request->angular_impulse;
    if (request->point)
        twist +=
            vec2_cross(vec2_sub(vec2_from(request->point), body_to_world(self, self->mass->center)), impulse);
    physics_state next = *self->state;
    next.velocity = vec2_add_scaled(next.velocity, impulse, 1 / self->mass->mass);
    next.angular_velocity = self->fixed_rotation ? 0 : next.angular_velocity + twist / self->mass->inertia;
    return next;
}

static bool check_impulse(sim *world, const command *order, fault *why) {
    const pb_apply_impulse *request = order->request;
    const body *self = order->body;
    if (self->type != PHYSICS_DYNAMIC)
        return body_refuse(self, "body", why, "is not dynamic, so an impulse cannot move it");
    if (self->fixed_rotation && request->angular_impulse != 0)
        return body_refuse(self, "angularImpulse", why, "has fixed rotation, so it cannot turn");
    physics_state next = after_impulse(self, request);
    uint32_t tick_rate = sim_settings_of(world)->tick_rate;
    return check_speed(vec2_length(next.velocity), tick_rate, "impulse", why) &&
           check_angular_speed(next.angular_velocity, tick_rate,
                               request->angular_impulse != 0 ? "angularImpulse" : "impulse", why);
}

static void apply_impulse(sim *world, const command *order) {
    physics_state next = after_impulse(order->body, order->request);
    physics_body_set_velocity(world_physics(world), order->body->handle, next.velocity,
                              next.angular_velocity);
    behaviours_notice(world, order->body, BODY_MOVED);
}

const command_type body_commands[] = {
    {COMMAND(SPAWN), validate_spawn, check_spawn, spawn, .scene = SCENE_BODIES},
    {COMMAND(DESTROY_BODY), .apply = destroy},
    {COMMAND(TELEPORT), validate_teleport, check_teleport, teleport},
    {COMMAND(APPLY_IMPULSE), validate_impulse, check_impulse, apply_impulse},
    {0},
};
