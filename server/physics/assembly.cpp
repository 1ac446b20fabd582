// Finds what a body is attached to, and how that responds to a push.

#include "internal.hpp"

namespace physics {
namespace {

b2JointEdge *heaviest_hinge(const physics_world &world, const std::vector<Share> &welded) {
    b2JointEdge *best = nullptr;
    for (const Share &share : welded) {
        for (b2JointEdge *edge = share.body->native->GetJointList(); edge; edge = edge->next) {
            if (edge->joint->GetType() != e_revoluteJoint || Body::of(edge->other).visit == world.visit)
                continue;
            if (!best || Body::of(edge->other).inverse_mass() < Body::of(best->other).inverse_mass())
                best = edge;
        }
    }
    return best;
}

// How a point of a rigid body gives way to an impulse there: a symmetric 2 × 2 matrix.
struct Compliance {
    double xx = 0, xy = 0, yy = 0;

    void add(double inverse_mass, double inverse_inertia, vec2 arm) {
        xx += inverse_mass + inverse_inertia * arm.y * arm.y;
        xy -= inverse_inertia * arm.x * arm.y;
        yy += inverse_mass + inverse_inertia * arm.x * arm.x;
    }
    vec2 impulse_for(vec2 velocity) const {
        vec2 adjugate = {yy * velocity.x - xy * velocity.y, xx * velocity.y - xy * velocity.x};
        return vec2_scale(adjugate, 1 / (xx * yy - xy * xy));
    }
};

} // namespace

void assembly_gather(physics_world &world, Body &body, std::vector<Share> &shares) {
    body.visit = ++world.visit;
    shares.assign(1, {&body, {}, 0, 0});
    for (size_t i = 0; i < shares.size() && shares.size() < max_reach; i++) {
        for (b2JointEdge *edge = shares[i].body->native->GetJointList(); edge; edge = edge->next) {
            bool rigid = edge->joint->GetType() == e_weldJoint && Joint::of(edge->joint).def.frequency == 0;
            if (Body *other = rigid ? first_visit(world, edge->other) : nullptr)
                shares.push_back({other, {}, 0, 0});
        }
    }
}

Assembly assembly_find(physics_world &world, Body &body, std::vector<Share> &shares) {
    assembly_gather(world, body, shares);
    double mass = 0, inertia = 0;
    vec2 center{};
    for (const Share &share : shares) {
        mass += share.body->mass.mass;
        center = vec2_add_scaled(center, share.body->center(), share.body->mass.mass);
    }
    center = vec2_scale(center, 1 / mass);
    for (const Share &share : shares) {
        vec2 arm = vec2_sub(share.body->center(), center);
        inertia += share.body->mass.inertia + share.body->mass.mass * vec2_dot(arm, arm);
    }
    if (body.mass.inertia == 0)
        return {shares.size(), mass, 0, center, center, inertia, nullptr};

    // A hinge answers the turn with the impulse that keeps its two sides together.
    Assembly assembly = {
        shares.size(), mass, inertia, center, center, inertia, heaviest_hinge(world, shares)};
    vec2 reaction{};
    if (b2JointEdge *hinge = assembly.hinge) {
        Body &base = Body::of(hinge->other);
        b2Joint *joint = hinge->joint;
        assembly.pivot = widen(joint->GetBodyA() == base.native ? joint->GetAnchorB() : joint->GetAnchorA());
        vec2 arm = vec2_sub(assembly.pivot, center), base_arm = vec2_sub(assembly.pivot, base.center());
        Compliance compliance;
        compliance.add(1 / mass, 1 / inertia, arm);
        compliance.add(base.inverse_mass(), base.inverse_inertia(), base_arm);
        reaction = compliance.impulse_for(vec2_scale(vec2_left(arm), -1 / inertia));
        assembly.inertia = inertia / (1 + vec2_cross(arm, reaction));
        shares.push_back({&base, vec2_scale(reaction, -1), -vec2_cross(base_arm, reaction), 0});
    }

    double spin = 1 / assembly.inertia;
    for (size_t i = 0; i < assembly.welded; i++) {
        const Body &part = *shares[i].body;
        vec2 velocity =
            vec2_add_scaled(vec2_scale(reaction, 1 / mass), vec2_left(vec2_sub(part.center(), center)), spin);
        shares[i].linear = vec2_scale(velocity, part.mass.mass);
        shares[i].angular = spin * part.mass.inertia;
    }
    return assembly;
}

} // namespace physics
