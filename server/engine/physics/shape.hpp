// From shape definitions to Box2D's fixtures.

#pragma once

#include "internal.hpp"

namespace physics {

// The fixture has no density: a body's mass comes from physics_weigh.
void shape_attach(b2Body *body, const physics_shape_def &def, const vec2 *points);

// Takes all but the geometry from the definition.
void shape_update(b2Fixture *fixture, const physics_shape_def &def);

void shape_copy(b2Body *body, b2Fixture *original);

// What a fixture's user data holds.
struct ShapeLabel {
    float grip;
    uint32_t source;
};

ShapeLabel shape_label(b2Fixture *fixture);

inline double shape_grip(b2Fixture *fixture) {
    return shape_label(fixture).grip;
}

} // namespace physics
