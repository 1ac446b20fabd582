// Lines of sight, which `opaque` shapes block.

#pragma once

#include "physics.h"

#ifdef __cplusplus
extern "C" {
#endif

// Neither body's own shapes block it.
typedef struct {
    physics_body_id viewer;     // which looks from its centre of mass
    physics_body_id target;     // or null for one that has been destroyed
    const physics_state *state; // the target's
    double reach;               // m from a destroyed target's origin to its furthest point
    double margin;              // m by which either may step aside
    double ahead, behind;       // s for which both may go on at their velocities, or go back; may be zero
} physics_look;

// Whether any part of the target can be seen, or could be with those allowances. They never take either body
// through a solid opaque shape.
bool physics_world_look(physics_world *world, const physics_look *look);

double physics_body_reach(const physics_world *world, physics_body_id id);

#ifdef __cplusplus
}
#endif
