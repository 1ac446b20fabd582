// What the files of this folder share.

#pragma once

#include "alloc.h"
#include "sandbox.h"
#include "script.h"

struct script {
    sandbox box;
    uint64_t number;
    detent_client *client;

    // What a run takes or gives.
    const char *text;
    const pb_event *event;
    pb_input *input;
};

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
const char *reading_type(const detent_body *body); // as in a scene
