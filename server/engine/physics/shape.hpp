// From shape definitions to Box2D's fixtures.

#pragma once

#include "internal.hpp"

#include <cstring>

namespace physics {

struct TreeView {
    const b2TreeNode *nodes;
    int32 root;
};

} // namespace physics

// Only a member may read the nodes, and this is the one that can be given a new definition.
template <>
inline void b2DynamicTree::Query(physics::TreeView *callback, const b2AABB & /*aabb*/) const {
    *callback = {m_nodes, m_root};
}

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
void shape_attach(const physics_world &world, b2Body *body, const physics_shape_def &def, const vec2 *points);

// Takes all but the geometry from the definition. Its contacts and pairs are left to the caller.
void shape_update(b2Fixture *fixture, const physics_shape_def &def);

void shape_copy(b2Body *body, b2Fixture *original);

// Its id in the broad phase. A fixture shows no more of its proxies than their first member.
inline int32 shape_proxy(const b2Fixture *fixture, int32 child) {
    return reinterpret_cast<const b2FixtureProxy &>(fixture->GetAABB(child)).proxyId;
}

// What a fixture's user data holds, which is 32 bits in WebAssembly.
struct ShapeLabel {
    uint32_t source : 29, one_way : 1, capsule : 1, opaque : 1;
};

inline ShapeLabel shape_label(b2Fixture *fixture) {
    ShapeLabel label;
    std::memcpy(&label, &fixture->GetUserData().pointer, sizeof label);
    return label;
}

// Negative if it has none of its own.
inline double shape_grip(b2Fixture *fixture) {
    const std::vector<float> &grips = Body::of(fixture->GetBody()).grips;
    uint32_t source = shape_label(fixture).source;
    return source < grips.size() ? grips[source] : -1;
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

// Calls `visit` with each proxy that overlaps the box, until it returns false. The order is that of Box2D's
// query, but that one branches on every comparison, which a processor cannot foresee.
template <typename Tree, typename Visit>
void each_overlap(const Tree &tree, const b2AABB &bounds, Visit visit) {
    TreeView view;
    tree.Query(&view, bounds);
    constexpr int32 most_height = 128;
    if (view.root == b2_nullNode || view.nodes[view.root].height > most_height) {
        struct {
            Visit &QueryCallback;
        } callback = {visit};
        return tree.Query(&callback, bounds);
    }
    const b2AABB box = bounds;
    int32 stack[most_height + 1];
    size_t count = 0;
    auto push_if_overlapping = [&](int32 id) {
        const b2AABB &other = view.nodes[id].aabb;
        stack[count] = id;
        count += !(int(box.lowerBound.x > other.upperBound.x) | int(box.lowerBound.y > other.upperBound.y) |
                   int(other.lowerBound.x > box.upperBound.x) | int(other.lowerBound.y > box.upperBound.y));
    };
    push_if_overlapping(view.root);
    while (count > 0) {
        int32 id = stack[--count];
        const b2TreeNode &node = view.nodes[id];
        if (!node.IsLeaf()) {
            push_if_overlapping(node.child1);
            push_if_overlapping(node.child2);
        } else if (!visit(id)) {
            return;
        }
    }
}

// The same for a world. Unlike b2World's query, this says which edge of a chain it is.
template <typename Visit>
void each_proxy(const physics_world &world, const b2AABB &bounds, Visit visit) {
    const b2BroadPhase &tree = world.native->GetContactManager().m_broadPhase;
    each_overlap(tree, bounds,
                 [&](int32 id) { return visit(*static_cast<b2FixtureProxy *>(tree.GetUserData(id))); });
}

} // namespace physics
