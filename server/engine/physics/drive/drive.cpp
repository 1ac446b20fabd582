// Gives bodies the velocities that their controllers ask for.

#include "driving.hpp"

namespace physics {
namespace {

bool has_joints(b2Body *body) {
    const b2JointEdge *edge = body->GetJointList();
    return edge && (edge->next || !is_servo(edge->joint));
}

vec2 gravity_on(const physics_world &world, const Body &body) {
    return vec2_scale(world.def.gravity, body.native->GetGravityScale());
}

// For a dynamic body this is an impulse, which leaves the sleep timer running.
void accelerate(Body &body, vec2 change, double angular_change) {
    b2Body *native = body.native;
    if (body.dynamic()) {
        native->ApplyLinearImpulseToCenter(narrow(vec2_scale(change, body.mass.mass)), false);
        native->ApplyAngularImpulse(float(angular_change * body.mass.inertia), false);
    } else if (native->IsAwake()) {
        native->SetLinearVelocity(narrow(vec2_add(widen(native->GetLinearVelocity()), change)));
        native->SetAngularVelocity(float(native->GetAngularVelocity() + angular_change));
    }
}

void begin_drive(Body &body, const physics_drive &drive) {
    body.driven = true;
    if (drive.keep_awake)
        body.native->SetAwake(true);
}

void drive_kinematic(Body &body, const physics_drive &drive) {
    vec2 change = axes_project(drive.move, vec2_sub(drive.velocity, widen(body.native->GetLinearVelocity())));
    accelerate(body, change, drive.turn ? drive.angular_velocity - body.native->GetAngularVelocity() : 0);
    vec2 velocity = widen(body.native->GetLinearVelocity());
    body.held = !drive.keep_awake && (drive.turn || body.native->GetAngularVelocity() == 0) &&
                vec2_distance(axes_project(drive.move, velocity), velocity) <= 1e-6 * vec2_length(velocity);
}

// The step will make a velocity v into (v + g·dt) / (1 + damping·dt), so the impulse is known.
void drive_free(const physics_world &world, Body &body, const physics_drive &drive) {
    b2Body *native = body.native;
    double dt = world.def.dt;
    if (drive.move.count > 0) {
        vec2 coasting = vec2_add_scaled(widen(native->GetLinearVelocity()), gravity_on(world, body), dt);
        vec2 change = vec2_sub(vec2_scale(drive.velocity, 1 + native->GetLinearDamping() * dt), coasting);
        vec2 impulse = vec2_scale(axes_project(drive.move, change), body.mass.mass);
        body.impulse = vec2_limit(impulse, drive.force.limit * dt);
        native->ApplyLinearImpulseToCenter(narrow(body.impulse), false);
    }
    if (drive.turn) {
        double change =
            drive.angular_velocity * (1 + native->GetAngularDamping() * dt) - native->GetAngularVelocity();
        double limit = drive.torque.limit * dt;
        body.angular_impulse = clamp(change * body.mass.inertia, -limit, limit);
        native->ApplyAngularImpulse(float(body.angular_impulse), false);
    }
}

// A limit stops the lighter side of a hinge. The heavier side just takes the other along.
void measure_room(const Assembly &assembly, physics_load &load) {
    const auto *hinge = static_cast<b2RevoluteJoint *>(assembly.hinge->joint);
    const Body &base = Body::of(assembly.hinge->other);
    bool base_is_lighter =
        base.inverse_mass() * assembly.mass > 1 && base.inverse_inertia() * assembly.central_inertia > 1;
    if (!hinge->IsLimitEnabled() || base_is_lighter)
        return;
    load.room_down = hinge->GetJointAngle() - hinge->GetLowerLimit();
    load.room_up = hinge->GetUpperLimit() - hinge->GetJointAngle();
    if (assembly.hinge->joint->GetBodyB() == assembly.hinge->other)
        std::swap(load.room_down, load.room_up);
}

void measure_assembly(physics_world &world, Body &body, physics_load &load) {
    std::vector<Share> &shares = world.scratch_shares;
    Assembly assembly = assembly_find(world, body, shares);
    load.mass = assembly.mass;
    load.inertia = assembly.inertia;
    load.central_inertia = assembly.central_inertia;
    load.center = assembly.center;
    load.pivot = assembly.pivot;
    load.turns = assembly.turns;
    load.hinged = assembly.hinge != nullptr;
    if (load.hinged)
        measure_room(assembly, load);

    load.velocity = load.gravity = {};
    load.linear_damping = load.angular_damping = 0;
    for (size_t i = 0; i < assembly.welded; i++) {
        const Share &share = shares[i];
        const Body &part = *share.body;
        double fraction = part.mass.mass / assembly.mass;
        load.velocity = vec2_add_scaled(load.velocity, part.state.velocity, fraction);
        load.gravity = vec2_add_scaled(load.gravity, gravity_on(world, part), fraction);
        load.linear_damping += fraction * part.native->GetLinearDamping();
        // Each kind of damping counts by the share of the turn's energy that it acts on.
        double spinning = share.angular * share.angular * part.inverse_inertia();
        double moving = vec2_dot(share.linear, share.linear) * part.inverse_mass();
        load.angular_damping += assembly.inertia * (part.native->GetAngularDamping() * spinning +
                                                    part.native->GetLinearDamping() * moving);
    }
}

} // namespace
} // namespace physics

using namespace physics;

bool physics_body_has_joints(const physics_world *world, physics_body_id id) {
    return has_joints(world->bodies[id.slot].native);
}

void physics_body_own_load(const physics_world *world, physics_body_id id, physics_load *load) {
    const Body &body = world->bodies[id.slot];
    bool dynamic = body.dynamic();
    load->mass = body.mass.mass;
    load->inertia = load->central_inertia = body.mass.inertia;
    load->center = load->pivot = body.center();
    load->velocity = body.state.velocity;
    load->gravity = dynamic ? gravity_on(*world, body) : vec2{};
    load->linear_damping = dynamic ? body.native->GetLinearDamping() : 0;
    load->angular_damping = dynamic ? body.native->GetAngularDamping() : 0;
    load->extra_mass = body.servo ? body.servo->extra_mass : 0;
    load->extra_inertia = body.servo ? body.servo->extra_inertia : 0;
    load->turns = true;
    load->hinged = false;
    load->room_down = load->room_up = INFINITY;
}

void physics_body_load(physics_world *world, physics_body_id id, physics_load *load) {
    Body &body = world->bodies[id.slot];
    physics_body_own_load(world, id, load);
    if (body.dynamic() && has_joints(body.native))
        measure_assembly(*world, body, *load);
}

void physics_body_accelerate(physics_world *world, physics_body_id id, vec2 velocity_change,
                             double angular_velocity_change) {
    accelerate(world->bodies[id.slot], velocity_change, angular_velocity_change);
}

void physics_body_apply_impulse(physics_world *world, physics_body_id id, vec2 impulse, vec2 point) {
    world->bodies[id.slot].native->ApplyLinearImpulse(narrow(impulse), narrow(point), false);
}

void physics_body_push(physics_world *world, physics_body_id id, vec2 velocity_change,
                       double angular_velocity_change) {
    Body &body = world->bodies[id.slot];
    if (!body.dynamic() || !has_joints(body.native)) {
        accelerate(body, velocity_change, angular_velocity_change);
        return;
    }
    std::vector<Share> &shares = world->scratch_shares;
    Assembly assembly = assembly_find(*world, body, shares);
    double twist = angular_velocity_change * assembly.inertia;
    for (size_t i = 0; i < shares.size(); i++) {
        Body &part = *shares[i].body;
        vec2 change = vec2_add_scaled(i < assembly.welded ? velocity_change : vec2{}, shares[i].linear,
                                      twist * part.inverse_mass());
        if (part.dynamic())
            accelerate(part, change, shares[i].angular * twist * part.inverse_inertia());
    }
}

void physics_body_set_orbit(physics_world *world, physics_body_id id, vec2 pivot, double angular_velocity) {
    assembly_gather(*world, world->bodies[id.slot], world->scratch_shares);
    for (const Share &share : world->scratch_shares) {
        Body &part = *share.body;
        part.native->SetAwake(true);
        part.native->SetLinearVelocity(
            narrow(vec2_scale(vec2_left(vec2_sub(part.center(), pivot)), angular_velocity)));
        part.native->SetAngularVelocity(part.native->IsFixedRotation() ? 0 : float(angular_velocity));
        body_read_state(part);
    }
}

void physics_body_rotate_about(physics_world *world, physics_body_id id, vec2 pivot, double angle) {
    world->grid.fresh = world->sight.placed = false;
    assembly_gather(*world, world->bodies[id.slot], world->scratch_shares);
    for (const Share &share : world->scratch_shares) {
        Body &part = *share.body;
        history_note(*world, part, false);
        if (world->step_begun)
            world->rotated.emplace_back(&part, part.state);
        vec2 position = vec2_add(pivot, vec2_rotate(vec2_sub(part.state.position, pivot), angle));
        part.native->SetTransform(narrow(position),
                                  float(part.state.angle + (part.native->IsFixedRotation() ? 0 : angle)));
        body_read_state(part);
    }
}

void physics_body_set_bullet(physics_world *world, physics_body_id id, bool bullet) {
    assembly_gather(*world, world->bodies[id.slot], world->scratch_shares);
    for (const Share &share : world->scratch_shares)
        share.body->native->SetBullet(bullet || share.body->bullet);
}

bool physics_body_was_touching(const physics_world *world, physics_body_id id) {
    const Body &body = world->bodies[id.slot];
    return body.assumed.steps == world->steps ? body.assumed.touching : is_touching(body.native);
}

void physics_body_assume_touching(physics_world *world, physics_body_id id, bool touching) {
    world->bodies[id.slot].assumed = {world->steps, touching};
}

bool physics_body_drive(physics_world *world, physics_body_id id, const physics_drive *drive) {
    Body &body = world->bodies[id.slot];
    begin_drive(body, *drive);
    if (!body.dynamic()) {
        drive_kinematic(body, *drive);
        return false;
    }
    bool held = has_joints(body.native) || physics_body_was_touching(world, id);
    if (held && (drive->turn || drive->move.count > 0)) {
        if (!body.servo || !body.servo->joint)
            servo_attach(*world, body);
        body.servo->drive = *drive;
    } else {
        servo_detach(*world, body);
        drive_free(*world, body, *drive);
    }
    return held;
}

bool physics_body_is_free(const physics_world *world, physics_body_id id) {
    const Body &body = world->bodies[id.slot];
    return body.dynamic() && !body.native->GetJointList() && !physics_body_was_touching(world, id);
}

void physics_body_drive_free(physics_world *world, physics_body_id id, const physics_drive *drive) {
    Body &body = world->bodies[id.slot];
    begin_drive(body, *drive);
    drive_free(*world, body, *drive);
}

void physics_body_release(physics_world *world, physics_body_id id) {
    Body &body = world->bodies[id.slot];
    body.driven = body.held = false;
    servo_detach(*world, body);
    body.native->SetAwake(true); // It may have slept where only the drive was holding it up.
}
