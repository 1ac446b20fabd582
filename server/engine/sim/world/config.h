// What a world is made with, and keeps for life.

#pragma once

#include "physics.h"
#include "revisions.h"
#include "sim.h"

typedef struct {
    physics_world_def physics;
    sim_settings settings;
    sim_limits limits;
    bool destroys_strays; // bodies that leave the bounds
    uint32_t revision;    // of the engine
} world_config;

// The state of the parts above `world`. Each is made and freed by its own folder.
typedef struct {
    struct bodies *bodies;
    struct behaviours *behaviours;
    struct players *players;
} world_parts;

// Takes a scene's settings, but for its player area, which may follow a body.
bool config_read(world_config *config, const pb_scene *scene, const sim_limits *limits, uint32_t revision,
                 fault *why);

// Returns a scene with those settings and nothing in it. It lives in `memory`.
pb_scene *config_describe(const world_config *config, arena *memory);
