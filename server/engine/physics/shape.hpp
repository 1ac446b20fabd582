// From shape definitions to Box2D's fixtures.

#pragma once

#include "internal.hpp"

#include <cstring>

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
    uint32_t source : 29, one_way : 1, capsule : 1, opaque : 1;
};

inline ShapeLabel shape_label(b2Fixture *fixture) {
    ShapeLabel label;
    std::memcpy(&label, &fixture->GetUserData().pointer, sizeof label);
    return label;
}

inline double shape_grip(b2Fixture *fixture) {
    return shape_label(fixture).grip;
}

// Whether a one-way shape's surface with this normal is on the side that stops things.
inline bool is_topside(const b2Fixture *ledge, b2Vec2 normal) {
    return b2Dot(ledge->GetBody()->GetTransform().q.GetYAxis(), normal) >= 0.3F;
}

inline bool filters_agree(const b2Fixture *first, const b2Fixture *second) {
    const b2Filter &a = first->GetFilterData(), &b = second->GetFilterData();
    if (a.groupIndex == b.groupIndex && a.groupIndex != 0)
        return a.groupIndex > 0;
    return (a.maskBits & b.categoryBits) && (a.categoryBits & b.maskBits);
}

// A circle, a polygon or an edge, on a body that has that origin and that x axis.
convex shape_piece_at(const b2Shape *shape, int32 child, vec2 origin, vec2 x);

// The same where its body is, or shifted from there.
inline convex shape_piece(const b2Fixture *fixture, int32 child, vec2 shift = {}) {
    const b2Transform &pose = fixture->GetBody()->GetTransform();
    return shape_piece_at(fixture->GetShape(), child, vec2_add(widen(pose.p), shift),
                          widen(pose.q.GetXAxis()));
}

// Calls `visit` with each proxy whose bounds overlap `bounds`, until it returns false. Unlike b2World's
// query, this says which edge of a chain it is.
template <typename Visit>
void each_proxy(const physics_world &world, const b2AABB &bounds, Visit visit) {
    struct Query {
        const b2BroadPhase &tree;
        Visit &visit;

        bool QueryCallback(int32 id) {
            return visit(*static_cast<b2FixtureProxy *>(tree.GetUserData(id)));
        }
    } query = {world.native->GetContactManager().m_broadPhase, visit};
    query.tree.Query(&query, bounds);
}

} // namespace physics
