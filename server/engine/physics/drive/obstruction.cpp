// Finds what kept a body from going where it was driven in the last step.

#include "driving.hpp"

namespace physics {
namespace {

bool is_at_limit(b2Joint *native, bool turning) {
    const physics_joint_def &def = Joint::of(native).def;
    if (!def.limited || turning != (def.type == PHYSICS_REVOLUTE))
        return false;
    double value = def.type == PHYSICS_REVOLUTE ? static_cast<b2RevoluteJoint *>(native)->GetJointAngle()
                   : def.type == PHYSICS_PRISMATIC
                       ? static_cast<b2PrismaticJoint *>(native)->GetJointTranslation()
                   : def.type == PHYSICS_WHEEL ? static_cast<b2WheelJoint *>(native)->GetJointTranslation()
                                               : static_cast<b2DistanceJoint *>(native)->GetCurrentLength();
    return value <= def.lower + b2_linearSlop || value >= def.upper - b2_linearSlop;
}

// How hard a contact pushed against a move along `way` and a turn of `turn` about `pivot`.
double opposition(b2Contact *contact, const b2Body *body, vec2 way, double turn, vec2 pivot) {
    b2WorldManifold placed;
    contact->GetWorldManifold(&placed);
    vec2 towards = vec2_scale(widen(placed.normal), contact->GetFixtureA()->GetBody() == body ? 1 : -1);
    double sum = 0;
    for (int32 i = 0; contact->IsTouching() && i < contact->GetManifold()->pointCount; i++) {
        vec2 arm = vec2_sub(widen(placed.points[i]), pivot),
             heading = vec2_add_scaled(way, vec2_left(arm), turn);
        bool head_on =
            vec2_dot(towards, heading) > 0.1 * vec2_length(heading); // not just a floor to slide on
        sum += head_on ? contact->GetManifold()->points[i].normalImpulse * vec2_dot(towards, heading) : 0;
    }
    return sum;
}

} // namespace
} // namespace physics

using namespace physics;

physics_obstruction physics_body_obstruction(physics_world *world, physics_body_id id, vec2 way,
                                             double turn) {
    Body &body = world->bodies[id.slot];
    physics_obstruction result{};
    if (!body.dynamic())
        return result;
    const Servo *servo = body.servo && body.servo->joint ? body.servo.get() : nullptr;
    result.force = vec2_length(servo ? servo->linear.total : body.impulse) / world->def.dt;
    result.torque = fabs(servo ? servo->angular.total.x : body.angular_impulse) / world->def.dt;

    Assembly assembly = assembly_find(*world, body, world->scratch_shares);
    double hardest = 0;
    for (size_t i = 0; i < assembly.welded; i++) {
        b2Body *part = world->scratch_shares[i].body->native;
        for (b2JointEdge *edge = part->GetJointList(); edge; edge = edge->next)
            result.at_joint_limit |= !is_servo(edge->joint) && is_at_limit(edge->joint, turn != 0);
        for (b2ContactEdge *edge = part->GetContactList(); edge; edge = edge->next) {
            double against = opposition(edge->contact, part, way, turn, assembly.pivot);
            result.obstacle = against > hardest ? Body::of(edge->other).tag : result.obstacle;
            hardest = greater(hardest, against);
        }
    }
    return result;
}
