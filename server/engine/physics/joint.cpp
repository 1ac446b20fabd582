// From joint definitions to Box2D's joints.

#include "internal.hpp"

#include <cfloat>

namespace physics {
namespace {

template <typename Def>
Def common(const physics_world &world, Joint &joint) {
    Def native;
    native.bodyA = world.bodies[joint.def.a.slot].native;
    native.bodyB = world.bodies[joint.def.b.slot].native;
    native.collideConnected = joint.def.collide_connected;
    native.userData.pointer = reinterpret_cast<uintptr_t>(&joint);
    return native;
}

template <typename Def>
Def anchored(const physics_world &world, Joint &joint) {
    Def native = common<Def>(world, joint);
    native.localAnchorA = narrow(joint.def.anchor_a);
    native.localAnchorB = narrow(joint.def.anchor_b);
    return native;
}

template <typename Def>
Def sliding(const physics_world &world, Joint &joint) {
    Def native = anchored<Def>(world, joint);
    native.localAxisA = narrow(joint.def.axis);
    native.enableLimit = joint.def.limited;
    native.lowerTranslation = float(joint.def.lower);
    native.upperTranslation = float(joint.def.upper);
    return native;
}

template <typename Def>
void set_angular_motor(Def &native, const physics_joint_def &def) {
    native.enableMotor = def.max_torque > 0;
    native.maxMotorTorque = float(def.max_torque);
    native.motorSpeed = float(def.motor_speed);
}

template <typename Def, typename Rule>
void set_spring(Def &native, const physics_joint_def &def, Rule stiffness) {
    stiffness(native.stiffness, native.damping, float(def.frequency), float(def.damping_ratio), native.bodyA,
              native.bodyB);
}

b2Joint *build_revolute(physics_world &world, Joint &joint) {
    auto native = anchored<b2RevoluteJointDef>(world, joint);
    native.referenceAngle = float(joint.reference_angle);
    native.enableLimit = joint.def.limited;
    native.lowerAngle = float(joint.def.lower);
    native.upperAngle = float(joint.def.upper);
    set_angular_motor(native, joint.def);
    return world.native->CreateJoint(&native);
}

b2Joint *build_prismatic(physics_world &world, Joint &joint) {
    auto native = sliding<b2PrismaticJointDef>(world, joint);
    native.referenceAngle = float(joint.reference_angle);
    native.enableMotor = joint.def.max_force > 0;
    native.maxMotorForce = float(joint.def.max_force);
    native.motorSpeed = float(joint.def.motor_speed);
    return world.native->CreateJoint(&native);
}

b2Joint *build_distance(physics_world &world, Joint &joint) {
    const physics_joint_def &def = joint.def;
    auto native = anchored<b2DistanceJointDef>(world, joint);
    native.length = float(def.length);
    if (def.limited || def.frequency == 0) {
        native.minLength = float(def.limited ? def.lower : def.length);
        native.maxLength = float(def.limited ? def.upper : def.length);
    }
    if (native.minLength == native.maxLength)
        native.length = native.minLength; // Box2D then holds `length`, whatever the limit says.
    set_spring(native, def, b2LinearStiffness);
    return world.native->CreateJoint(&native);
}

b2Joint *build_weld(physics_world &world, Joint &joint) {
    auto native = anchored<b2WeldJointDef>(world, joint);
    native.referenceAngle = float(joint.reference_angle);
    set_spring(native, joint.def, b2AngularStiffness);
    return world.native->CreateJoint(&native);
}

b2Joint *build_wheel(physics_world &world, Joint &joint) {
    auto native = sliding<b2WheelJointDef>(world, joint);
    set_angular_motor(native, joint.def);
    set_spring(native, joint.def, b2LinearStiffness);
    return world.native->CreateJoint(&native);
}

b2Joint *build_motor(physics_world &world, Joint &joint) {
    auto native = common<b2MotorJointDef>(world, joint);
    native.linearOffset = narrow(joint.def.anchor_a);
    native.angularOffset = float(joint.reference_angle);
    native.maxForce = float(joint.def.max_force);
    native.maxTorque = float(joint.def.max_torque);
    native.correctionFactor = float(joint.def.correction_factor);
    return world.native->CreateJoint(&native);
}

// Box2D has no setter for a reference angle, but a subclass may name the member.
template <typename Native>
struct ReferenceAngle : Native {
    static void set(b2Joint *joint, float angle) {
        static_cast<Native *>(joint)->*(&ReferenceAngle::m_referenceAngle) = angle;
    }
};

void set_angular_offset(b2Joint *joint, float angle) {
    static_cast<b2MotorJoint *>(joint)->SetAngularOffset(angle);
}

// In the order of physics_joint_type.
const struct {
    b2Joint *(*build)(physics_world &, Joint &);
    void (*set_reference_angle)(b2Joint *, float);
} kinds[] = {
    {build_revolute, ReferenceAngle<b2RevoluteJoint>::set},
    {build_prismatic, ReferenceAngle<b2PrismaticJoint>::set},
    {build_distance, nullptr},
    {build_weld, ReferenceAngle<b2WeldJoint>::set},
    {build_wheel, nullptr},
    {build_motor, set_angular_offset},
};

} // namespace

Joint &joint_add(physics_world &world) {
    uint32_t slot = world.joints.add();
    world.joints[slot].slot = slot;
    return world.joints[slot];
}

void joint_build(physics_world &world, Joint &joint) {
    joint.native = kinds[joint.def.type].build(world, joint);
}

// A spring's stiffness is worked out from the masses when its joint is made.
void joints_follow_mass(physics_world &world, Body &body) {
    ropes_review_around(world, body);
    for (b2JointEdge *edge = body.native->GetJointList(), *next; edge; edge = next) {
        next = edge->next; // A new joint goes to the front.
        if (is_servo(edge->joint) || Joint::of(edge->joint).def.frequency == 0)
            continue;
        Joint &joint = Joint::of(edge->joint);
        world.native->DestroyJoint(joint.native);
        joint_build(world, joint);
    }
}

bool is_joined_apart(b2Body *a, const b2Body *b) {
    for (b2JointEdge *edge = a->GetJointList(); edge; edge = edge->next) {
        if (edge->other == b && b->GetType() == b2_dynamicBody && !edge->joint->GetCollideConnected())
            return true;
    }
    return false;
}

void joints_follow_rewrap(Body &body, double shift) {
    for (b2JointEdge *edge = body.native->GetJointList(); edge; edge = edge->next) {
        if (is_servo(edge->joint))
            continue;
        Joint &joint = Joint::of(edge->joint);
        joint.reference_angle += joint.native->GetBodyB() == body.native ? shift : -shift;
        if (auto set = kinds[joint.def.type].set_reference_angle)
            set(joint.native, float(joint.reference_angle));
    }
}

} // namespace physics

using namespace physics;

physics_joint_id physics_joint_create(physics_world *world, const physics_joint_def *def) {
    Joint &joint = joint_add(*world);
    Body &a = world->bodies[def->a.slot], &b = world->bodies[def->b.slot];
    joint.def = *def;
    joint.reference_angle = b.state.angle - a.state.angle + def->twist;
    joint_build(*world, joint);
    a.native->SetAwake(true);
    b.native->SetAwake(true);
    ropes_review(*world, a.dynamic() ? a : b);
    return {joint.slot};
}

void physics_joint_destroy(physics_world *world, physics_joint_id id) {
    b2Joint *native = world->joints[id.slot].native;
    b2Body *b = native->GetBodyB(), *a = native->GetBodyA();
    ropes_untie_joint(*world, world->joints[id.slot]);
    ropes_review(*world, Body::of(a));
    ropes_review(*world, Body::of(b));
    world->native->DestroyJoint(native);
    world->joints.remove(id.slot);

    // The two may collide now, but Box2D looks for new pairs only among shapes that have moved.
    body_refilter(b->GetType() == b2_dynamicBody ? b : a);
}

physics_joint_def physics_joint_describe(const physics_world *world, physics_joint_id id) {
    const Joint &joint = world->joints[id.slot];
    physics_joint_def def = joint.def;
    def.twist = joint.reference_angle -
                (world->bodies[def.b.slot].state.angle - world->bodies[def.a.slot].state.angle);
    return def;
}

physics_joint_id physics_joint_copy(physics_world *world, const physics_world *from, physics_joint_id id,
                                    physics_body_id a, physics_body_id b) {
    Joint &joint = joint_add(*world);
    joint.def = from->joints[id.slot].def;
    joint.reference_angle = from->joints[id.slot].reference_angle;
    joint.def.a = a;
    joint.def.b = b;
    joint_build(*world, joint);
    return {joint.slot};
}

physics_joint_force physics_joint_reaction(const physics_world *world, physics_joint_id id) {
    b2Joint *native = world->joints[id.slot].native;
    if (!native->GetBodyA()->IsAwake() && !native->GetBodyB()->IsAwake())
        return {};
    double impulse = vec2_length(widen(native->GetReactionForce(1))),
           twist = fabsf(native->GetReactionTorque(1));
    impulse += ropes_relief(*world, world->joints[id.slot]);
    if (std::isnan(impulse))
        return {}; // Until a distance joint is first solved, its impulse is zero times unset memory.
    return {lesser(impulse / world->def.dt, FLT_MAX), lesser(twist / world->def.dt, FLT_MAX)};
}
