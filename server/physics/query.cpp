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
