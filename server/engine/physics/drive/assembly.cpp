// Finds what a body is attached to, and how that responds to a push.

#include "driving.hpp"

namespace physics {
namespace {

b2JointEdge *heaviest_hinge(const physics_world &world, const std::vector<Share> &welded) {
    b2JointEdge *best = nullptr;
    for (const Share &share : welded) {
        each_edge(share.body->native->GetJointList(), [&](b2JointEdge &edge) {
            if (edge.joint->GetType() != e_revoluteJoint || Joint::of(edge.joint).def.measured ||
                Body::of(edge.other).visit == world.visit)
                return;
            if (!best || Body::of(edge.other).inverse_mass() < Body::of(best->other).inverse_mass())
                best = &edge;
        });
    }
    return best;
}

} // namespace

void assembly_gather(physics_world &world, Body &body, std::vector<Share> &shares) {
    body.visit = ++world.visit;
    shares.assign(1, {&body, {}, 0, 0});
    for (size_t i = 0; i < shares.size() && shares.size() < max_reach; i++) {
        each_edge(shares[i].body->native->GetJointList(), [&](b2JointEdge &edge) {
            bool rigid = edge.joint->GetType() == e_weldJoint && Joint::of(edge.joint).def.frequency == 0 &&
                         !Joint::of(edge.joint).def.measured;
            if (Body *other = rigid && shares.size() < max_reach ? first_visit(world, edge.other) : nullptr)
                shares.push_back({other, {}, 0, 0});
        });
    }
}

Assembly assembly_find(physics_world &world, Body &body, std::vector<Share> &shares) {
    assembly_gather(world, body, shares);
    Assembly whole;
    whole.welded = shares.size();
    for (const Share &share : shares) {
        whole.turns &= share.body->mass.inertia > 0;
        whole.mass += share.body->mass.mass;
        whole.center = vec2_add_scaled(whole.center, share.body->center(), share.body->mass.mass);
    }
    whole.pivot = whole.center = vec2_scale(whole.center, 1 / whole.mass);
    if (body.mass.inertia == 0)
        return whole;
    for (const Share &share : shares) {
        vec2 arm = vec2_sub(share.body->center(), whole.center);
        whole.central_inertia += share.body->mass.inertia + share.body->mass.mass * vec2_dot(arm, arm);
    }

    // A hinge answers the turn with the impulse that keeps its two sides together.
    whole.inertia = whole.central_inertia;
    whole.hinge = heaviest_hinge(world, shares);
    vec2 reaction{};
    if (whole.hinge) {
        Body &base = Body::of(whole.hinge->other);
        b2Joint *joint = whole.hinge->joint;
        whole.pivot = widen(joint->GetBodyA() == base.native ? joint->GetAnchorB() : joint->GetAnchorA());
        vec2 arm = vec2_sub(whole.pivot, whole.center), base_arm = vec2_sub(whole.pivot, base.center());
        whole.compliance.add(1 / whole.mass, 1 / whole.central_inertia, arm);
        whole.compliance.add(base.inverse_mass(), base.inverse_inertia(), base_arm);
        reaction = whole.compliance.impulse_for(vec2_scale(vec2_left(arm), -1 / whole.central_inertia));
        whole.inertia = whole.central_inertia / (1 + vec2_cross(arm, reaction));
        shares.push_back({&base, vec2_scale(reaction, -1), -vec2_cross(base_arm, reaction), 0});
    }

    for (size_t i = 0; i < whole.welded; i++) {
        const Body &part = *shares[i].body;
        vec2 velocity = vec2_add_scaled(vec2_scale(reaction, 1 / whole.mass),
                                        vec2_left(vec2_sub(part.center(), whole.center)), 1 / whole.inertia);
        shares[i].linear = vec2_scale(velocity, part.mass.mass);
        shares[i].angular = part.mass.inertia / whole.inertia;
    }
    return whole;
}

} // namespace physics
