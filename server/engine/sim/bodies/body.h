// The bodies of a world, and the joints between them.

#pragma once

#include "events.h"
#include "properties.h"
#include "registry.h"
#include "shapes.h"
#include "sim_sight.h"
#include "sorted.h"
#include "world.h"

#define DEFAULT_ACCELERATION 100.0 // m/s² or rad/s², where no limit gives one

// In m, m/s and N, or in rad, rad/s and N·m. Zero is "not given", and infinity is "none".
typedef struct {
    double speed, acceleration, effort;
} motion_limits;

typedef struct {
    motion_limits linear, angular;

    // What a player may drive.
    axes along; // in the body's coordinates if `local`
    bool local, turn;
} body_limits;

typedef struct {
    sim_entity entity; // first, so that the registry's pointer is the joint's
    physics_joint_id handle;
    struct body *a, *b;
    bool is_weld;
    double break_force, break_torque; // infinite if it has none
} joint;

typedef ARRAY(joint *) joint_list; // by rising id

typedef struct {
    sim_entity entity;
    buffer source; // an encoded Body, with its properties
    uint32_t team;
    pb_visibility visibility;
} prefab;

typedef struct body {
    sim_entity entity; // likewise
    const physics_state *state;
    physics_body_id handle;
    physics_body_type type;
    struct behaviour *behaviours; // a list
    struct behaviour *driver;     // the one of them, if any, that has charge of how it moves
    bool fixed_rotation, seat;
    uint32_t last_input;
    sim_damping damping;
    struct sim_player *owner;
    body_limits limits; // its own
    const physics_mass *mass;
    size_t parts;       // circles, convex pieces and edges
    vec2 core;          // a point in its first shape, in its own coordinates
    size_t followers;   // behaviours of other bodies that refer to it
    size_t pairs;       // that its shapes made when it was last placed; see capacity.h
    uint64_t placed_at; // the tick of that
    joint_list joints;
    sim_properties properties;
    uint32_t team;
    pb_visibility visibility;
    uint64_t teleported;      // see sim_teleports
    const prefab *prefab;     // that it was spawned from, or null
    bool is_instance;         // and nothing is known to have made it differ from that
    uint32_t parent;          // the id of the body that it was spawned relative to, or 0
    const struct body *model; // in a trial world: its original, until that one's joints have been copied
    bool welds_copied;        // in a trial world: so has all that is welded to it, however far away
} body;

// What is summed over a world's bodies.
typedef struct {
    size_t seats, parts, description_bytes;
    size_t lasting_pairs, passing_pairs; // of static bodies, and of others that were placed in this tick
    uint32_t spawns;                     // of bodies and joints, since the last step
    size_t struck_shapes;                // in a trial world: that its radial impulses have tested
    property_totals properties;
    size_t hidden, by_sight; // bodies and prefabs; see sim_secrets
} body_totals;

typedef struct bodies {
    registry all, joints;
    body_totals totals;
    sim_properties properties; // the world's own
    ARRAY(prefab) prefabs;     // by name. A trial world has none of its own.
    joint_list breakable;
    uint64_t description_version, teleports;
    sim_removal_observer removals;
    ARRAY(struct sim_player *) stale_owners; // that still list a body that has been destroyed
    physics_body_id ground;                  // null until it is needed
    shape_list shapes;                       // of the body that was read last
    const sim *original;                     // in a trial world: the one that it stands in for
    id_list superseded; // and the bodies whose shapes no longer count there, by rising id
} bodies;

bodies *bodies_create(const sim_limits *limits);
void bodies_free(bodies *self);

static inline bodies *bodies_of(const sim *world) {
    return world_parts_of(world)->bodies;
}

static inline body *body_at(const sim *world, size_t index) {
    return (body *)registry_at(&bodies_of(world)->all, index);
}

// These return NULL if there is none. The last two also give a fault at `path`.
body *body_with_id(const sim *world, uint32_t id);
body *body_get(const sim *world, const pb_ref *ref);
body *body_find(const sim *world, const pb_ref *ref, const char *path, fault *why);
body *body_find_id(const sim *world, uint32_t id, const char *path, fault *why);

// Counts a body or a prefab in, with 1, or out, with -1.
void bodies_count_visibility(sim *world, pb_visibility visibility, int change);

const prefab *prefab_named(const sim *world, const char *name); // or NULL

// Takes a member out of an array of pointers by rising id, if it is there, or puts one in.
#define UNLIST(list, member)                                                                                 \
    do {                                                                                                     \
        size_t place;                                                                                        \
        if (ARRAY_SEARCH(list, &(member), sim_entity_order, &place))                                         \
            ARRAY_REMOVE(list, place);                                                                       \
    } while (0)

#define ENLIST(list, member)                                                                                 \
    do {                                                                                                     \
        size_t place;                                                                                        \
        ARRAY_SEARCH(list, &(member), sim_entity_order, &place);                                             \
        *ARRAY_INSERT(list, place) = (member);                                                               \
    } while (0)

// Refuses a command because of what the body is: `body "wall" is static, so it cannot move`.
bool body_refuse(const body *self, const char *path, fault *why, const char *because, ...)
    __attribute__((format(printf, 4, 5)));

vec2 body_to_local(const body *self, vec2 point);
vec2 body_to_world(const body *self, vec2 point);
vec2 body_velocity_at(const body *self, vec2 point);

// A command reaches a body's joints, and what is welded to it, through these, so that a trial world has them.
const joint_list *body_joints(sim *world, body *self);
physics_load body_load(sim *world, body *self);
void body_note_weld(sim *world, body *a, body *b);

// A static body at the origin, which no client sees, for a behaviour to hinge things to.
physics_body_id bodies_ground(sim *world);
