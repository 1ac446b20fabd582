// A command, and the handlers that carry out each kind.

#pragma once

#include "physics.h"
#include "sim.h"

struct body;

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

// Finds the body that a command is about. A player's scheduled command may name one that has since been
// replaced by another's.
struct body *command_body(const sim *world, const command *order, const pb_ref *ref, fault *why);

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
