// Making, moving and destroying bodies.

#include "shape.hpp"

#include <utility>

namespace physics {
namespace {

void create_native(physics_world &world, Body &body, b2BodyDef &def) {
    def.position = narrow(body.state.position);
    def.angle = float(body.state.angle);
    def.userData.pointer = reinterpret_cast<uintptr_t>(&body);
    body.native = world.native->CreateBody(&def);
}

void create_native_like(physics_world &world, Body &body, const b2Body *model) {
    b2BodyDef def;
    def.type = model->GetType();
    def.linearDamping = model->GetLinearDamping();
    def.angularDamping = model->GetAngularDamping();
    def.gravityScale = model->GetGravityScale();
    def.fixedRotation = model->IsFixedRotation();
    def.bullet = model->IsBullet();
    def.allowSleep = model->IsSleepingAllowed();
    create_native(world, body, def);
}

// The velocity comes last, because moving the centre of mass of a spinning body changes it.
void set_mass_and_velocity(Body &body) {
    const physics_mass &mass = body.mass;
    double about_origin = mass.inertia + mass.mass * vec2_dot(mass.center, mass.center);
    b2MassData data = {float(mass.mass), narrow(mass.center), float(about_origin)};
    body.native->SetMassData(&data);

    // Box2D takes the centre's share off again in single precision, and does not say what is left.
    body.native->SetAngularVelocity(0);
    body.native->ApplyAngularImpulse(1, true);
    float response = body.native->GetAngularVelocity();
    body.mass.inertia = response > 0 ? 1 / double(response) : 0;

    body.native->SetLinearVelocity(narrow(body.state.velocity));
    body.native->SetAngularVelocity(float(body.state.angular_velocity));
}

Body &add_record(physics_world &world, uint32_t tag) {
    uint32_t slot = world.bodies.add();
    Body &body = world.bodies[slot];
    body.slot = slot;
    body.tag = tag;
    body.first_step = world.steps == 0 ? 0 : world.steps + 1;
    body.remembered = 2 * (world.steps + 1) + 1; // It has no past.
    return body;
}

// Call once a new body has its shapes.
void finish_creating(physics_world &world, Body &body) {
    grid_label(world, body.native, body.tag);
    sensors_add_body(world, body);
    if (!body.native->GetFixtureList())
        world.shapeless.add(body);
    set_mass_and_velocity(body);
}

// Every point of the body goes on moving as it was.
void change_mass(physics_world &world, Body &body, const physics_mass &mass) {
    vec2 shift = vec2_rotate(vec2_sub(mass.center, body.mass.center), body.state.angle);
    body.state.velocity = vec2_add_scaled(body.state.velocity, vec2_left(shift), body.state.angular_velocity);
    body.mass = body.dynamic_mass = mass;
    servo_detach(world, body);
    set_mass_and_velocity(body);
    joints_follow_mass(world, body);
}

struct Waker : b2QueryCallback {
    bool ReportFixture(b2Fixture *fixture) override {
        Body &body = Body::of(fixture->GetBody());
        body.native->SetAwake(true);
        body.watch = body.watch ? body.watch : Body::watch_steps;
        return true;
    }
};

void wake_around(physics_world &world, const b2Fixture *fixture) {
    Waker waker;
    for (int32 child = 0; world.may_sleep && child < fixture->GetShape()->GetChildCount(); child++)
        world.native->QueryAABB(&waker, fixture->GetAABB(child));
}

// Box2D wakes nothing when a body is moved, or when a static one appears inside a sleeper.
void wake_around(physics_world &world, b2Body *body) {
    for (b2Fixture *fixture = body->GetFixtureList(); fixture; fixture = fixture->GetNext())
        wake_around(world, fixture);
    for (b2JointEdge *edge = body->GetJointList(); edge; edge = edge->next)
        edge->other->SetAwake(true);
    body->SetAwake(true);
}

// Box2D offers this only for one shape at a time, at the cost of a walk through all its body's contacts.
struct Refiltered : b2Contact {
    static void flag(b2Contact *contact) {
        (contact->*&Refiltered::FlagForFiltering)();
    }
};

void copy_shapes(Body &body, b2Body *model) {
    body.grips = Body::of(model).grips;
    for (b2Fixture *fixture = model->GetFixtureList(); fixture; fixture = fixture->GetNext())
        shape_copy(body.native, fixture);
}

void fetch_shapes(physics_world &world, Body &copy) {
    world.shapeless.remove(copy);
    copy_shapes(copy, std::exchange(copy.model, nullptr));
    finish_creating(world, copy);
}

uint32_t source_of(b2Fixture *fixture) {
    return shape_label(fixture).source;
}

void sort_pieces(Body &body) {
    for (b2Fixture *fixture = body.native->GetFixtureList(); fixture; fixture = fixture->GetNext())
        body.pieces.push_back(fixture);
    std::stable_sort(body.pieces.begin(), body.pieces.end(),
                     [](b2Fixture *a, b2Fixture *b) { return source_of(a) < source_of(b); });
}

} // namespace

void servo_detach(physics_world &world, Body &body) {
    if (!body.servo || !body.servo->joint)
        return;
    world.native->DestroyJoint(body.servo->joint);
    body.servo->joint = nullptr;
    body.servo->linear = body.servo->angular = {};
    body.servo->extra_mass = body.servo->extra_inertia = 0;
}

bool is_touching(b2Body *body, const b2Body *other) {
    for (b2ContactEdge *edge = body->GetContactList(); edge; edge = edge->next) {
        if ((!other || edge->other == other) && is_solid(edge->contact))
            return true;
    }
    return false;
}

void body_read_state(Body &body) {
    const b2Body *native = body.native;
    body.state = {widen(native->GetPosition()),
                  native->GetAngle(),
                  widen(native->GetLinearVelocity()),
                  native->GetAngularVelocity(),
                  native->IsAwake(),
                  body.state.stopped,
                  body.state.crushed};
}

void body_rewrap(Body &body) {
    double angle = body.native->GetAngle();
    body.native->SetTransform(body.native->GetPosition(), float(angle_wrap(angle)));
    joints_follow_rewrap(body, angle_wrap(angle) - angle);
}

void body_rebuild(physics_world &world, Body &body) {
    b2Body *old = body.native;
    create_native_like(world, body, old);
    copy_shapes(body, old);
    body.pieces.clear();
    grid_label(world, body.native, body.tag);
    set_mass_and_velocity(body);
    body.servo.reset();
}

void body_refilter(b2Body *body) {
    for (b2ContactEdge *edge = body->GetContactList(); edge; edge = edge->next)
        Refiltered::flag(edge->contact);
    for (b2Fixture *fixture = body->GetFixtureList(); fixture; fixture = fixture->GetNext())
        pairs_seek(fixture);
}

void body_seek_contacts(Body &body) {
    body_refilter(body.native);
    // Without a move, Box2D would look only at the end of the step.
    body.native->SetTransform(body.native->GetPosition(), body.native->GetAngle());
}

} // namespace physics

using namespace physics;

physics_body_id physics_body_create(physics_world *world, const physics_body_def *def) {
    Body &body = add_record(*world, def->tag);
    body.parent = def->parent;
    body.bullet = def->bullet;
    body.state = def->state;
    body.state.angle = angle_wrap(def->state.angle);
    if (def->type == PHYSICS_DYNAMIC)
        body.mass = body.dynamic_mass = def->mass;

    static const b2BodyType types[] = {b2_staticBody, b2_kinematicBody, b2_dynamicBody};
    b2BodyDef native;
    native.type = types[def->type];
    native.linearDamping = float(def->linear_damping);
    native.angularDamping = float(def->angular_damping);
    native.gravityScale = float(def->gravity_scale);
    native.fixedRotation = def->fixed_rotation;
    native.bullet = def->bullet;
    native.allowSleep = def->allow_sleep;
    create_native(*world, body, native);
    for (size_t i = 0; i < def->shape_count; i++) {
        const physics_shape_def &shape = def->shapes[i];
        shape_attach(*world, body.native, shape, def->points);
        for (size_t k = 0; k < shape.point_count; k++)
            body.reach = greater(body.reach, vec2_length(def->points[shape.first_point + k]) + shape.radius);
    }
    finish_creating(*world, body);
    if (def->type == PHYSICS_STATIC)
        wake_around(*world, body.native);
    body_read_state(body);
    return {body.slot};
}

void physics_body_update_shapes(physics_world *world, physics_body_id id, const physics_body_def *def,
                                bool with_mass) {
    Body &body = world->bodies[id.slot];
    world->sight.listed = false;
    const physics_shape_def *end = def->shapes + def->shape_count;
    for (b2Fixture *fixture = body.native->GetFixtureList(); fixture; fixture = fixture->GetNext()) {
        uint32_t source = source_of(fixture);
        shape_update(fixture, *std::partition_point(def->shapes, end, [&](const physics_shape_def &shape) {
                         return shape.source < source;
                     }));
    }
    for (b2ContactEdge *edge = body.native->GetContactList(); edge; edge = edge->next) {
        edge->contact->ResetFriction();
        edge->contact->ResetRestitution();
    }
    if (with_mass && body.dynamic())
        change_mass(*world, body, def->mass);
    body_seek_contacts(body);
    wake_around(*world, body.native);
    body_read_state(body);
}

void physics_body_update_shape(physics_world *world, physics_body_id id, uint32_t source,
                               const physics_shape_def *def) {
    Body &body = world->bodies[id.slot];
    world->sight.listed = false;
    if (body.pieces.empty())
        sort_pieces(body);
    auto piece = std::partition_point(body.pieces.begin(), body.pieces.end(),
                                      [&](b2Fixture *fixture) { return source_of(fixture) < source; });
    physics_shape_def labelled = *def;
    labelled.source = source;
    for (; piece != body.pieces.end() && source_of(*piece) == source; ++piece) {
        shape_update(*piece, labelled);
        pairs_seek(*piece);
        wake_around(*world, *piece);
    }
    for (b2ContactEdge *edge = body.native->GetContactList(); edge; edge = edge->next) {
        b2Contact *contact = edge->contact;
        b2Fixture *a = contact->GetFixtureA();
        if (source_of(a->GetBody() == body.native ? a : contact->GetFixtureB()) != source)
            continue;
        contact->ResetFriction();
        contact->ResetRestitution();
        Refiltered::flag(contact);
    }
    world->ground->SetTransform(b2Vec2_zero, 0); // Any move makes the next step begin with a search.
    body_read_state(body);
}

physics_body_id physics_body_copy(physics_world *world, const physics_world *from, physics_body_id id) {
    const Body &model = from->bodies[id.slot];
    Body &body = add_record(*world, model.tag);
    body.state = model.state;
    body.dynamic_mass = model.dynamic_mass;
    body.mass = model.dynamic() ? model.dynamic_mass : physics_mass{};
    body.bullet = model.bullet;
    body.reach = model.reach;
    create_native_like(*world, body, model.native);
    if (model.native->GetType() == b2_staticBody)
        body.model = model.native;
    else
        copy_shapes(body, model.native);
    finish_creating(*world, body);
    return {body.slot};
}

void physics_body_destroy(physics_world *world, physics_body_id id) {
    Body &body = world->bodies[id.slot];
    if (!body.native->GetFixtureList())
        world->shapeless.remove(body);
    grid_label(*world, body.native, 0);
    sensors_forget_body(*world, body);
    ropes_untie_body(*world, body);
    world->native->DestroyBody(body.native); // This takes its servo, too.
    world->bodies.remove(id.slot);
}

const physics_state *physics_body_state(const physics_world *world, physics_body_id id) {
    return &world->bodies[id.slot].state;
}

const physics_mass *physics_body_mass(const physics_world *world, physics_body_id id) {
    return &world->bodies[id.slot].mass;
}

void physics_body_move(physics_world *world, physics_body_id id, vec2 position, double angle) {
    Body &body = world->bodies[id.slot];
    if (body.model)
        fetch_shapes(*world, body);
    // The nearest angle with that direction, or a joint would wind the body back by a whole turn.
    double nearest = body.state.angle + angle_wrap(angle_wrap(angle) - body.state.angle);
    history_note(*world, body, true);
    wake_around(*world, body.native);
    world->grid.fresh = world->sight.placed = false;
    body.native->SetTransform(narrow(position), float(nearest));
    body.state.stopped &= !box2_contains(world->def.bounds, widen(narrow(position)));
    if (body.needs_rewrap())
        body_rewrap(body);
    wake_around(*world, body.native);
    body_read_state(body);
}

void physics_body_set_velocity(physics_world *world, physics_body_id id, vec2 velocity,
                               double angular_velocity) {
    Body &body = world->bodies[id.slot];
    body.native->SetLinearVelocity(narrow(velocity));
    body.native->SetAngularVelocity(float(angular_velocity));
    body.native->SetAwake(true);
    body_read_state(body);
}

void physics_body_resume(physics_world *world, physics_body_id id, const physics_state *state) {
    physics_body_set_velocity(world, id, state->velocity, state->angular_velocity);
    Body &body = world->bodies[id.slot];
    body.state.awake = state->awake;
    body.state.stopped = state->stopped;
    body.state.crushed = state->crushed;
}

bool physics_body_is_awake(const physics_world *world, physics_body_id id) {
    return world->bodies[id.slot].native->IsAwake();
}

void physics_body_wake(physics_world *world, physics_body_id id) {
    world->bodies[id.slot].native->SetAwake(true);
}

bool physics_body_touches(const physics_world *world, physics_body_id id, physics_body_id other) {
    return is_touching(world->bodies[id.slot].native, world->bodies[other.slot].native);
}

void physics_body_set_kinematic(physics_world *world, physics_body_id id, bool kinematic) {
    Body &body = world->bodies[id.slot];
    servo_detach(*world, body);
    // The velocity is that of the centre of mass, which a kinematic body has at its origin.
    vec2 arm = vec2_rotate(body.dynamic_mass.center, body.state.angle);
    double spin = kinematic ? -body.state.angular_velocity : body.state.angular_velocity;
    body.state.velocity = vec2_add_scaled(body.state.velocity, vec2_left(arm), spin);
    body.mass = kinematic ? physics_mass{} : body.dynamic_mass;
    body.native->SetType(kinematic ? b2_kinematicBody : b2_dynamicBody);
    ropes_review_around(*world, body);
    set_mass_and_velocity(body);
    body_read_state(body);
}
