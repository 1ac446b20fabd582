// Sizes up what a driven body is up against, so that its drive can be strong enough and no stronger.

#include "driving.hpp"

namespace physics {
namespace {

struct Resistance {
    double force, torque;
};

// What a joint's motor and spring can resist with. Its rigid parts are walls, and do not count.
Resistance resistance_of(b2Joint *native) {
    const Joint &joint = Joint::of(native);
    Resistance result = {joint.def.max_force, joint.def.max_torque};
    if (joint.def.type == PHYSICS_DISTANCE) {
        const auto *spring = static_cast<b2DistanceJoint *>(native);
        result.force += spring->GetStiffness() * fabs(spring->GetCurrentLength() - joint.def.length);
    } else if (joint.def.type == PHYSICS_WHEEL) {
        const auto *spring = static_cast<b2WheelJoint *>(native);
        result.force += spring->GetStiffness() * fabs(spring->GetJointTranslation());
    } else if (joint.def.type == PHYSICS_WELD) {
        double bend = native->GetBodyB()->GetAngle() - native->GetBodyA()->GetAngle() - joint.reference_angle;
        result.torque += static_cast<b2WeldJoint *>(native)->GetStiffness() * fabs(bend);
    }
    return result;
}

void reach(physics_world &world, b2Body *native) {
    if (Body *other = world.scratch_bodies.size() < max_reach ? first_visit(world, native) : nullptr)
        world.scratch_bodies.push_back(other);
}

// Adds a body to the load, and its neighbours to the search.
void add_body(physics_world &world, const Body &part, vec2 pivot, CoupledLoad &load) {
    vec2 arm = vec2_sub(part.center(), pivot);
    double inertia = part.mass.inertia + part.mass.mass * vec2_dot(arm, arm);
    double lever = greater(sqrt(inertia / part.mass.mass), b2_linearSlop), friction = 1;
    each_edge(part.native->GetContactList(), [&](b2ContactEdge &edge) {
        if (is_solid(edge.contact)) {
            reach(world, edge.other);
            friction = greater(friction, edge.contact->GetFriction());
        }
    });
    double force =
        friction * part.mass.mass * vec2_length(world.def.gravity) * fabs(part.native->GetGravityScale());
    each_edge(part.native->GetJointList(), [&](b2JointEdge &edge) {
        reach(world, edge.other);
        Resistance joint = is_servo(edge.joint) ? Resistance{} : resistance_of(edge.joint);
        force += joint.force + joint.torque / lever;
    });
    load.mass += part.mass.mass;
    load.inertia += inertia;
    load.force += force;
    load.torque += force * lever;
}

// On a surface that grips, a body cannot turn without moving, or move without turning.
void allow_for_rolling(const Body &body, const Assembly &assembly, CoupledLoad &load) {
    each_edge(body.native->GetContactList(), [&](b2ContactEdge &edge) {
        if (assembly.hinge || !assembly.turns || !is_solid(edge.contact) || edge.contact->GetFriction() == 0)
            return;
        b2WorldManifold placed;
        edge.contact->GetWorldManifold(&placed);
        double radius = greater(vec2_distance(widen(placed.points[0]), assembly.center), b2_linearSlop);
        load.rolling_inertia = greater(load.rolling_inertia, assembly.mass * radius * radius);
        if (edge.contact->GetManifold()->pointCount == 1) // A flat face slides instead.
            load.rolling_mass = greater(load.rolling_mass,
                                        lesser(assembly.central_inertia / (radius * radius), assembly.mass));
    });
}

} // namespace

CoupledLoad coupled_load_find(physics_world &world, Body &body, const Assembly &assembly) {
    std::vector<Body *> &found = world.scratch_bodies;
    body.visit = ++world.visit;
    found.assign(1, &body);
    Body *base = assembly.hinge ? first_visit(world, assembly.hinge->other) : nullptr;

    CoupledLoad load{};
    allow_for_rolling(body, assembly, load);
    size_t next = 0;
    while (next < found.size())
        add_body(world, *found[next++], assembly.pivot, load);
    load.carried_inertia = load.inertia;
    if (base)
        found.push_back(base);
    while (next < found.size())
        add_body(world, *found[next++], assembly.pivot, load);
    return load;
}

} // namespace physics
