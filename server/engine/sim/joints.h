// Joints in a world.

#pragma once

#include "alloc.h"
#include "physics.h"
#include "sim.h"

struct body;

typedef struct joint {
    sim_entity entity; // first, so that the registry's pointer is the joint's
    physics_joint_id handle;
    struct body *a, *b;
    bool is_weld;
    double break_force, break_torque; // infinite if it has none
    uint64_t trial;                   // the last that copied it
} joint;

typedef ARRAY(joint *) joint_list;

// joint_reading.c

// A joint as its message gives it. Until the bodies are known, the axis is in world coordinates.
typedef struct {
    physics_joint_def def;
    const pb_vec2 *anchor_a, *anchor_b; // null for the default
    uint32_t tick_rate;
} joint_draft;

// Makes the checks that do not depend on the state of the world.
bool joint_read(joint_draft *out, const sim *world, const pb_joint *source, fault *why);

// Finishes the definition with what depends on where the bodies are.
bool joint_place(joint_draft *out, const pb_joint *source, const struct body *a, const struct body *b,
                 fault *why);

// joints.c

// Makes a joint from a description, and what `saved` says of how it stands.
bool joints_reinstate(sim *world, const pb_joint_info *info, const pb_saved_joint *saved, fault *why);

// Lists a joint under its bodies.
void joints_attach(joint *self, struct body *a, struct body *b);

// Destroys and reports the joints that the last step loaded past their strength.
void joints_break_overloaded(sim *world);

// Call before a body is destroyed.
void joints_destroy_attached(sim *world, const struct body *self);
