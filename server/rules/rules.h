// A game's rules, in Lua. They read a world and submit commands, as a backend would. docs/rules.md is the
// guide.
//
// The rules belong to their world, and end with it. Each function here takes any world, with rules or
// without. They run only before a step. So a snapshot, a hash and a replay all see the same state for a tick.

#pragma once

#include "sim.h"

// What a server adds to a world. Without one, rules have no connections to reach.
typedef struct {
    // Answers a request that is not a command. The reply lives in `memory`.
    bool (*serve)(void *context, pb_client_message *request, pb_reply *reply, arena *memory, fault *why);
    void *context;
    const char *world_name; // for the log
    uint64_t now;           // ms, by which the log is limited
} rules_host;

bool rules_exist(const sim *world);

// As sim_create, but loads the scene's rules too.
sim *rules_create_world(const pb_scene *scene, const sim_limits *limits, fault *why);

// As sim_restore, likewise.
sim *rules_restore_world(const pb_checkpoint *saved, const sim_limits *limits, bool trusted, fault *why);

// Returns NULL for a world that has none. The result lives in `memory`, and shares nothing with the world.
// What cannot be saved is left out, and named in the log.
pb_saved_rules *rules_save(const sim *world, const rules_host *host, arena *memory);

// Keeps `state`, the timers and the generator. On failure the old rules go on. If those had stopped the
// world, it resumes.
bool rules_replace(sim *world, const pb_rules *source, const rules_host *host, fault *why);

// As sim_reset, but the rules that are in force start afresh too, and hear that each player has joined. If
// they had stopped the world, it resumes.
bool rules_reset_world(sim *world, const rules_host *host, fault *why);

// Both return false if the rules have faulted the world. `host` may be null, here and above.
// The first runs `on.start` if that is still to do. The second is for before each step: it applies the
// commands that are due, and runs every handler that is. Another call has another budget.
bool rules_start(sim *world, const rules_host *host);
bool rules_run(sim *world, const rules_host *host);

// Whether so many events wait, as they can in a paused world, that the rules should run now.
bool rules_are_behind(const sim *world);

// Adds an event that did not come from the engine. Returns false if the world has no rules.
bool rules_tell(sim *world, const pb_event *event);

// Returns a file for the Lua language server, for the caller to free.
buffer rules_annotations(void);

size_t rules_memory(const sim *world); // bytes that Lua holds
