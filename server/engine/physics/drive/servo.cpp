// Drives a body that has joints or contacts, from inside Box2D's solver.
//
// The impulse that such a body needs depends on its loads, which only the solver knows. Guessing
// them from the last step lags, winds up against a wall and lunges when the wall goes. A servo is
// one more constraint instead: "have this velocity, within this impulse". It pushes the whole
// assembly at once, in a way that its welds and its hinge allow, so the solver converges whatever
// the masses are.

#include "solver_view.hpp"

#include <new>

namespace physics {
namespace {

constexpr double strength_margin = 2;

// Where a body is in the solver's arrays. Box2D keeps that private, but an explicit instantiation may name
// any member.
int32 island_index(const b2Body *body);

template <int32 b2Body::*member>
struct IslandIndex {
    friend int32 island_index(const b2Body *body) {
        return body->*member;
    }
};

template struct IslandIndex<&b2Body::m_islandIndex>;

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

    void InitVelocityConstraints(const b2SolverData &data) override {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        auto &world = *reinterpret_cast<physics_world *>(m_userData.pointer);
        Body &body = Body::of(m_bodyB);
        Servo &s = servo();
        const physics_drive &drive = s.drive;
        s.assembly = assembly_find(world, body, s.shares);
        for (Share &share : s.shares)
            share.island_index = island_index(share.body->native);
        Body *carrier = drive.carrier.slot ? &world.bodies[drive.carrier.slot] : nullptr;
        bool carried = carrier && is_touching(m_bodyB, carrier->native); // and so in this island
        s.carrier = carried ? Share{carrier, {}, 0, island_index(carrier->native)} : Share{};

        CoupledLoad load = coupled_load_find(world, body, s.assembly);
        vec2 arm = vec2_sub(s.assembly.center, s.assembly.pivot);
        s.extra_mass = greater(load.mass - s.assembly.mass, 0) + load.rolling_mass;
        double own_inertia = s.assembly.central_inertia + s.assembly.mass * vec2_dot(arm, arm);
        s.extra_inertia = greater(load.carried_inertia - own_inertia, 0) + load.rolling_inertia;

        double drag = m_bodyB->GetLinearDamping() * vec2_length(drive.velocity);
        double angular_drag =
            (m_bodyB->GetAngularDamping() + m_bodyB->GetLinearDamping()) * fabs(drive.angular_velocity);
        double force = load.mass * (drive.force.acceleration + drag) + load.force;
        double torque = load.inertia * (drive.torque.acceleration + angular_drag) + load.torque;
        force = drive.needs_carrier && !carried ? 0 : lesser(strength_margin * force, drive.force.limit);
        torque = drive.turn ? lesser(strength_margin * torque, drive.torque.limit) : 0;

        // Start from the last step's impulses, as every constraint does.
        SolverView assembly(s, data);
        assembly.push(s.linear.begin(axes_project(drive.move, s.linear.total), force * data.step.dt,
                                     carried ? assembly.mass_against_carrier() : s.assembly.mass,
                                     s.extra_mass));
        assembly.twist(
            s.angular.begin(s.angular.total, torque * data.step.dt, s.assembly.inertia, s.extra_inertia).x);
        s.iterations_left = data.step.velocityIterations;
    }

    // Flattened, as each line waits for the one before, and a call would pass its vector through memory.
    [[gnu::flatten]] void SolveVelocityConstraints(const b2SolverData &data) override {
        Servo &s = servo();
        SolverView assembly(s, data);
        bool bold = --s.iterations_left >= 2; // There is still time to take back too large a push.
        if (s.drive.move.count > 0) {
            vec2 error = vec2_sub(s.drive.velocity, assembly.velocity());
            if (s.carrier.body)
                error = vec2_add(error, vec2_sub(assembly.carrier_velocity(), s.drive.carrier_velocity));
            assembly.push(s.linear.correct(axes_project(s.drive.move, error), bold));
        }
        if (s.drive.turn)
            assembly.twist(
                s.angular.correct({s.drive.angular_velocity - assembly.angular_velocity(), 0}, bold).x);
        if (s.shares.size() > 1 && s.assembly.turns) {
            assembly.stiffen();
            assembly.curve(assembly.angular_velocity());
        }
    }
};

static_assert(sizeof(ServoJoint) == sizeof(b2FrictionJoint));

} // namespace

vec2 Effort::begin(vec2 kept, double max_impulse, double own_mass, double extra_mass) {
    *this = {vec2_limit(kept, max_impulse), max_impulse, own_mass, own_mass + extra_mass, {}, {}};
    return total;
}

// Each iteration passes a push on to a load only in the ratio of their masses, which is too slow
// for a heavy one. A bold correction goes by how much the last one really achieved.
vec2 Effort::correct(vec2 error, bool bold) {
    double spent = vec2_dot(last_impulse, last_error),
           gained = vec2_dot(vec2_sub(last_error, error), last_error);
    double mass = !bold || spent <= 0        ? own
                  : gained * loaded <= spent ? loaded
                                             : greater(spent / gained, own);
    vec2 next = vec2_limit(vec2_add_scaled(total, error, mass), limit);
    last_error = error;
    last_impulse = vec2_sub(next, total);
    total = next;
    return last_impulse;
}

[[gnu::noinline]] void servo_attach(physics_world &world, Body &body) {
    if (!body.servo)
        body.servo = std::make_unique<Servo>();
    body.servo->joint = ServoJoint::create(world, body);
}

} // namespace physics
