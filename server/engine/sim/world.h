// A world's insides, which the parts of the simulation share.

#pragma once

#include "arena.h"
#include "bodies.h"
#include "explain.h"
#include "players.h"
#include "registry.h"
#include "schedule.h"
#include "shapes.h"
#include "sorted.h"

struct sim {
    sim_settings settings;
    sim_limits limits;
    uint64_t revision, changes;
    double dt; // s
    uint64_t tick;
    bool paused;
    double min_impulse; // N·s, of the contacts to report
    bool destroys_strays;
    uint32_t spawns; // since the last step
    physics_world_def physics_def;
    physics_world *physics;
    physics_body_id ground; // what pendulums hang from; null until one does
    registry bodies, joints, pendulums;
    size_t seats, parts, description_bytes; // summed over the bodies
    ARRAY(body *) cars;                     // by rising id
    joint_list breakable;                   // by rising id
    ARRAY(car) saved_cars;                  // as they were before this step
    ARRAY(pendulum) saved_pendulums;
    schedule scheduled;
    ARRAY(body *) steered;   // by rising id: all that have a target, and some that had one until lately
    ARRAY(body *) to_review; // after this step
    ARRAY(pb_event *) events;
    arena event_memory;
    arena command_memory;
    shape_list shapes;            // of the body that is being spawned
    explanation explanation;      // for the last reply that needed one
    pb_batch_result batch_result; // likewise
    ARRAY(uint32_t) batch_ids;
    uint64_t trials;
    sim_observer observer;
    buffer start; // see sim_take_start

    // In a trial: the world that it stands in for, and the bodies that it has copies of, by rising id.
    const sim *original;
    ARRAY(uint32_t) copied;
};

static inline body *body_at(const sim *world, size_t index) {
    return (body *)world->bodies.by_id.items[index];
}

static inline body *body_with_id(const sim *world, uint32_t id) {
    return (body *)registry_get(&world->bodies, id);
}

static inline body *body_find(const sim *world, const pb_ref *ref, const char *path, fault *why) {
    return (body *)registry_find(&world->bodies, ref, path, why);
}

// Takes a body or a joint out of an array of them by rising id, if it is there.
#define UNLIST(list, member)                                                                                 \
    do {                                                                                                     \
        size_t place;                                                                                        \
        if (ARRAY_SEARCH(list, &(member), sim_entity_order, &place))                                         \
            ARRAY_REMOVE(list, place);                                                                       \
    } while (0)

// A number as clients are given it.
float outward(double value);
float outward_angle(double angle);

// Adds an event for the coming tick. Returns the message for its kind, to be filled in.
void *events_add(sim *world, sim_origin origin, pb_event_kind kind);

// Returns a copy that lasts as long as the events do.
void *events_keep(sim *world, const void *data, size_t size);

// Raises the event for a command that was refused with nobody waiting for the answer.
void events_add_failure(sim *world, sim_origin origin, const fault *why);

// Tells the observer, if there is one. The entry needs only its kind filled in.
void journal_note(sim *world, pb_journal_entry *entry, sim_origin origin);
void journal_note_start(sim *world, const pb_scene *scene, const pb_saved_world *saved); // with one of them
void journal_note_step(sim *world, bool stepped);

sim *sim_create_empty(const sim_settings *settings, const sim_limits *limits, const physics_world_def *def);

// Returns a world to be destroyed after use, in which the batch's commands fare as they would in this one.
sim *trial_create(sim *world, const pb_batch *batch);

// Whether the world has room for a new body, whose shapes are in `world->shapes`, or a new joint.
bool capacity_check_body(const sim *world, const command *order, fault *why);
bool capacity_check_joint(const sim *world, const char *name, fault *why);
bool capacity_check_description(const sim *world, size_t more_bytes, fault *why);
void capacity_count_spawn(sim *world);

// Whether a body may be at that pose, with neither its centre of mass nor its core in a pile.
bool capacity_check_pile(const sim *world, const body *self, const physics_state *pose, vec2 center,
                         const char *path, fault *why);

// Call after a step that succeeded, before the tick is counted.
void aftermath_of_step(sim *world);

// How many ticks back a query can look.
uint32_t query_history(uint32_t tick_rate);
