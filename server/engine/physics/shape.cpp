#include "shape.hpp"

namespace physics {
namespace {

// b2PolygonShape::Set would find the hull again in single precision, and assert on a thin piece.
void set_polygon(b2PolygonShape &polygon, const vec2 *points, size_t count) {
    polygon.m_count = int32(count);
    vec2 sum{};
    for (size_t i = 0; i < count; i++) {
        vec2 edge = vec2_sub(points[(i + 1) % count], points[i]);
        polygon.m_vertices[i] = narrow(points[i]);
        polygon.m_normals[i] = narrow(vec2_scale(vec2_left(edge), -1 / vec2_length(edge)));
        sum = vec2_add(sum, points[i]);
    }
    polygon.m_centroid = narrow(vec2_scale(sum, 1 / double(count))); // Any inner point serves.
}

void set_chain(b2ChainShape &chain, const vec2 *points, size_t count, bool loop) {
    std::vector<b2Vec2> vertices(count);
    for (size_t i = 0; i < count; i++)
        vertices[i] = narrow(points[i]);
    if (loop)
        chain.CreateLoop(vertices.data(), int32(count));
    else // Ghost vertices that double back make each end a tip that bodies roll round.
        chain.CreateChain(vertices.data(), int32(count), vertices[1], vertices[count - 2]);
}

void set_label(b2Fixture *fixture, const physics_shape_def &def) {
    ShapeLabel label = {def.source & 0x1fffffff, def.one_way, def.capsule, def.opaque};
    std::memcpy(&fixture->GetUserData().pointer, &label, sizeof label);

    std::vector<float> &grips = Body::of(fixture->GetBody()).grips;
    if (def.grip >= 0 && def.source >= grips.size())
        grips.resize(def.source + 1, -1);
    if (def.source < grips.size())
        grips[def.source] = float(def.grip);
}

b2Filter filter_of(const physics_shape_def &def) {
    b2Filter filter;
    filter.categoryBits = def.category;
    filter.maskBits = def.mask;
    filter.groupIndex = def.group;
    return filter;
}

// Parts are summed about the first point of the body, as its origin may be far away.
struct Moments {
    double mass = 0;
    vec2 first{};
    double second = 0;

    void add(double part_mass, vec2 center, double gyration_squared) {
        mass += part_mass;
        first = vec2_add_scaled(first, center, part_mass);
        second += part_mass * (gyration_squared + vec2_dot(center, center));
    }
    void add_triangle(double density, vec2 corner, vec2 u, vec2 v) {
        add(density * vec2_cross(u, v) / 2, vec2_add_scaled(corner, vec2_add(u, v), 1.0 / 3),
            (vec2_dot(u, u) + vec2_dot(v, v) - vec2_dot(u, v)) / 18);
    }
    // On the right of its diameter.
    void add_half_disc(double density, vec2 from, vec2 to) {
        vec2 radius = vec2_scale(vec2_sub(to, from), 0.5);
        double square = vec2_dot(radius, radius), bulge = 4 / (3 * M_PI);
        add(density * M_PI * square / 2, vec2_add_scaled(vec2_add(from, radius), vec2_left(radius), -bulge),
            square * (0.5 - bulge * bulge));
    }
};

} // namespace

Geometry::Geometry(const physics_shape_def &def, const vec2 *points) {
    points += def.first_point;
    switch (def.type) {
    case PHYSICS_CIRCLE:
        circle.m_p = narrow(points[0]);
        circle.m_radius = float(def.radius);
        shape = &circle;
        break;
    case PHYSICS_POLYGON:
        set_polygon(polygon, points, def.point_count);
        shape = &polygon;
        break;
    case PHYSICS_SEGMENT:
        edge.SetTwoSided(narrow(points[0]), narrow(points[1]));
        shape = &edge;
        break;
    case PHYSICS_CHAIN:
    case PHYSICS_LOOP:
        set_chain(chain, points, def.point_count, def.type == PHYSICS_LOOP);
        shape = &chain;
        break;
    }
}

void shape_attach(const physics_world &world, b2Body *body, const physics_shape_def &def,
                  const vec2 *points) {
    Geometry geometry(def, points);
    b2FixtureDef fixture;
    fixture.shape = geometry.shape;
    fixture.friction = float(def.friction);
    fixture.restitution = float(def.restitution);
    fixture.restitutionThreshold = float(world.def.restitution_threshold);
    fixture.isSensor = def.sensor;
    fixture.filter = filter_of(def);
    set_label(body->CreateFixture(&fixture), def);
}

void shape_update(b2Fixture *fixture, const physics_shape_def &def) {
    fixture->SetFriction(float(def.friction));
    fixture->SetRestitution(float(def.restitution));
    // Its setter would walk all the contacts of the body, for each shape.
    const_cast<b2Filter &>(fixture->GetFilterData()) = filter_of(def);
    set_label(fixture, def);
}

convex shape_piece_at(const b2Shape *shape, int32 child, vec2 origin, vec2 x) {
    convex piece; // Clearing the points that it does not use would cost more than all the rest.
    piece.count = 0;
    piece.radius = 0;
    auto add = [&](b2Vec2 point) {
        piece.points[piece.count++] =
            vec2_add_scaled(vec2_add_scaled(origin, x, point.x), vec2_left(x), point.y);
    };
    if (shape->GetType() == b2Shape::e_circle) {
        add(static_cast<const b2CircleShape *>(shape)->m_p);
        piece.radius = shape->m_radius;
    } else if (shape->GetType() == b2Shape::e_polygon) {
        const auto *polygon = static_cast<const b2PolygonShape *>(shape);
        std::for_each_n(polygon->m_vertices, polygon->m_count, add);
    } else if (shape->GetType() == b2Shape::e_chain) {
        std::for_each_n(static_cast<const b2ChainShape *>(shape)->m_vertices + child, 2, add);
    } else {
        add(static_cast<const b2EdgeShape *>(shape)->m_vertex1);
        add(static_cast<const b2EdgeShape *>(shape)->m_vertex2);
    }
    return piece;
}

void shape_copy(b2Body *body, b2Fixture *original) {
    b2FixtureDef fixture;
    fixture.userData = original->GetUserData();
    fixture.shape = original->GetShape();
    fixture.friction = original->GetFriction();
    fixture.restitution = original->GetRestitution();
    fixture.restitutionThreshold = original->GetRestitutionThreshold();
    fixture.isSensor = original->IsSensor();
    fixture.filter = original->GetFilterData();
    body->CreateFixture(&fixture);
}

} // namespace physics

physics_mass physics_weigh(const physics_body_def *def) {
    physics::Moments sum;
    for (size_t index = 0; index < def->shape_count; index++) {
        const physics_shape_def &shape = def->shapes[index];
        const vec2 *points = def->points + shape.first_point;
        vec2 offset = vec2_sub(points[0], def->points[0]);
        double square = shape.radius * shape.radius;
        if (shape.type == PHYSICS_CIRCLE)
            sum.add(shape.density * M_PI * square, offset, square / 2);
        for (size_t i = 2; shape.type == PHYSICS_POLYGON && i < shape.point_count; i++)
            sum.add_triangle(shape.density, offset, vec2_sub(points[i - 1], points[0]),
                             vec2_sub(points[i], points[0]));
        for (size_t i = 0; shape.type == PHYSICS_POLYGON && shape.capsule && i < shape.point_count; i += 2)
            sum.add_half_disc(shape.density, vec2_sub(points[i], def->points[0]),
                              vec2_sub(points[i + 1], def->points[0]));
    }
    if (sum.mass <= 0)
        return {};
    vec2 center = vec2_scale(sum.first, 1 / sum.mass);
    // Rounding must not move a symmetrical body's centre off its origin.
    vec2 local = vec2_add(center, def->points[0]);
    local = {fabs(local.x) < 1e-9 ? 0 : local.x, fabs(local.y) < 1e-9 ? 0 : local.y};
    return {sum.mass, sum.second - sum.mass * vec2_dot(center, center), local};
}
