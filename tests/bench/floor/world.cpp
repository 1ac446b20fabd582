#include "world.hpp"

#include <cmath>

namespace {

constexpr float dt = 1.0F / tick_rate;
constexpr float speed = 6, max_acceleration = 30;                      // m/s, m/s²
constexpr float max_angular_speed = 10, max_angular_acceleration = 60; // rad/s, rad/s²
constexpr float density = 1, friction = 0.3F;
constexpr int velocity_iterations = 8, position_iterations = 3;

// Zero if it is absent.
float number(const json_t *object, const char *key) {
    return float(json_number_value(json_object_get(object, key)));
}

void push(b2Body &body, float heading) {
    b2Vec2 change = speed * b2Rot(heading).GetXAxis() - body.GetLinearVelocity();
    float size = b2Min(change.Normalize(), max_acceleration * dt);
    body.ApplyLinearImpulseToCenter(body.GetMass() * size * change, true);
}

// Aims for the speed from which it could just stop on the heading.
void turn(b2Body &body, float heading) {
    float error = std::remainder(heading - body.GetAngle(), 2 * b2_pi);
    float stoppable = b2Min(b2Sqrt(2 * max_angular_acceleration * b2Abs(error)), b2Abs(error) / dt);
    float change = std::copysign(b2Min(stoppable, max_angular_speed), error) - body.GetAngularVelocity();
    float limit = max_angular_acceleration * dt;
    body.ApplyAngularImpulse(body.GetInertia() * b2Clamp(change, -limit, limit), true);
}

} // namespace

World::World(const json_t *scene) {
    const json_t *bodies = json_object_get(scene, "bodies");
    for (size_t i = 0; i < json_array_size(bodies); i++)
        add_body(json_array_get(bodies, i));
}

void World::add_body(const json_t *description) {
    const json_t *position = json_object_get(description, "position");
    b2BodyDef def;
    def.type = json_object_get(description, "type") ? b2_staticBody : b2_dynamicBody; // Only walls have one.
    def.position = {number(position, "x"), number(position, "y")};
    def.linearDamping = number(description, "linearDamping");
    def.angularDamping = number(description, "angularDamping");
    b2Body *body = physics.CreateBody(&def);

    const json_t *shape = json_array_get(json_object_get(description, "shapes"), 0);
    b2PolygonShape box;
    b2CircleShape circle;
    b2FixtureDef fixture;
    if (const json_t *sides = json_object_get(shape, "box")) {
        box.SetAsBox(number(sides, "width") / 2, number(sides, "height") / 2);
        fixture.shape = &box;
    } else {
        circle.m_radius = number(json_object_get(shape, "circle"), "radius");
        fixture.shape = &circle;
    }
    fixture.density = density;
    fixture.friction = friction;
    body->CreateFixture(&fixture);

    if (json_is_true(json_object_get(description, "seat")))
        players.push_back({body, -1, {}});
}

void World::step() {
    for (const Player &player : players) {
        if (player.heading) {
            push(*player.body, *player.heading);
            turn(*player.body, *player.heading);
        }
    }
    physics.Step(dt, velocity_iterations, position_iterations);
}

unsigned World::count_awake() const {
    unsigned count = 0;
    for (const b2Body *body = physics.GetBodyList(); body; body = body->GetNext())
        count += body->IsAwake();
    return count;
}
