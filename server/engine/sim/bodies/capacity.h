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

// Pairs of shapes whose bounding boxes overlap are charged to the body that is placed later. A static body
// keeps its charge until it goes. Any other keeps it for that tick, after which the steps count for
// themselves.

#define TOO_MANY_PAIRS "too many shapes overlap: a world holds at most %u pairs (--max-pairs)"

// Counts a body's pairs at a pose, but no further than one too many. `def` is for one that is yet to be made.
size_t capacity_count_pairs(const sim *world, const body *self, const physics_body_def *def,
                            const physics_state *pose);
bool capacity_check_pairs(const sim *world, const body *self, size_t pairs, const char *path, fault *why);

// Replaces the body's charge, as it is made, moved or destroyed.
void capacity_charge_pairs(sim *world, body *self, size_t pairs);

// In a trial world: from now on, the body's shapes count only here.
void capacity_supersede(sim *trial, const body *self);
