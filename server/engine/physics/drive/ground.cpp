// What a wheel stands on.

#include "shape.hpp"

namespace physics {
namespace {

constexpr double steepest = 0.5; // The cosine of the steepest face that a wheel climbs. The rest are walls.

// A circle that is lowered until it touches. Box2D's own shape cast is too rough for a spring to rest on.
class Lowering {
public:
    Lowering(const physics_wheel &asked, physics_ground &best) : wheel(asked), nearest(best) {}

    bool onto(const b2FixtureProxy &proxy) {
        const b2Transform &pose = proxy.fixture->GetBody()->GetTransform();
        const b2Shape *shape = proxy.fixture->GetShape();
        auto place = [&](b2Vec2 point) { return widen(b2Mul(pose, point)); };
        double before = nearest.distance;
        ledge = shape_label(proxy.fixture).one_way ? proxy.fixture : nullptr;
        if (shape->GetType() == b2Shape::e_circle) {
            onto_disc(place(static_cast<const b2CircleShape *>(shape)->m_p), shape->m_radius);
        } else if (shape->GetType() == b2Shape::e_polygon) {
            const auto *polygon = static_cast<const b2PolygonShape *>(shape);
            for (int32 i = 0; i < polygon->m_count; i++)
                onto_edge(place(polygon->m_vertices[i]),
                          place(polygon->m_vertices[(i + 1) % polygon->m_count]));
        } else if (shape->GetType() == b2Shape::e_chain) {
            const b2Vec2 *ends = static_cast<const b2ChainShape *>(shape)->m_vertices + proxy.childIndex;
            onto_edge(place(ends[0]), place(ends[1]));
        } else {
            const auto *edge = static_cast<const b2EdgeShape *>(shape);
            onto_edge(place(edge->m_vertex1), place(edge->m_vertex2));
            onto_edge(place(edge->m_vertex2), place(edge->m_vertex1));
        }
        return nearest.distance < before;
    }

private:
    const physics_wheel &wheel;
    physics_ground &nearest;
    const b2Fixture *ledge = nullptr; // that is being tried, if it is one-way

    // The wheel may start sunk in by up to its radius, after a hard landing.
    void consider(double distance, vec2 normal) {
        if (distance > -wheel.radius && distance < nearest.distance &&
            -vec2_dot(normal, wheel.down) >= steepest && (!ledge || is_topside(ledge, narrow(normal)))) {
            nearest.distance = distance;
            nearest.normal = normal;
        }
    }
    void onto_disc(vec2 center, double radius) {
        vec2 offset = vec2_sub(center, wheel.top);
        double reach = radius + wheel.radius, aside = vec2_cross(wheel.down, offset);
        if (fabs(aside) >= reach)
            return;
        double distance = vec2_dot(wheel.down, offset) - sqrt(reach * reach - aside * aside);
        consider(distance, vec2_scale(vec2_sub(vec2_scale(wheel.down, distance), offset), 1 / reach));
    }
    // The edge's face is on its right.
    void onto_edge(vec2 a, vec2 b) {
        vec2 edge = vec2_sub(b, a), normal = vec2_scale(vec2_left(edge), -1 / vec2_length(edge));
        double facing = -vec2_dot(normal, wheel.down);
        if (!(facing > 0))
            return;
        double distance = (vec2_dot(vec2_sub(wheel.top, a), normal) - wheel.radius) / facing;
        double along = vec2_dot(vec2_sub(vec2_add_scaled(wheel.top, wheel.down, distance), a), edge);
        if (along >= 0 && along <= vec2_dot(edge, edge))
            consider(distance, normal);
        else
            onto_disc(along < 0 ? a : b, 0);
    }
};

} // namespace
} // namespace physics

using namespace physics;

bool physics_body_find_ground(const physics_world *world, physics_body_id id, const physics_wheel *wheel,
                              physics_ground *ground) {
    b2Body *chassis = world->bodies[id.slot].native;
    b2Vec2 top = narrow(wheel->top), bottom = narrow(vec2_add_scaled(wheel->top, wheel->down, wheel->travel));
    b2Vec2 margin = narrow({wheel->radius, wheel->radius});
    b2Fixture *found = nullptr;
    ground->distance = wheel->travel;
    Lowering lowering(*wheel, *ground);

    each_proxy(*world, {b2Min(top, bottom) - margin, b2Max(top, bottom) + margin},
               [&](const b2FixtureProxy &proxy) {
                   b2Body *other = proxy.fixture->GetBody();
                   bool bears = other->GetType() != b2_dynamicBody || other->GetMass() >= wheel->least_mass;
                   if (other != chassis && bears && !proxy.fixture->IsSensor() &&
                       !is_joined_apart(chassis, other) && !are_kin(chassis, other) &&
                       filters_agree(chassis->GetFixtureList(), proxy.fixture) && lowering.onto(proxy))
                       found = proxy.fixture;
                   return true;
               });
    if (!found)
        return false;
    double grip = shape_grip(found);
    ground->grip = grip >= 0 ? grip : 1;
    ground->tag = Body::of(found->GetBody()).tag;
    return true;
}

double physics_world_grip_at(const physics_world *world, vec2 point) {
    double grip = 1;
    uint32_t newest = 0;
    each_proxy(*world, {narrow(point), narrow(point)}, [&](const b2FixtureProxy &proxy) {
        b2Fixture *fixture = proxy.fixture;
        if (!fixture->IsSensor() || shape_grip(fixture) < 0 || !fixture->TestPoint(narrow(point)))
            return true;
        uint32_t tag = Body::of(fixture->GetBody()).tag;
        if (tag > newest || (tag == newest && shape_grip(fixture) < grip)) {
            newest = tag;
            grip = shape_grip(fixture);
        }
        return true;
    });
    return grip;
}
