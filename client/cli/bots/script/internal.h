// What the files of this folder share.

#pragma once

#include "alloc.h"
#include "detent.h"
#include "sandbox.h"

typedef struct script {
    sandbox box;
    uint64_t number;
    detent_client *client;

    // What a run takes.
    const char *text;
    const pb_event *event;

    // What `on.turn` last returned. It is in the sandbox's `scratch`, so any other run ends its turns.
    const pb_input *input;
    lua_Integer turns_left; // for which that is to be sent
    uint32_t seat;          // that the bot then had
    pb_input sent;          // a copy, as sending fills in what is left out
} script;

static inline script *script_in(lua_State *lua) {
    return CONTAINER_OF(sandbox_in(lua), script, box);
}

// Raises an error while the file is loading.
static inline detent_client *script_client(lua_State *lua) {
    sandbox_require_loaded(lua);
    return script_in(lua)->client;
}

// These add their functions to the table at the top of the stack, which is `world`.
void reading_open(lua_State *lua);
void search_open(lua_State *lua);

// reading.c

// Where the player sees it: as predicted if it is, and otherwise as of the last snapshot.
detent_pose reading_pose(const detent_client *client, const detent_body *body);

extern const char *const reading_types[]; // by detent_body_type, as in a scene. NULL follows the last.
