// The world as snapshots have given it: a mirror, and beside it the descriptions that the engine builds from.

#pragma once

#include "buffer.h"
#include "mirror.h"
#include "vec2.h"

typedef struct {
    uint32_t id;
    buffer info;   // an encoded BodyInfo
    vec2 center;   // of a circle round its shapes, in its own coordinates
    double radius; // m
    vec2 made_at;
    double made_angle;
    bool brief;       // It ends by itself.
    bool is_new;      // since the last seed
    uint32_t parent;  // one of the player's bodies that it was spawned relative to, or 0
    uint64_t ends_at; // the last tick of such a body, or 0
} known_body;

typedef struct {
    uint32_t id;
    buffer info; // an encoded JointInfo
    uint32_t body_a, body_b;
} known_joint;

typedef struct {
    mirror mirror;
    id_table bodies, joints;
    id_array teleported; // since the owner last emptied this
} known_world;

void known_world_init(known_world *self);
void known_world_free(known_world *self);

// After a snapshot that the mirror refuses, it knows nothing until the next full one.
void known_world_apply(known_world *self, pb_snapshot *snapshot);

// Where that circle's centre is, for a body at this pose.
vec2 known_body_center(const known_body *self, vec2 position, double angle);
