// A world as it is seen from outside. Everything is listed by rising id. Pointers last until the next
// command.

#pragma once

#include "buffer.h"
#include "fault.h"
#include "vec2.h"

typedef struct sim sim;

typedef struct {
    uint32_t id;
    char *name;         // may be empty
    buffer description; // an encoded BodyInfo, JointInfo or PendulumInfo
    uint64_t revision;  // the world's, when the description last changed; 0 if it never has
} sim_entity;

// Compares by id, for sorting and searching an array of pointers to them.
int sim_entity_order(const void *a, const void *b);

// As clients see it.
typedef struct {
    float x, y, angle, velocity_x, velocity_y, angular_velocity;
    bool asleep;
} sim_state;

// Rises whenever a body's description changes.
uint64_t sim_revision(const sim *world);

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

// Rises whenever a body is spawned or destroyed. Never zero.
uint64_t sim_census(const sim *world);

bool sim_body_is_seat(const sim_entity *entity);
uint32_t sim_body_last_input(const sim_entity *entity); // its `seq`, or 0
size_t sim_seat_count(const sim *world);

// Calls `visit` at least once for each piece of a body whose bounding box touches `outer`, or for the origin
// of one that has no shapes, and tells it whether that touches `inner` too. The order is arbitrary.
void sim_survey(const sim *world, box2 inner, box2 outer,
                void (*visit)(void *context, uint32_t id, bool inside), void *context);

// Walks the joints that are filed under a body, from a `cursor` of zero to a result of NULL, and gives
// the id of each one's other body. Every joint is filed under one of its two, and never a static one.
const sim_entity *sim_body_next_joint(const sim_entity *entity, size_t *cursor, uint32_t *other);
const sim_entity *sim_body_pendulum(const sim_entity *entity); // or NULL

size_t sim_joint_count(const sim *world);
const sim_entity *sim_joint_at(const sim *world, size_t index);

size_t sim_pendulum_count(const sim *world);
const sim_entity *sim_pendulum_at(const sim *world, size_t index);

size_t sim_vehicle_count(const sim *world);
const sim_entity *sim_vehicle_at(const sim *world, size_t index); // its chassis
bool sim_body_is_vehicle(const sim_entity *entity);

enum { SIM_WHEELS = 4 };

typedef struct {
    pb_vehicle_state state;
    pb_wheel_pose wheels[SIM_WHEELS], *wheel_list[SIM_WHEELS];
} sim_vehicle_storage;

typedef struct {
    pb_telemetry telemetry;
    pb_wheel_telemetry wheels[SIM_WHEELS], *wheel_list[SIM_WHEELS];
} sim_telemetry_storage;

// The results live in the storage.
pb_vehicle_state *sim_vehicle_state(const sim_entity *chassis, sim_vehicle_storage *storage);
pb_telemetry *sim_vehicle_telemetry(const sim *world, const sim_entity *chassis,
                                    sim_telemetry_storage *storage);

typedef struct {
    char text[17];
} sim_hash;

// Of every body's id and state.
sim_hash sim_state_hash(const sim *world);
