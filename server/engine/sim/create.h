// Makes worlds: empty, from a scene, from a checkpoint or for a replay.

#pragma once

#include "config.h"

sim *sim_create_empty(const world_config *config);

// As sim_restore, but it also takes a save that is `with_connections`, and begins no journal.
sim *create_from_checkpoint(const pb_checkpoint *saved, const sim_limits *limits, uint32_t revision,
                            bool trusted, fault *why);

// Builds a scene with a world's settings, and at its tick.
sim *create_successor(const sim *world, const pb_scene *scene, fault *why);
