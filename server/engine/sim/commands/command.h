// A command, and the table row that says how to carry it out.

#pragma once

#include "behaviour.h"

typedef struct command {
    const void *request; // the message in the ClientMessage's oneof
    command_origin origin;
    bool validate_only; // it is for a later tick, so the state of the world says nothing yet
    bool no_reply;      // nobody will read the reply
    pb_reply *reply;

    body *body;  // that it is about, once it has been validated
    void *draft; // room for what `validate` works out, for the other two steps
} command;

enum { COMMAND_DRAFT_SIZE = 2048 };

#define COMMAND_DRAFT_FITS(type) _Static_assert(sizeof(type) <= COMMAND_DRAFT_SIZE, #type " is too large")

// When the messages of a command's type that a scene lists are applied.
typedef enum { SCENE_NEVER, SCENE_BODIES, SCENE_JOINTS, SCENE_BEHAVIOURS, SCENE_TARGETS } scene_stage;

// A table of these ends with a row of zeros.
typedef struct command_type {
    pb_request_kind kind;

    // The handler has three steps, of which the first two may be null. Only the last changes the world, and
    // it cannot refuse, so a command applies whole or not at all.
    bool (*validate)(sim *world, const command *order, fault *why); // reads nothing but request and settings
    bool (*check)(sim *world, const command *order, fault *why);    // against the state of the world
    void (*apply)(sim *world, const command *order);                // must not depend on `check` having run

    sim_permission permission; // A player may send it only for its own body.
    scene_stage scene;
    bool read_only, body_is_optional;
} command_type;

// Starts a row, given the name of the request in capitals. What the row then leaves out is zero.
#define COMMAND(name) .kind = PB_CLIENT_MESSAGE_REQUEST_##name

// Returns NULL if the table has no such row.
const command_type *command_in(const command_type *table, pb_request_kind kind);

// A request that has a field named `body` is about that body. Returns the field's address, or NULL.
pb_ref **command_body_ref(const void *request);

bool command_run(sim *world, const command_type *type, command order, fault *why);

// The same, with the name of the request in front of a fault's path.
bool command_run_named(sim *world, const command_type *type, command order, fault *why);

// Applies a command that has passed its check in a trial world.
void command_commit(sim *world, const command_type *type, command order);

void command_reply_body(const command *order, const body *spawned);
