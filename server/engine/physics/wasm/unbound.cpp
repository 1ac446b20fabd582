// What this layer calls in Box2D that box2d-wasm has no binding for.

#include "convex.h"

#include <algorithm>
#include <box2d/b2_time_of_impact.h>
#include <box2d/box2d.h>
#include <cstdlib>

const b2Vec2 b2Vec2_zero(0, 0);

void b2BroadPhase::TouchProxy(int32 proxyId) {
    if (m_moveCount == m_moveCapacity) {
        m_moveCapacity *= 2;
        auto *larger = static_cast<int32 *>(b2Alloc(m_moveCapacity * int32(sizeof(int32))));
        std::copy_n(m_moveBuffer, m_moveCount, larger);
        b2Free(m_moveBuffer);
        m_moveBuffer = larger;
    }
    m_moveBuffer[m_moveCount++] = proxyId;
}

// Sweeps of sensors

void b2DistanceProxy::Set(const b2Shape *shape, int32 index) {
    m_radius = shape->m_radius;
    m_count = 2;
    if (shape->GetType() == b2Shape::e_circle) {
        m_vertices = &static_cast<const b2CircleShape *>(shape)->m_p;
        m_count = 1;
    } else if (shape->GetType() == b2Shape::e_polygon) {
        m_vertices = static_cast<const b2PolygonShape *>(shape)->m_vertices;
        m_count = static_cast<const b2PolygonShape *>(shape)->m_count;
    } else if (shape->GetType() == b2Shape::e_chain) {
        m_vertices = static_cast<const b2ChainShape *>(shape)->m_vertices + index;
    } else {
        m_vertices = &static_cast<const b2EdgeShape *>(shape)->m_vertex1;
    }
}

namespace {

// Where its sweep starts, but turned as it is half way.
convex piece_of(const b2DistanceProxy &proxy, const b2Sweep &sweep) {
    b2Rot turn((sweep.a0 + sweep.a) / 2);
    convex piece{};
    for (; piece.count < size_t(proxy.m_count); piece.count++) {
        b2Vec2 point = sweep.c0 + b2Mul(turn, proxy.m_vertices[piece.count] - sweep.localCenter);
        piece.points[piece.count] = {point.x, point.y};
    }
    return piece;
}

} // namespace

// Unlike Box2D's, this slides the shapes without turning them.
void b2TimeOfImpact(b2TOIOutput *output, const b2TOIInput *input) {
    const b2Sweep &a = input->sweepA, &b = input->sweepB;
    convex piece = piece_of(input->proxyA, a), obstacle = piece_of(input->proxyB, b);
    piece.radius =
        std::max(input->proxyA.m_radius + input->proxyB.m_radius - 3 * b2_linearSlop, b2_linearSlop);
    b2Vec2 way = (a.c - a.c0) - (b.c - b.c0);
    convex_impact impact;
    bool met = convex_sweep(&piece, {way.x, way.y}, &obstacle, &impact);
    *output = {met ? b2TOIOutput::e_touching : b2TOIOutput::e_separated, met ? float(impact.fraction) : 1};
}

// A tree of one's own is only for counting pairs, so a world here must have no limit on them.

b2DynamicTree::b2DynamicTree() {
    std::abort();
}

b2DynamicTree::~b2DynamicTree() = default;

int32 b2DynamicTree::CreateProxy(const b2AABB &, void *) {
    std::abort();
}
