// From shape definitions to Box2D's fixtures.

#pragma once

#include "internal.hpp"

namespace physics {

// A definition's geometry, as Box2D takes it.
struct Geometry {
    b2CircleShape circle;
    b2PolygonShape polygon;
    b2EdgeShape edge;
    b2ChainShape chain;
    const b2Shape *shape = nullptr; // one of those

    Geometry(const physics_shape_def &def, const vec2 *points);
    Geometry(const Geometry &) = delete;
};

// The fixture has no density: a body's mass comes from physics_weigh.
void shape_attach(b2Body *body, const physics_shape_def &def, const vec2 *points);

// Takes all but the geometry from the definition. Its contacts and pairs are left to the caller.
void shape_update(b2Fixture *fixture, const physics_shape_def &def);

void shape_copy(b2Body *body, b2Fixture *original);

// Its id in the broad phase. A fixture shows no more of its proxies than their first member.
inline int32 shape_proxy(const b2Fixture *fixture, int32 child) {
    return reinterpret_cast<const b2FixtureProxy &>(fixture->GetAABB(child)).proxyId;
}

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
