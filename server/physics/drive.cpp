// Gives bodies the velocities that their controllers ask for.

#include "internal.hpp"

namespace physics {
namespace {

bool has_joints(b2Body *body) {
    const b2JointEdge *edge = body->GetJointList();
    return edge && (edge->next || !is_servo(edge->joint));
}

vec2 gravity_on(const physics_world &world, const Body &body) {
    return vec2_scale(world.def.gravity, body.native->GetGravityScale());
}

void drive_kinematic(Body &body, const physics_drive &drive) {
    vec2 velocity = widen(body.native->GetLinearVelocity());
    body.native->SetLinearVelocity(
        narrow({drive.x ? drive.velocity.x : velocity.x, drive.y ? drive.velocity.y : velocity.y}));
    if (drive.turn)
        body.native->SetAngularVelocity(float(drive.angular_velocity));
}

// The step will make a velocity v into (v + g·dt) / (1 + damping·dt), so the impulse is known.
void drive_free(const physics_world &world, Body &body, const physics_drive &drive) {
    b2Body *native = body.native;
    double dt = world.def.dt;
    if (drive.x || drive.y) {
        vec2 coasting = vec2_add_scaled(widen(native->GetLinearVelocity()), gravity_on(world, body), dt);
        vec2 change = vec2_sub(vec2_scale(drive.velocity, 1 + native->GetLinearDamping() * dt), coasting);
        vec2 impulse = vec2_scale({drive.x ? change.x : 0, drive.y ? change.y : 0}, body.mass.mass);
        native->ApplyLinearImpulseToCenter(narrow(vec2_limit(impulse, drive.force.limit * dt)), false);
    }
    if (drive.turn) {
        double change =
            drive.angular_velocity * (1 + native->GetAngularDamping() * dt) - native->GetAngularVelocity();
        double limit = drive.torque.limit * dt;
        native->ApplyAngularImpulse(float(clamp(change * body.mass.inertia, -limit, limit)), false);
    }
}

physics_load load_of_assembly(physics_world &world, Body &body) {
    std::vector<Share> &shares = world.scratch_shares;
    Assembly assembly = assembly_find(world, body, shares);
    physics_load load{};
    load.mass = assembly.mass;
    load.inertia = assembly.inertia;
    for (size_t i = 0; i < assembly.welded; i++) {
        const Share &share = shares[i];
        const Body &part = *share.body;
        double fraction = part.mass.mass / assembly.mass;
        load.velocity = vec2_add_scaled(load.velocity, part.state.velocity, fraction);
        load.gravity = vec2_add_scaled(load.gravity, gravity_on(world, part), fraction);
        load.linear_damping += fraction * part.native->GetLinearDamping();
        // Each kind of damping counts by the share of the turn's energy that it acts on.
        load.angular_damping +=
            assembly.inertia *
            (part.native->GetAngularDamping() * share.angular * share.angular * part.inverse_inertia() +
             part.native->GetLinearDamping() * vec2_dot(share.linear, share.linear) * part.inverse_mass());
    }
    return load;
}

} // namespace
} // namespace physics

using namespace physics;

physics_load physics_body_load(physics_world *world, physics_body_id id) {
    Body &body = world->bodies[id.slot];
    physics_load load{};
    load.velocity = body.state.velocity;
    if (!body.dynamic())
        return load;
    if (has_joints(body.native))
        return load_of_assembly(*world, body);
    load.mass = body.mass.mass;
    load.inertia = body.mass.inertia;
    load.gravity = gravity_on(*world, body);
    load.linear_damping = body.native->GetLinearDamping();
    load.angular_damping = body.native->GetAngularDamping();
    return load;
}

void physics_body_drive(physics_world *world, physics_body_id id, const physics_drive *drive) {
    Body &body = world->bodies[id.slot];
    if (drive->keep_awake)
        body.native->SetAwake(true); // This also restarts the timer, which an impulse does not.

    if (!body.dynamic()) {
        if (body.native->IsAwake())
            drive_kinematic(body, *drive);
    } else if (has_joints(body.native) || is_touching(body.native)) {
        servo_attach(*world, body, *drive);
    } else {
        servo_detach(*world, body);
        drive_free(*world, body, *drive);
    }
}

void physics_body_release(physics_world *world, physics_body_id id) {
    Body &body = world->bodies[id.slot];
    servo_detach(*world, body);
    body.native->SetAwake(true); // It may have slept where only the drive was holding it up.
}
