// Builds worlds from scene files, and from the ones in this folder, which are built in.

#pragma once

#include "document.h"
#include "sim.h"

// Returns NULL and the fault if there is no such built-in scene.
sim *scenes_build(const char *name, const sim_limits *limits, fault *why);

// Builds from a file or, if there is none at that path, a built-in scene. Returns NULL and says
// what is wrong and where.
sim *scenes_load(const char *path_or_name, const sim_limits *limits, document_report *report);

// The same, but only reads the scene, into `memory`. Its values may be out of range.
pb_scene *scenes_read(const char *path_or_name, arena *memory, document_report *report);

// The name that a scene gives its world: "pit" for "levels/pit.json". Free it.
char *scenes_stem(const char *path_or_name);

typedef struct {
    char text[256];
} scene_names;

// The built-in scenes, as "arena, playground".
scene_names scenes_list(void);
