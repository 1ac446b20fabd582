// A contact that is about to be solved, and the rules that may change or disable it.

#pragma once

#include "shape.hpp"
#include "surface.h"

namespace physics {

// As one of its two shapes sees it.
struct Meeting {
    b2Contact *contact;
    b2Fixture *own, *other;
    int32 own_child, other_child;
    b2WorldManifold where{}; // Its normal points away from `own`.

    explicit Meeting(b2Contact *native)
        : contact(native), own(native->GetFixtureA()), other(native->GetFixtureB()),
          own_child(native->GetChildIndexA()), other_child(native->GetChildIndexB()) {
        contact->GetWorldManifold(&where);
    }
    void turn_round() {
        std::swap(own, other);
        std::swap(own_child, other_child);
        where.normal = -where.normal;
    }
    int32 last() const {
        return contact->GetManifold()->pointCount - 1;
    }
    // m; what is at rest has half a centimetre.
    float depth() const {
        return -std::min(where.separations[0], where.separations[last()]);
    }
};

// seams.cpp

bool seam_is_possible(b2Contact *contact); // A quick test.

// Two corners that would pass each other but for their skins, as across a gap or at a slight step.
bool corners_graze(const Meeting &meeting);

// `own` is not dynamic. Returns whether the contact stands, though perhaps with another normal.
bool seam_admits(const physics_world &world, Meeting &meeting);

// one_way.cpp

// `own` is one-way.
bool ledge_holds(const physics_world &world, const Meeting &meeting, const b2Manifold &before);

inline bool is_dropping(b2Body *body) {
    const physics_gait *gait = Body::of(body).gait.get();
    return gait && gait->dropping;
}

// The cosine between a direction and a capsule's length, for its box. For any other piece it is zero.
inline float capsule_alignment(b2Fixture *fixture, b2Vec2 direction) {
    if (fixture->GetType() != b2Shape::e_polygon || !shape_label(fixture).capsule)
        return 0;
    b2Vec2 axis = static_cast<b2PolygonShape *>(fixture->GetShape())->m_normals[0];
    return b2Abs(b2Dot(b2Mul(fixture->GetBody()->GetTransform().q, axis), direction));
}

// The corners of that box stand out by its skin, and are not part of the capsule.
inline bool is_capsule_corner(b2Fixture *fixture, b2Vec2 normal) {
    return capsule_alignment(fixture, normal) > 0.1F;
}

// Calls `visit` with each solid piece of another body that is near `bounds` and that `mover` can collide
// with. The work is bounded, so in a heap some are missed.
template <typename Visit>
void each_obstacle(const physics_world &world, const b2AABB &bounds, b2Body *mover, Visit visit) {
    size_t left = 4 * max_reach;
    each_proxy(world, bounds, [&](const b2FixtureProxy &proxy) {
        b2Body *other = proxy.fixture->GetBody();
        if (other != mover && !proxy.fixture->IsSensor() && b2TestOverlap(proxy.aabb, bounds) &&
            !is_joined_apart(other, mover) && !are_kin(other, mover))
            visit(proxy.fixture, proxy.childIndex);
        return --left > 0;
    });
}

} // namespace physics
