// Which pairs of shapes may touch, and how many a body would make.

#include "shape.hpp"

namespace physics {
namespace {

// Counts the pairs that some new boxes would make, with each other and with what a search names.
class PairCounter {
public:
    explicit PairCounter(const physics_pair_search &wanted) : search(wanted) {}

    void add(const b2Shape &shape) {
        b2Transform pose(narrow(search.position), b2Rot(float(angle_wrap(search.angle))));
        b2Vec2 margin(b2_aabbExtension, b2_aabbExtension);
        for (int32 child = 0; child < shape.GetChildCount() && count < search.enough; child++) {
            b2AABB box;
            shape.ComputeAABB(&box, pose, child);
            b2AABB loose = {box.lowerBound - margin, box.upperBound + margin};
            each_overlap(own, loose, [&](int32) { return ++count < search.enough; });
            for (size_t i = 0; i < search.among_count; i++)
                meet(search.among[i], loose);
            own.CreateProxy(box, nullptr);
        }
    }
    size_t total() const {
        return std::min(count, search.enough);
    }

private:
    void meet(const physics_bodies &others, const b2AABB &loose) {
        const b2BroadPhase &tree = others.world->native->GetContactManager().m_broadPhase;
        each_overlap(tree, loose, [&](int32 id) {
            count += !std::binary_search(others.except, others.except + others.except_count,
                                         others.world->grid.tags[size_t(id)]);
            return count < search.enough;
        });
    }

    const physics_pair_search &search;
    b2DynamicTree own;
    size_t count = 0;
};

} // namespace

void Pairs::refuse(physics_outcome why, b2Fixture *a, b2Fixture *b) {
    if (excess.outcome == PHYSICS_STEPPED)
        excess = {why, {a->GetBody(), b->GetBody()}};
    excess.cut_short |= why == PHYSICS_TOO_MANY_PAIRS;
}

bool Pairs::ShouldCollide(b2Fixture *a, b2Fixture *b) {
    bool solvable = a->GetBody()->GetType() == b2_dynamicBody || b->GetBody()->GetType() == b2_dynamicBody;
    bool sensed = !solvable && senses_kinematic && a->IsSensor() != b->IsSensor() &&
                  (a->IsSensor() ? b : a)->GetBody()->GetType() == b2_kinematicBody;
    if (!(solvable || sensed) || !b2ContactFilter::ShouldCollide(a, b) || are_kin(a->GetBody(), b->GetBody()))
        return false;
    if (a->GetBody()->GetWorld()->GetContactCount() < max_contacts)
        return true;
    refuse(PHYSICS_TOO_MANY_CONTACTS, a, b);
    return false;
}

void pairs_seek(b2Fixture *fixture) {
    auto &manager = const_cast<b2ContactManager &>(fixture->GetBody()->GetWorld()->GetContactManager());
    for (int32 child = 0; child < fixture->GetShape()->GetChildCount(); child++)
        manager.m_broadPhase.TouchProxy(shape_proxy(fixture, child));
}

} // namespace physics

using namespace physics;

size_t physics_count_pairs(const physics_body_def *def, const physics_pair_search *search) {
    PairCounter counter(*search);
    for (size_t i = 0; i < def->shape_count; i++)
        counter.add(*Geometry(def->shapes[i], def->points).shape);
    return counter.total();
}

size_t physics_body_count_pairs(const physics_world *world, physics_body_id id,
                                const physics_pair_search *search) {
    PairCounter counter(*search);
    const Body &body = world->bodies[id.slot];
    const b2Body *shaped = body.model ? body.model : body.native;
    for (const b2Fixture *fixture = shaped->GetFixtureList(); fixture; fixture = fixture->GetNext())
        counter.add(*fixture->GetShape());
    return counter.total();
}
