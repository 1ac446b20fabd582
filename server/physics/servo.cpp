// Drives a body that has joints or contacts, from inside Box2D's solver.
//
// The impulse that such a body needs depends on its loads, which only the solver knows. Guessing
// them from the last step lags, winds up against a wall and lunges when the wall goes. A servo is
// one more constraint instead: "have this velocity, within this impulse". It pushes the whole
// assembly at once, in a way that its welds and its hinge allow, so the solver converges whatever
// the masses are.

#include "internal.hpp"

#include <new>

namespace physics {
namespace {

constexpr double strength_margin = 2;

// Box2D cannot be given a new kind of joint, so a servo takes the place of a friction joint that
// Box2D has made and linked. It adds no members, and Box2D frees it as the joint that it was.
class ServoJoint : public b2FrictionJoint {
public:
    static b2Joint *create(physics_world &world, Body &body) {
        b2FrictionJointDef def;
        def.bodyA = world.ground;
        def.bodyB = body.native;
        def.collideConnected = true;
        def.userData.pointer = reinterpret_cast<uintptr_t>(&world);
        auto *place = static_cast<b2FrictionJoint *>(world.native->CreateJoint(&def));
        const b2FrictionJoint linked = *place;
        return new (place) ServoJoint(linked);
    }

private:
    explicit ServoJoint(const b2FrictionJoint &linked) : b2FrictionJoint(linked) {}

    Servo &servo() const {
        return *Body::of(m_bodyB).servo;
    }

    // Only Box2D's own joints may read where a body is in the solver's arrays. The base class does
    // so for body B, and with no impulse of its own it changes nothing else.
    int32 island_index(b2Body *body, const b2SolverData &data) {
        std::swap(m_bodyB, body);
        b2FrictionJoint::InitVelocityConstraints(data);
        std::swap(m_bodyB, body);
        return m_indexB;
    }

    void push(const b2SolverData &data, vec2 impulse) const {
        const Servo &s = servo();
        for (size_t i = 0; i < s.welded; i++)
            data.velocities[s.shares[i].island_index].v += narrow(vec2_scale(impulse, 1 / s.mass));
    }

    void twist(const b2SolverData &data, double impulse) const {
        for (const Share &share : servo().shares) {
            b2Velocity &velocity = data.velocities[share.island_index];
            velocity.v += narrow(vec2_scale(share.linear, impulse * share.body->inverse_mass()));
            velocity.w += float(share.angular * impulse * share.body->inverse_inertia());
        }
    }

    // These two give what the velocities will be once the welds and the hinge are satisfied.
    vec2 velocity(const b2SolverData &data) const {
        const Servo &s = servo();
        vec2 momentum{};
        for (size_t i = 0; i < s.welded; i++)
            momentum = vec2_add_scaled(momentum, widen(data.velocities[s.shares[i].island_index].v),
                                       s.shares[i].body->mass.mass);
        return vec2_scale(momentum, 1 / s.mass);
    }

    double angular_velocity(const b2SolverData &data) const {
        double sum = 0;
        for (const Share &share : servo().shares) {
            const b2Velocity &velocity = data.velocities[share.island_index];
            sum += vec2_dot(share.linear, widen(velocity.v)) + share.angular * velocity.w;
        }
        return sum;
    }

    void InitVelocityConstraints(const b2SolverData &data) override {
        auto &world =
            *reinterpret_cast<physics_world *>(m_userData.pointer); // NOLINT(performance-no-int-to-ptr)
        Body &body = Body::of(m_bodyB);
        Servo &s = servo();
        const physics_drive &drive = s.drive;
        Assembly assembly = assembly_find(world, body, s.shares);
        s.welded = assembly.welded;
        s.mass = assembly.mass;
        s.inertia = assembly.inertia;
        for (Share &share : s.shares)
            share.island_index = island_index(share.body->native, data);

        Burden burden = burden_find(world, body, assembly.pivot);
        double drag = m_bodyB->GetLinearDamping() * vec2_length(drive.velocity);
        double angular_drag =
            (m_bodyB->GetAngularDamping() + m_bodyB->GetLinearDamping()) * fabs(drive.angular_velocity);
        double force = burden.mass * (drive.force.acceleration + drag) + burden.force;
        double torque = burden.inertia * (drive.torque.acceleration + angular_drag) + burden.torque;
        s.max_impulse = lesser(strength_margin * force, drive.force.limit) * data.step.dt;
        s.max_angular_impulse = lesser(strength_margin * torque, drive.torque.limit) * data.step.dt;

        // Start from the last step's impulses, as every constraint does.
        s.impulse = vec2_limit(axes_project(drive.move, s.impulse), s.max_impulse);
        s.angular_impulse =
            drive.turn ? clamp(s.angular_impulse, -s.max_angular_impulse, s.max_angular_impulse) : 0;
        push(data, s.impulse);
        twist(data, s.angular_impulse);
    }

    void SolveVelocityConstraints(const b2SolverData &data) override {
        Servo &s = servo();
        if (s.drive.move.count > 0) {
            vec2 error = axes_project(s.drive.move, vec2_sub(s.drive.velocity, velocity(data)));
            vec2 total = vec2_limit(vec2_add_scaled(s.impulse, error, s.mass), s.max_impulse);
            push(data, vec2_sub(total, s.impulse));
            s.impulse = total;
        }
        if (s.drive.turn) {
            double error = s.drive.angular_velocity - angular_velocity(data);
            double total =
                clamp(s.angular_impulse + error * s.inertia, -s.max_angular_impulse, s.max_angular_impulse);
            twist(data, total - s.angular_impulse);
            s.angular_impulse = total;
        }
    }
};

static_assert(sizeof(ServoJoint) == sizeof(b2FrictionJoint));

} // namespace

void servo_attach(physics_world &world, Body &body, const physics_drive &drive) {
    if (!body.servo)
        body.servo = std::make_unique<Servo>();
    if (!body.servo->joint)
        body.servo->joint = ServoJoint::create(world, body);
    body.servo->drive = drive;
}

void servo_detach(physics_world &world, Body &body) {
    if (!body.servo || !body.servo->joint)
        return;
    world.native->DestroyJoint(body.servo->joint);
    body.servo->joint = nullptr;
    body.servo->impulse = {};
    body.servo->angular_impulse = 0;
}

} // namespace physics
