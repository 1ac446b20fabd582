// Whether a world has room for more.

#pragma once

#include "body.h"

// The body's shapes are those that were read last. If `trusted`, its description need not fit.
bool capacity_check_body(const sim *world, const pb_body *source, bool trusted, fault *why);
bool capacity_check_joint(const sim *world, const char *name, fault *why);
bool capacity_check_description(const sim *world, size_t more_bytes, fault *why);
void capacity_count_spawn(sim *world);

// Whether a body may be at that pose, with neither its centre of mass nor its core in a pile.
bool capacity_check_pile(const sim *world, const body *self, const physics_state *pose, vec2 center,
                         const char *path, fault *why);
