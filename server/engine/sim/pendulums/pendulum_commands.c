// The commands that make, change and destroy pendulums.

#include "pendulum.h"

#include "pendulums.h"

#define MIN_TICKS_PER_PERIOD 8

static bool check_amplitude(double amplitude, fault *why) {
    return (amplitude >= 0 && amplitude < M_PI) ||
           fault_invalid(why, "amplitude", "must be from 0 to below π rad (180°), got %g", amplitude);
}

static bool check_pace(const sim *world, const pendulum *self, const pendulum_clock *clock, const char *path,
                       fault *why) {
    double ticks = 2 * M_PI / clock->frequency / world_dt(world);
    if (ticks < MIN_TICKS_PER_PERIOD)
        return fault_invalid(why, path,
                             "the pendulum would swing there and back in %.1f ticks, and needs at least %d",
                             ticks, MIN_TICKS_PER_PERIOD);
    double reach =
        greater(vec2_distance(self->base.body->state->position, self->anchor),
                vec2_distance(body_to_world(self->base.body, self->base.body->mass->center), self->anchor));
    return check_speed(pendulum_peak_speed(clock) * reach, sim_settings_of(world)->tick_rate, path, why);
}

bool pendulum_check_bob(const body *bob, pb_pendulum_mode mode, fault *why) {
    if (sim_body_pendulum(&bob->entity))
        return body_refuse(bob, "body", why, "is a pendulum's bob already");
    if (bob->driver)
        return body_refuse(bob, "body", why, "is %s, so it cannot be a bob", bob->driver->type->driver_noun);
    if (bob->type == PHYSICS_STATIC)
        return body_refuse(bob, "body", why, "is static, so it cannot swing");
    if (mode == PB_PENDULUM_MODE_SUSTAINED && bob->type != PHYSICS_DYNAMIC)
        return body_refuse(bob, "body", why, "is kinematic, so its pendulum's mode must be driven");
    if (mode == PB_PENDULUM_MODE_SUSTAINED && bob->fixed_rotation)
        return body_refuse(bob, "body", why, "has fixed rotation, so its pendulum's mode must be driven");
    return true;
}

static double gravity_on(const sim *world, const physics_load *load, vec2 *down) {
    vec2 gravity = load->mass > 0 ? load->gravity : world_config_of(world)->physics.gravity;
    double strength = vec2_length(gravity);
    *down = strength >= MIN_PENDULUM_GRAVITY ? vec2_scale(gravity, 1 / strength) : vec2_of(0, -1);
    return strength;
}

// Works out the whole pendulum, as the bob stands. Whatever `check_create` would refuse, it stays finite.
static pendulum design(const sim *world, const pb_pendulum *source, body *bob, const physics_load *load) {
    pendulum self = {
        .base.body = bob, .mode = source->mode, .anchor = vec2_from(source->anchor), .fresh = true};
    double gravity = gravity_on(world, load, &self.down);
    self.g = greater(PB_GET(source, g, gravity), MIN_PENDULUM_GRAVITY);
    check_direction(source->down, self.down, &self.down, "down", &(fault){0}); // It has been validated.

    vec2 arm = vec2_sub(load->center, self.anchor);
    double reach = greater(vec2_dot(arm, arm), MIN_PENDULUM_LENGTH * MIN_PENDULUM_LENGTH / 2);
    self.ideal =
        (pendulum_state){pendulum_angle_of(&self, load->center), vec2_cross(arm, load->velocity) / reach};
    self.clock.frequency = pendulum_frequency(&self, load);
    self.clock.amplitude =
        PB_GET(source, amplitude, lesser(pendulum_reach(self.clock.frequency, self.ideal), M_PI - 1e-6));
    self.rest_position =
        vec2_add(self.anchor, vec2_rotate(vec2_sub(bob->state->position, self.anchor), -self.ideal.angle));
    self.rest_angle = bob->state->angle - self.ideal.angle;
    return self;
}

static void move_to_phase(sim *world, pendulum *self, double phase) {
    double side = self->ideal.angle < -1e-6 ? -1 : 1;
    pendulum_state there = pendulum_at_phase(&self->clock, phase);
    physics_body_rotate_about(world_physics(world), self->base.body->handle, self->anchor,
                              side * there.angle - self->ideal.angle);
    self->ideal = (pendulum_state){side * there.angle, side * there.velocity};
}

void pendulum_hang(sim *world, behaviour *base) {
    pendulum *self = (pendulum *)base;
    if (self->mode == PB_PENDULUM_MODE_SUSTAINED)
        self->hinge =
            physics_joint_create(world_physics(world), &(physics_joint_def){.type = PHYSICS_REVOLUTE,
                                                                            .a = bodies_ground(world),
                                                                            .b = base->body->handle,
                                                                            .anchor_a = self->anchor,
                                                                            .anchor_b = self->hinge_anchor});
}

static void set_type(sim *world, body *bob, physics_body_type type) {
    physics_body_set_kinematic(world_physics(world), bob->handle, type == PHYSICS_KINEMATIC);
    bob->type = type;
}

// Clients are told of a change as of a new pendulum.
static void announce(sim *world, pendulum *self) {
    behaviour_unlist(world, &self->base);
    self->base.entity.id = ++behaviour_list_of(world, &pendulum_behaviour)->last_id;
    behaviour_enlist(world, &self->base);
    pb_pendulum_info info = PB_PENDULUM_INFO_INIT;
    info.id = self->base.entity.id;
    info.body = self->base.body->entity.id;
    info.anchor = VEC2_MESSAGE(self->anchor);
    info.mode = self->mode;
    info.amplitude = self->clock.amplitude;
    info.period = pendulum_period(&self->clock);
    info.g = self->g;
    info.down = VEC2_MESSAGE(self->down);
    self->base.entity.description.size = 0;
    message_encode(&self->base.entity.description, &info.base);
}

void pendulum_create(sim *world, const pendulum *draft) {
    body *bob = draft->base.body;
    targets_end(world, bob, BOTH_TARGETS, PB_END_REASON_REPLACED);
    pendulum *self = behaviour_attach(bob, &pendulum_behaviour);
    behaviour base = self->base;
    *self = *draft;
    self->base = base;
    self->was_dynamic = bob->type == PHYSICS_DYNAMIC;
    pendulum_hang(world, &self->base);
    if (self->mode == PB_PENDULUM_MODE_DRIVEN && self->was_dynamic)
        set_type(world, bob, PHYSICS_KINEMATIC);
    announce(world, self);
}

void pendulum_destroy(sim *world, body *bob) {
    pendulum *self = behaviour_find(bob, &pendulum_behaviour);
    if (!self)
        return;
    physics_body_release(world_physics(world), bob->handle);
    physics_body_set_bullet(world_physics(world), bob->handle, false);
    if (self->mode == PB_PENDULUM_MODE_SUSTAINED)
        physics_joint_destroy(world_physics(world), self->hinge);
    else if (self->was_dynamic)
        set_type(world, bob, PHYSICS_DYNAMIC);
    behaviour_detach(world, &self->base);
}

static bool check_ids(const sim *world, fault *why) {
    uint64_t last = behaviour_list_of(world, &pendulum_behaviour)->last_id;
    return world_check_id(world, SIM_PENDULUM_IDS, last + 1, why);
}

static bool validate_create(sim *world, const command *order, fault *why) {
    (void)world;
    const pb_pendulum *source = order->request;
    vec2 down = {0};
    return check_vec2(source->anchor, MAX_COORDINATE, "anchor", why) &&
           check_amplitude(PB_GET(source, amplitude, 0), why) &&
           check_range(PB_GET(source, g, 1), MIN_PENDULUM_GRAVITY, MAX_GRAVITY, "g", why) &&
           check_angle(PB_GET(source, phase, 0), "phase", why) &&
           check_direction(source->down, down, &down, "down", why);
}

static bool check_create(sim *world, const command *order, fault *why) {
    const pb_pendulum *source = order->request;
    if (!pendulum_check_bob(order->body, source->mode, why))
        return false;
    physics_load load = body_load(world, order->body);
    pendulum draft = design(world, source, order->body, &load);
    double length = vec2_distance(load.center, draft.anchor);
    if (length < MIN_PENDULUM_LENGTH)
        return fault_invalid(why, "anchor", "must be at least %g m from the bob's centre of mass, got %g",
                             MIN_PENDULUM_LENGTH, length);
    if (!PB_HAS(source, g) && gravity_on(world, &load, &draft.down) < MIN_PENDULUM_GRAVITY)
        return fault_invalid(why, "g", "is required, as no gravity acts on the bob");
    if (!PB_HAS(source, amplitude) && draft.clock.amplitude > M_PI - 1e-5)
        return fault_invalid(why, "amplitude",
                             "is required, as the bob would swing to 180° from its release");
    return check_pace(world, &draft, &draft.clock, "anchor", why) && check_ids(world, why);
}

static void create(sim *world, const command *order) {
    const pb_pendulum *source = order->request;
    body *bob = order->body;
    physics_load load = body_load(world, bob);
    pendulum draft = design(world, source, bob, &load);
    if (PB_HAS(source, phase))
        move_to_phase(world, &draft, source->phase);
    draft.hinge_anchor = body_to_local(bob, draft.anchor);
    pendulum_create(world, &draft);
    physics_body_set_orbit(world_physics(world), bob->handle, draft.anchor, draft.ideal.velocity);
}

static bool check_is_bob(sim *world, const command *order, fault *why) {
    (void)world;
    return sim_body_pendulum(&order->body->entity) ||
           body_refuse(order->body, "body", why, "is not a pendulum's bob");
}

static bool validate_amplitude(sim *world, const command *order, fault *why) {
    (void)world;
    const pb_set_pendulum_amplitude *request = order->request;
    return PB_HAS(request, amplitude) ? check_amplitude(request->amplitude, why)
                                      : fault_invalid(why, "amplitude", "is required");
}

static bool check_new_amplitude(sim *world, const command *order, fault *why) {
    const pb_set_pendulum_amplitude *request = order->request;
    const pendulum *self = (const pendulum *)order->body->driver;
    return check_is_bob(world, order, why) && check_ids(world, why) &&
           check_pace(world, self, &(pendulum_clock){self->clock.frequency, request->amplitude}, "amplitude",
                      why);
}

static void set_amplitude(sim *world, const command *order) {
    pendulum *self = (pendulum *)order->body->driver;
    self->clock.amplitude = ((const pb_set_pendulum_amplitude *)order->request)->amplitude;
    announce(world, self);
}

static void destroy(sim *world, const command *order) {
    pendulum_destroy(world, order->body);
}

const command_type pendulum_commands[] = {
    {COMMAND(CREATE_PENDULUM), validate_create, check_create, create, .scene = SCENE_BEHAVIOURS},
    {COMMAND(SET_PENDULUM_AMPLITUDE), validate_amplitude, check_new_amplitude, set_amplitude},
    {COMMAND(DESTROY_PENDULUM), .check = check_is_bob, destroy},
    {0},
};
