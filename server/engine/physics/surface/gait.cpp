// What a controller does to a body that walks.

#include "meeting.hpp"

using namespace physics;

void physics_body_set_gait(physics_world *world, physics_body_id id, const physics_gait *gait) {
    Body &body = world->bodies[id.slot];
    if (!body.gait)
        body.gait = std::make_unique<physics_gait>();
    *body.gait = *gait;
}

// Along the chord and not the tangent, or a rider would spiral outwards.
vec2 physics_body_carry(const physics_world *world, physics_body_id id, vec2 point) {
    const Body &body = world->bodies[id.slot];
    vec2 velocity = widen(body.native->GetLinearVelocity()), arm = vec2_sub(point, body.center());
    double dt = world->def.dt, turn = body.native->GetAngularVelocity() * dt;
    return turn == 0 ? velocity : vec2_add_scaled(velocity, vec2_sub(vec2_rotate(arm, turn), arm), 1 / dt);
}

// The body's state is left as it was, for a failed step to go back to.
void physics_body_lift(physics_world *world, physics_body_id id, vec2 shift) {
    b2Body *native = world->bodies[id.slot].native;
    native->SetTransform(native->GetPosition() + narrow(shift), native->GetAngle());
}

void physics_body_settle(physics_world *world, physics_body_id id, vec2 shift, vec2 velocity) {
    Body &body = world->bodies[id.slot];
    if (shift.x != 0 || shift.y != 0)
        physics_body_lift(world, id, shift);
    vec2 change = vec2_sub(velocity, body.state.velocity);
    body.native->ApplyLinearImpulseToCenter(narrow(vec2_scale(change, body.mass.mass)), false);
    body_read_state(body);
}
