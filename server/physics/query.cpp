// Finding bodies by where they are.

#include "internal.hpp"

namespace physics {
namespace {

struct PointCounter : b2QueryCallback {
    b2Vec2 point{};
    size_t count = 0, enough = 0;

    bool ReportFixture(b2Fixture *fixture) override {
        count += fixture->GetBody()->GetType() == b2_dynamicBody && fixture->TestPoint(point);
        return count < enough;
    }
};

// b2World's own query does not say which edge of a chain it has found.
struct Surveyor {
    const b2BroadPhase &broad_phase;
    box2 area;
    void (*visit)(void *context, uint32_t tag, box2 bounds);
    void *context;

    void consider(const Body &body, box2 bounds) const {
        if (body.tag != 0 && box2_touches(area, bounds))
            visit(context, body.tag, bounds);
    }
    bool QueryCallback(int32 id) const {
        const auto *proxy = static_cast<b2FixtureProxy *>(broad_phase.GetUserData(id));
        b2Body *body = proxy->fixture->GetBody();
        b2AABB bounds;
        proxy->fixture->GetShape()->ComputeAABB(&bounds, body->GetTransform(), proxy->childIndex);
        consider(Body::of(body), {widen(bounds.lowerBound), widen(bounds.upperBound)});
        return true;
    }
};

} // namespace
} // namespace physics

using namespace physics;

size_t physics_world_count_at(const physics_world *world, vec2 point, size_t enough) {
    PointCounter counter;
    counter.point = narrow(point);
    counter.enough = enough;
    world->native->QueryAABB(&counter, {counter.point, counter.point});
    return counter.count;
}

void physics_world_survey(const physics_world *world, box2 area,
                          void (*visit)(void *context, uint32_t tag, box2 bounds), void *context) {
    Surveyor surveyor = {world->native->GetContactManager().m_broadPhase, area, visit, context};
    surveyor.broad_phase.Query(&surveyor, {narrow(area.lower), narrow(area.upper)});
    for (const Body *body : world->shapeless)
        surveyor.consider(*body, {body->state.position, body->state.position});
}
