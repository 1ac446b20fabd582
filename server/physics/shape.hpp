// From shape definitions to Box2D's fixtures.

#pragma once

#include "internal.hpp"

namespace physics {

// The fixture has no density: a body's mass comes from physics_weigh.
void shape_attach(b2Body *body, const physics_shape_def &def, const vec2 *points);

void shape_copy(b2Body *body, b2Fixture *original);

double shape_grip(b2Fixture *fixture);

} // namespace physics
