// What the parts of the simulation share.

#pragma once

#include "arena.h"
#include "explain.h"
#include "pendulums.h"
#include "physics.h"
#include "players.h"
#include "prefetch.h"
#include "registry.h"
#include "schedule.h"
#include "shapes.h"
#include "sorted.h"
#include "targets.h"
#include "vehicles.h"

typedef ARRAY(struct joint *) joint_list;

// Takes a body or a joint out of an array of them by rising id, if it is there.
#define UNLIST(list, member)                                                                                 \
    do {                                                                                                     \
        size_t place;                                                                                        \
        if (ARRAY_SEARCH(list, &(member), sim_entity_order, &place))                                         \
            ARRAY_REMOVE(list, place);                                                                       \
    } while (0)

typedef struct body {
    sim_entity entity; // first, so that the registry's pointer is the body's
    size_t parts;
    vec2 core;                             // a point in its first shape, in its own coordinates
    uint64_t trial;                        // the last that copied it
    joint_list attached;                   // by rising id
    size_t followers;                      // targets that have it as their reference
    motion_limits own_linear, own_angular; // zero where the body has none
    uint32_t last_input;
    uint32_t ridden;    // the id of the last carrier that it touched under a player's target
    uint64_t ridden_at; // the tick
    pendulum *pendulum; // that it is the bob of
    const physics_mass *mass;

    // Steering a free body reads only what is from here on.
    const physics_state *state;
    car *car; // that it is the chassis of
    physics_body_id handle;
    physics_body_type type;
    bool fixed_rotation, seat;
    bool listed; // among the steered
    bool held;   // it had joints or contacts when it was last driven
    linear_target linear;
    angular_target angular;
} body;

typedef struct joint {
    sim_entity entity;
    physics_joint_id handle;
    body *a, *b;
    bool is_weld;
    double break_force, break_torque; // infinite if it has none
    uint64_t trial;                   // the last that copied it
} joint;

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

// Refuses a command because of what the body is: `body "wall" is static, so it cannot move`.
bool body_refuse(const body *self, const char *path, const char *because, fault *why);

vec2 body_to_local(const body *self, vec2 point);
vec2 body_to_world(const body *self, vec2 point);
vec2 body_velocity_at(const body *self, vec2 point);

// A number as clients are given it.
float outward(double value);
float outward_angle(double angle);

// Adds an event for the coming tick. Returns the message for its kind, to be filled in.
void *events_add(sim *world, sim_origin origin, pb_event_kind kind);

// Returns a copy that lasts as long as the events do.
void *events_keep(sim *world, const void *data, size_t size);

// Tells the observer, if there is one. The entry needs only its kind filled in.
void journal_note(sim *world, pb_journal_entry *entry, sim_origin origin);
void journal_note_start(sim *world, const pb_scene *scene, const pb_saved_world *saved); // with one of them
void journal_note_step(sim *world, bool stepped);

// Raises the event for a command that was refused with nobody waiting for the answer.
void events_add_failure(sim *world, sim_origin origin, const fault *why);

// An empty world with the same settings.
sim *sim_create_like(const sim *model);

// Returns a world to be destroyed after use, in which the batch's commands fare as they would in this one.
sim *trial_create(sim *world, const pb_batch *batch);

// A command on its way through its handler.
typedef struct {
    const void *request; // the message in the ClientMessage's oneof
    sim_origin origin;
    bool rehearsal; // stop after the checks that do not depend on the state of the world
    bool unheard;   // nobody will read the reply
    pb_reply *reply;

    // For a body that is being restored.
    const physics_state *resumed; // in place of the state in its definition
    bool trusted; // it may go over the limits that a live world can: on piles and descriptions
} command;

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

// Finds the body that a command is about. A player's scheduled command may name one that has since been
// replaced by another's.
body *command_body(const sim *world, const command *order, const pb_ref *ref, fault *why);

// Runs the handler of the message's command. The order's `request` and `seq` are taken from the message.
bool command_run(sim *world, const pb_client_message *message, command order, fault *why);

// A handler makes every check before it changes anything.
typedef bool command_handler(sim *world, const command *order, fault *why);

command_handler bodies_spawn, bodies_destroy, bodies_teleport, bodies_apply_impulse, bodies_update;
command_handler joints_create, joints_destroy;
command_handler pendulums_create, pendulums_set_amplitude, pendulums_destroy;
command_handler targets_set_angle, targets_set_velocity, targets_set_position, targets_clear, targets_input;
command_handler vehicles_spawn, vehicles_drive, vehicles_shift_gear, vehicles_set_automatic, vehicles_reset;
command_handler batch_apply, explain_handle;

// What a chassis has that a Body message cannot say.
typedef struct {
    physics_mass mass;
    pb_vehicle *vehicle;
} body_extras;

bool bodies_spawn_with(sim *world, const command *order, const body_extras *extras, fault *why);

// Checks and weighs a body. The result points into `world->shapes`. `extras` may be null.
bool bodies_read(sim *world, const pb_body *source, const body_extras *extras, physics_body_def *def,
                 fault *why);

// Replaces the body's description. `as_vehicle` may be null.
void bodies_describe(sim *world, body *self, const pb_body *source, pb_vehicle *as_vehicle);

void bodies_remove(sim *world, body *self);

// Makes a vehicle from a description, which has the chassis as it was last updated.
bool vehicles_reinstate(sim *world, const command *order, const pb_body_info *info, fault *why);

// Makes a joint from a description, and what `saved` says of how it stands.
bool joints_reinstate(sim *world, const pb_joint_info *info, const pb_saved_joint *saved, fault *why);

// The result is for a body that has a target, and lives in `memory`.
pb_body_targets *target_list_describe(const body *self, arena *memory);

// Lists a joint under its bodies.
void joints_attach(joint *self, body *a, body *b);

// Destroys and reports the joints that the last step loaded past their strength.
void joints_break_overloaded(sim *world);

// Call these before a body is destroyed.
void joints_destroy_attached(sim *world, const body *self);
void vehicles_forget_body(sim *world, body *self);
