// Surfaces as games need them: without seams, solid from one side, and fit to walk on.

#pragma once

#include "physics.h"

#ifdef __cplusplus
extern "C" {
#endif

// From now on the world passes over seams, and heeds `one_way`, `capsule` and gaits.
void physics_world_refine_contacts(physics_world *world);

void physics_body_set_gait(physics_world *world, physics_body_id id, const physics_gait *gait);

// A move to try, of a body's solid shapes or of a point.
typedef struct {
    vec2 from;           // for shapes, relative to where they are
    vec2 direction;      // of unit length
    double length;       // m
    double least_facing; // the cosine between a normal and the way back, below which a surface is passed over
} physics_move;

typedef struct {
    double distance;    // m that it can go, to come to rest there
    vec2 point, normal; // on the surface, and out of it
    double radius;      // m, of the surface's curve: zero at a corner, and infinite on a face
    uint32_t tag;
    bool one_way;
} physics_surface;

// These find the first thing that the body would collide with. A point that starts inside something is
// stopped at once, with no normal.
bool physics_body_sweep(const physics_world *world, physics_body_id id, const physics_move *move,
                        physics_surface *found);
bool physics_body_probe(const physics_world *world, physics_body_id id, const physics_move *move,
                        physics_surface *found);

// The mean velocity that a point of the body would have over the next step, if nothing acted on it.
vec2 physics_body_carry(const physics_world *world, physics_body_id id, vec2 point);

// A part of the coming step, or of the last, that moves a body through obstacles. Neither wakes anything.
void physics_body_lift(physics_world *world, physics_body_id id, vec2 shift);
void physics_body_settle(physics_world *world, physics_body_id id, vec2 shift, vec2 velocity);

#ifdef __cplusplus
}
#endif
