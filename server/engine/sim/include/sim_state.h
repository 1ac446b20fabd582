// A world as it is seen from outside. Everything is listed by rising id. Pointers last until the next
// command.

#pragma once

#include "alloc.h"
#include "buffer.h"
#include "fault.h"
#include "vec2.h"

typedef struct sim sim;
typedef ARRAY(uint32_t) id_list;

typedef struct {
    uint32_t id;
    char *name;         // may be empty
    buffer description; // as a snapshot has it: an encoded BodyInfo, JointInfo or the like
    uint64_t version;   // sim_description_version, when the description last changed; 0 if it never has
} sim_entity;

// For sorting and searching by id: an array of ids, or of pointers to entities.
int sim_id_order(const void *a, const void *b);
int sim_entity_order(const void *a, const void *b);

// As clients see it.
typedef struct {
    float x, y, angle, velocity_x, velocity_y, angular_velocity;
    bool asleep;
} sim_state;

// Rises whenever a body's description changes.
uint64_t sim_description_version(const sim *world);

size_t sim_body_count(const sim *world);
const sim_entity *sim_body_at(const sim *world, size_t index);
const sim_entity *sim_body_with_id(const sim *world, uint32_t id); // or NULL
const sim_entity *sim_body_find(const sim *world, const pb_ref *ref, fault *why);
sim_state sim_body_state(const sim_entity *entity);

// A shorter way to a body's state, for those who read it often. It lasts as long as the body.
typedef struct {
    const void *state;
} sim_watch;

sim_watch sim_body_watch(const sim_entity *entity);
sim_state sim_watched_state(sim_watch watch);

// How often sim_rebuild or sim_reset has replaced every body, with its entity and its watch.
uint32_t sim_rebuilds(const sim *world);

// Rises whenever a body is spawned or destroyed. Never zero.
uint64_t sim_bodies_version(const sim *world);

typedef struct {
    float linear, angular; // 1/s
} sim_damping;

sim_damping sim_body_damping(const sim_entity *entity); // zero unless it is dynamic

bool sim_body_is_seat(const sim_entity *entity);
uint32_t sim_body_last_input(const sim_entity *entity); // its `seq`, or 0
size_t sim_seat_count(const sim *world);

// Calls `visit` at least once for each piece of a body whose bounding box touches `outer`, or for the origin
// of one that has no shapes, and tells it whether that touches `inner` too. The order is arbitrary.
void sim_search_area(const sim *world, box2 inner, box2 outer,
                     void (*visit)(void *context, uint32_t id, bool inside), void *context);

// Walks the joints that are filed under a body, from a `cursor` of zero to a result of NULL, and gives
// the id of each one's other body. Every joint is filed under one of its two, and never a static one.
const sim_entity *sim_body_next_joint(const sim_entity *entity, size_t *cursor, uint32_t *other);

size_t sim_joint_count(const sim *world);
const sim_entity *sim_joint_at(const sim *world, size_t index);

typedef struct {
    char text[17];
} sim_hash;

// Of every body's id and state, and of the state of its behaviours.
sim_hash sim_state_hash(const sim *world);
