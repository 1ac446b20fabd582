// The commands that make, change and destroy pendulums.

#include "world.h"

#include "checks.h"
#include "message.h"

#define MIN_TICKS_PER_PERIOD 8

static bool check_amplitude(double amplitude, fault *why) {
    return (amplitude >= 0 && amplitude < M_PI) ||
           fault_invalid(why, "amplitude", "must be from 0 to below π rad (180°), got %g", amplitude);
}

static bool check_pace(const sim *world, const pendulum *self, const pendulum_clock *clock, const char *path,
                       fault *why) {
    double ticks = 2 * M_PI / clock->frequency / world->dt;
    if (ticks < MIN_TICKS_PER_PERIOD)
        return fault_invalid(why, path,
                             "the pendulum would swing there and back in %.1f ticks, and needs at least %d",
                             ticks, MIN_TICKS_PER_PERIOD);
    double reach = greater(vec2_distance(self->bob->state->position, self->anchor),
                           vec2_distance(body_to_world(self->bob, self->bob->mass->center), self->anchor));
    return check_speed(pendulum_peak_speed(clock) * reach, world->settings.tick_rate, path, why);
}

static bool check_bob(const body *bob, pb_pendulum_mode mode, fault *why) {
    if (bob->pendulum)
        return body_refuse(bob, "body", "is a pendulum's bob already", why);
    if (bob->car)
        return body_refuse(bob, "body", "is a vehicle, so it cannot be a bob", why);
    if (bob->type == PHYSICS_STATIC)
        return body_refuse(bob, "body", "is static, so it cannot swing", why);
    if (mode == PB_PENDULUM_MODE_SUSTAINED && bob->type != PHYSICS_DYNAMIC)
        return body_refuse(bob, "body", "is kinematic, so its pendulum's mode must be driven", why);
    if (mode == PB_PENDULUM_MODE_SUSTAINED && bob->fixed_rotation)
        return body_refuse(bob, "body", "has fixed rotation, so its pendulum's mode must be driven", why);
    return true;
}

static bool read_gravity(const sim *world, const pb_pendulum *source, const physics_load *load, pendulum *out,
                         fault *why) {
    vec2 gravity =
        load->mass > 0 ? load->gravity : vec2_of(world->settings.gravity_x, world->settings.gravity_y);
    double strength = vec2_length(gravity);
    out->g = PB_GET(source, g, strength);
    if (out->g < MIN_PENDULUM_GRAVITY)
        return fault_invalid(why, "g", "is required, as no gravity acts on the bob");
    vec2 along = strength >= MIN_PENDULUM_GRAVITY ? vec2_scale(gravity, 1 / strength) : vec2_of(0, -1);
    return check_direction(source->down, along, &out->down, "down", why);
}

// Works out the whole pendulum, as the bob stands, without changing anything.
static bool design(sim *world, const pb_pendulum *source, pendulum *out, fault *why) {
    physics_load load;
    physics_body_load(world->physics, out->bob->handle, &load);
    vec2 arm = vec2_sub(load.center, out->anchor);
    if (vec2_length(arm) < MIN_PENDULUM_LENGTH)
        return fault_invalid(why, "anchor", "must be at least %g m from the bob's centre of mass, got %g",
                             MIN_PENDULUM_LENGTH, vec2_length(arm));
    if (!read_gravity(world, source, &load, out, why))
        return false;

    out->ideal = (pendulum_state){pendulum_angle_of(out, load.center),
                                  vec2_cross(arm, load.velocity) / vec2_dot(arm, arm)};
    out->clock.frequency = pendulum_frequency(out, &load);
    out->clock.amplitude = PB_GET(source, amplitude, pendulum_reach(out->clock.frequency, out->ideal));
    if (!PB_HAS(source, amplitude) && out->clock.amplitude > M_PI - 1e-5)
        return fault_invalid(why, "amplitude",
                             "is required, as the bob would swing to 180° from its release");
    out->rest_position = vec2_add(
        out->anchor, vec2_rotate(vec2_sub(out->bob->state->position, out->anchor), -out->ideal.angle));
    out->rest_angle = out->bob->state->angle - out->ideal.angle;
    return check_pace(world, out, &out->clock, "anchor", why);
}

static void move_to_phase(sim *world, pendulum *self, double phase) {
    double side = self->ideal.angle < -1e-6 ? -1 : 1;
    pendulum_state there = pendulum_at_phase(&self->clock, phase);
    physics_body_rotate_about(world->physics, self->bob->handle, self->anchor,
                              side * there.angle - self->ideal.angle);
    self->ideal = (pendulum_state){side * there.angle, side * there.velocity};
}

void pendulum_hang(sim *world, pendulum *self) {
    body *bob = self->bob;
    if (!world->ground.slot)
        world->ground = physics_body_create(world->physics, &(physics_body_def){.type = PHYSICS_STATIC});
    physics_joint_def hinge = {.type = PHYSICS_REVOLUTE,
                               .a = world->ground,
                               .b = bob->handle,
                               .anchor_a = self->anchor,
                               .anchor_b = self->hinge_anchor};
    self->hinge = physics_joint_create(world->physics, &hinge);
}

static void set_type(sim *world, body *bob, physics_body_type type) {
    physics_body_set_kinematic(world->physics, bob->handle, type == PHYSICS_KINEMATIC);
    bob->type = type;
}

static void take_bob(sim *world, pendulum *self) {
    body *bob = self->bob;
    self->was_dynamic = bob->type == PHYSICS_DYNAMIC;
    if (self->mode == PB_PENDULUM_MODE_SUSTAINED)
        pendulum_hang(world, self);
    else if (self->was_dynamic)
        set_type(world, bob, PHYSICS_KINEMATIC);
    bob->pendulum = self;
}

static void start(sim *world, pendulum *self) {
    targets_end_both(world, self->bob, PB_END_REASON_REPLACED);
    self->hinge_anchor = body_to_local(self->bob, self->anchor);
    self->fresh = true;
    take_bob(world, self);
    physics_body_set_orbit(world->physics, self->bob->handle, self->anchor, self->ideal.velocity);
}

static void announce(sim *world, pendulum *self) {
    registry_add(&world->pendulums, &self->entity, "");
    pb_vec2 anchor = vec2_to_message(self->anchor), down = vec2_to_message(self->down);
    pb_pendulum_info info = PB_PENDULUM_INFO_INIT;
    info.id = self->entity.id;
    info.body = self->bob->entity.id;
    info.anchor = &anchor;
    info.mode = self->mode;
    info.amplitude = self->clock.amplitude;
    info.period = pendulum_period(&self->clock);
    info.g = self->g;
    info.down = &down;
    message_encode(&self->entity.description, &info.base);
}

bool pendulums_create(sim *world, const command *order, fault *why) {
    const pb_pendulum *source = order->request;
    pendulum draft = {.mode = source->mode, .anchor = vec2_from(source->anchor)};
    if (!check_vec2(source->anchor, MAX_COORDINATE, "anchor", why) ||
        !check_amplitude(PB_GET(source, amplitude, 0), why) ||
        !check_range(PB_GET(source, g, 1), MIN_PENDULUM_GRAVITY, MAX_GRAVITY, "g", why) ||
        !check_angle(PB_GET(source, phase, 0), "phase", why) ||
        !check_direction(source->down, draft.down, &draft.down, "down", why))
        return false;
    if (order->rehearsal)
        return check_ref(source->body, "body", why);
    draft.bob = body_find(world, source->body, "body", why);
    if (!draft.bob || !check_bob(draft.bob, draft.mode, why) || !design(world, source, &draft, why) ||
        !registry_can_add(&world->pendulums, "", why))
        return false;

    pendulum *self = alloc(sizeof *self);
    *self = draft;
    if (PB_HAS(source, phase))
        move_to_phase(world, self, source->phase);
    start(world, self);
    announce(world, self);
    return true;
}

bool pendulums_reinstate(sim *world, const pendulum *saved, fault *why) {
    if (!check_bob(saved->bob, saved->mode, why) || !registry_can_add(&world->pendulums, "", why))
        return false;
    pendulum *self = alloc(sizeof *self);
    *self = *saved;
    take_bob(world, self);
    announce(world, self);
    return true;
}

static pendulum *find(sim *world, const pb_ref *ref, fault *why) {
    body *bob = body_find(world, ref, "body", why);
    if (bob && !bob->pendulum)
        body_refuse(bob, "body", "is not a pendulum's bob", why);
    return bob ? bob->pendulum : NULL;
}

bool pendulums_set_amplitude(sim *world, const command *order, fault *why) {
    const pb_set_pendulum_amplitude *request = order->request;
    if (!PB_HAS(request, amplitude))
        return fault_invalid(why, "amplitude", "is required");
    if (!check_amplitude(request->amplitude, why))
        return false;
    if (order->rehearsal)
        return check_ref(request->body, "body", why);
    pendulum *self = find(world, request->body, why);
    if (!self || !registry_has_ids(&world->pendulums, why) ||
        !check_pace(world, self, &(pendulum_clock){self->clock.frequency, request->amplitude}, "amplitude",
                    why))
        return false;
    self->clock.amplitude = request->amplitude;
    registry_remove(&world->pendulums, &self->entity);
    announce(world, self);
    return true;
}

void pendulums_forget_body(sim *world, body *bob) {
    pendulum *self = bob->pendulum;
    if (!self)
        return;
    physics_body_release(world->physics, bob->handle);
    physics_body_set_bullet(world->physics, bob->handle, false);
    if (self->mode == PB_PENDULUM_MODE_SUSTAINED)
        physics_joint_destroy(world->physics, self->hinge);
    else if (self->was_dynamic)
        set_type(world, bob, PHYSICS_DYNAMIC);
    bob->pendulum = NULL;
    registry_remove(&world->pendulums, &self->entity);
    free(self);
}

bool pendulums_destroy(sim *world, const command *order, fault *why) {
    const pb_destroy_pendulum *request = order->request;
    if (order->rehearsal)
        return check_ref(request->body, "body", why);
    pendulum *self = find(world, request->body, why);
    if (!self)
        return false;
    pendulums_forget_body(world, self->bob);
    return true;
}
