// A world as it is seen from outside.

#include "world.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

uint64_t sim_revision(const sim *world) {
    return world->revision;
}

size_t sim_body_count(const sim *world) {
    return world->bodies.by_id.count;
}

const sim_entity *sim_body_at(const sim *world, size_t index) {
    return world->bodies.by_id.items[index];
}

const sim_entity *sim_body_with_id(const sim *world, uint32_t id) {
    return registry_get(&world->bodies, id);
}

const sim_entity *sim_body_find(const sim *world, const pb_ref *ref, fault *why) {
    return registry_find(&world->bodies, ref, "", why);
}

float outward(double value) {
    return (float)value + 0.0F; // -0 + 0 is 0.
}

float outward_angle(double angle) {
    const double half_turn = 3.1415925; // The float nearest to π is just outside [-π, π].
    return outward(clamp(angle_wrap(angle), -half_turn, half_turn));
}

uint64_t sim_census(const sim *world) {
    return 1 + 2 * (uint64_t)world->bodies.last_id - world->bodies.by_id.count;
}

sim_state sim_body_state(const sim_entity *entity) {
    return sim_watched_state(sim_body_watch(entity));
}

sim_watch sim_body_watch(const sim_entity *entity) {
    return (sim_watch){((const body *)entity)->state};
}

sim_state sim_watched_state(sim_watch watch) {
    const physics_state *state = watch.state;
    return (sim_state){.x = outward(state->position.x),
                       .y = outward(state->position.y),
                       .angle = outward_angle(state->angle),
                       .velocity_x = outward(state->velocity.x),
                       .velocity_y = outward(state->velocity.y),
                       .angular_velocity = outward(state->angular_velocity),
                       .asleep = !state->awake};
}

bool sim_body_is_seat(const sim_entity *entity) {
    return ((const body *)entity)->seat;
}

uint32_t sim_body_last_input(const sim_entity *entity) {
    return ((const body *)entity)->last_input;
}

size_t sim_seat_count(const sim *world) {
    return world->seats;
}

// Every joint has such a body: a dynamic one, or one that was until it became a driven bob.
static bool files_joints(const body *self) {
    return self->type == PHYSICS_DYNAMIC || self->pendulum;
}

const sim_entity *sim_body_next_joint(const sim_entity *entity, size_t *cursor, uint32_t *other) {
    const body *self = (const body *)entity;
    while (files_joints(self) && *cursor < self->attached.count) {
        const joint *next = self->attached.items[(*cursor)++];
        if (next->a == self || !files_joints(next->a)) {
            *other = (next->a == self ? next->b : next->a)->entity.id;
            return &next->entity;
        }
    }
    return NULL;
}

const sim_entity *sim_body_pendulum(const sim_entity *entity) {
    return (const sim_entity *)((const body *)entity)->pendulum;
}

size_t sim_joint_count(const sim *world) {
    return world->joints.by_id.count;
}

const sim_entity *sim_joint_at(const sim *world, size_t index) {
    return world->joints.by_id.items[index];
}

size_t sim_pendulum_count(const sim *world) {
    return world->pendulums.by_id.count;
}

const sim_entity *sim_pendulum_at(const sim *world, size_t index) {
    return world->pendulums.by_id.items[index];
}

// FNV-1a over the word's bytes, lowest first.
static uint64_t hash_word(uint64_t hash, uint32_t word) {
    for (int shift = 0; shift < 32; shift += 8)
        hash = (hash ^ (word >> shift & 0xff)) * 0x100000001b3;
    return hash;
}

sim_hash sim_state_hash(const sim *world) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < sim_body_count(world); i++) {
        const sim_entity *entity = sim_body_at(world, i);
        sim_state s = sim_body_state(entity);
        const float values[] = {s.x, s.y, s.angle, s.velocity_x, s.velocity_y, s.angular_velocity};
        uint32_t words[COUNT_OF(values)];
        memcpy(words, values, sizeof words);
        hash = hash_word(hash, entity->id);
        for (size_t k = 0; k < COUNT_OF(words); k++)
            hash = hash_word(hash, words[k]);
        hash = hash_word(hash, s.asleep);
    }
    sim_hash result;
    snprintf(result.text, sizeof result.text, "%016" PRIx64, hash);
    return result;
}
