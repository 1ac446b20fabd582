// The pendulum behaviour, and its state.

#include "pendulums.h"

#include "pendulum.h"

#define FIELD(saved, name, ...)                                                                              \
    { STATE_SAVED(pendulum, name, pb_saved_pendulum, saved), __VA_ARGS__ }

static const state_field fields[] = {
    FIELD(mode, mode, PB_PENDULUM_MODE_SUSTAINED, PB_PENDULUM_MODE_DRIVEN),
    FIELD(anchor, anchor, -MAX_COORDINATE, MAX_COORDINATE),
    FIELD(down, down, -1, 1),
    FIELD(g, g, MIN_PENDULUM_GRAVITY, 2 * MAX_GRAVITY * MAX_GRAVITY_SCALE),
    FIELD(frequency, clock.frequency, 1e-9, 1e5),
    FIELD(amplitude, clock.amplitude, 0, M_PI - 1e-15),
    FIELD(angle, ideal.angle, STATE_ANGLE),
    FIELD(angular_velocity, ideal.velocity, STATE_SPEED),
    FIELD(rest_position, rest_position, STATE_PLACE),
    FIELD(rest_angle, rest_angle, STATE_ANGLE),
    FIELD(hinge, hinge_anchor, STATE_PLACE),
    FIELD(fresh, fresh, STATE_FLAG),
    FIELD(commanded, commanded, STATE_SPEED),
    FIELD(expected, expected, STATE_ANGLE),
    {0},
};

size_t sim_pendulum_count(const sim *world) {
    return behaviour_list_of(world, &pendulum_behaviour)->listed.count;
}

const sim_entity *sim_pendulum_at(const sim *world, size_t index) {
    return &behaviour_list_of(world, &pendulum_behaviour)->listed.items[index]->entity;
}

const sim_entity *sim_body_pendulum(const sim_entity *entity) {
    return behaviour_find((const body *)entity, &pendulum_behaviour);
}

static void save(const behaviour *self, pb_saved_body *entry, pb_saved_world *out, arena *memory) {
    (void)entry;
    pb_saved_pendulum *saved = message_create(&pb_saved_pendulum_descriptor, memory);
    saved->id = self->entity.id;
    saved->body = self->body->entity.id;
    state_save(fields, self, saved, memory);
    out->pendulums[out->n_pendulums++] = saved;
}

static bool restore(sim *world, const pb_saved_world *saved, fault *why) {
    uint32_t *last_id = &behaviour_list_of(world, &pendulum_behaviour)->last_id;
    for (size_t i = 0; i < saved->n_pendulums; i++) {
        const pb_saved_pendulum *each = saved->pendulums[i];
        pendulum draft = {.base.body = body_find_id(world, each->body, "body", why)};
        state_restore(fields, &draft, each);
        if (!draft.base.body || !ids_skip_to(last_id, each->id, why) ||
            !pendulum_check_bob(draft.base.body, draft.mode, why) ||
            (steering_of(draft.base.body)->base.listed &&
             !body_refuse(draft.base.body, "body", why, "has a target, so it cannot be a bob")))
            return fault_within(why, "pendulums[%zu]", i);
        pendulum_create(world, &draft);
    }
    return ids_resume(last_id, saved->last_pendulum, "lastPendulum", why);
}

static const char *forbids(const behaviour *self, body_change change) {
    if (change == BODY_MOVED && self->body->type == PHYSICS_KINEMATIC)
        return "is a driven pendulum's bob, so nothing else can move it";
    return change == BODY_GIVEN_MASS ? "is a pendulum's bob; destroy the pendulum first" : NULL;
}

static void explain(sim *world, body *bob, explanation *out) {
    const pendulum *self = (const pendulum *)bob->driver;
    explain_say(out, PB_CAUSE_PENDULUM, "It is the bob of a %s pendulum with an amplitude of %.3g°.",
                self->mode == PB_PENDULUM_MODE_DRIVEN ? "driven" : "sustained",
                self->clock.amplitude / DEGREE);
    uint32_t obstacle =
        physics_body_obstruction(world_physics(world), bob->handle, vec2_of(0, 0), -self->ideal.angle)
            .obstacle;
    if (obstacle)
        explain_say(out, PB_CAUSE_OBSTACLE, "It has %s in its way.",
                    explain_obstacle(world, out, obstacle).text);
}

const behaviour_type pendulum_behaviour = {.size = sizeof(pendulum),
                                           .fields = fields,
                                           .commands = pendulum_commands,
                                           .driver_noun = "a pendulum's bob",
                                           .before_step = pendulum_before_step,
                                           .forbids = forbids,
                                           .explain = explain,
                                           .copy = pendulum_hang,
                                           .save = save,
                                           .restore = restore,
                                           .destroy = pendulum_destroy};
