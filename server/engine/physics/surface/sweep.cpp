// Where a body could go from here.
//
// A shape comes to rest with its skin slightly sunk into the other's. Whether it meets something is judged
// with less skin than that, so that it does not catch on what it slides along.

#include "meeting.hpp"

#include <cfloat>
#include <tuple>

namespace physics {
namespace {

constexpr double resting_depth = 0.0025;  // m; too little for Box2D to correct
constexpr double touching_depth = 0.0175; // m; more than continuous collision leaves
constexpr double overshoot = 0.06;        // m to look further, for what only a thicker skin would meet

double skin_of(const b2Fixture *fixture) {
    return fixture->GetType() == b2Shape::e_circle ? 0 : fixture->GetShape()->m_radius;
}

double curve_radius(const convex &obstacle, vec2 normal) {
    for (size_t i = 0; obstacle.count > 1 && i < obstacle.count; i++) {
        vec2 edge = vec2_sub(obstacle.points[(i + 1) % obstacle.count], obstacle.points[i]);
        double along = vec2_dot(edge, normal);
        if (vec2_cross(normal, edge) > 0 && along * along < 1e-6 * vec2_dot(edge, edge))
            return INFINITY;
    }
    return obstacle.radius;
}

// An edge of a chain stops nothing from its left.
bool is_behind(b2Fixture *fixture, const convex &obstacle, vec2 point) {
    return fixture->GetType() == b2Shape::e_chain &&
           vec2_cross(vec2_sub(obstacle.points[1], obstacle.points[0]), vec2_sub(point, obstacle.points[0])) >
               0;
}

class Sweep {
public:
    Sweep(const physics_world &searched, physics_body_id id, const physics_move &asked)
        : world(searched), body(searched.bodies[id.slot].native), move(asked) {}

    physics_surface nearest{};

    bool with_shapes() {
        b2AABB start = {{FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}};
        for (b2Fixture *own = body->GetFixtureList(); own; own = own->GetNext()) {
            b2AABB bounds;
            own->GetShape()->ComputeAABB(&bounds, body->GetTransform(), 0);
            start.Combine(bounds);
        }
        return search({start.lowerBound + narrow(move.from), start.upperBound + narrow(move.from)},
                      &Sweep::meet_shapes);
    }
    bool with_point() {
        return search({narrow(move.from), narrow(move.from)}, &Sweep::meet_point);
    }

private:
    const physics_world &world;
    b2Body *body;
    const physics_move &move;

    using Meet = bool (Sweep::*)(b2Fixture *, const convex &, physics_surface &);

    bool search(const b2AABB &start, Meet meet) {
        b2Vec2 way = narrow(vec2_scale(move.direction, move.length)),
               skin = {b2_polygonRadius, b2_polygonRadius};
        b2AABB bounds = {start.lowerBound + b2Min(way, b2Vec2_zero) - skin,
                         start.upperBound + b2Max(way, b2Vec2_zero) + skin};
        nearest.distance = INFINITY;
        each_obstacle(world, bounds, body, [&](b2Fixture *fixture, int32 child) {
            physics_surface found = {INFINITY,
                                     {},
                                     {},
                                     INFINITY,
                                     Body::of(fixture->GetBody()).tag,
                                     bool(shape_label(fixture).one_way)};
            if (!(found.one_way && is_dropping(body)) &&
                (this->*meet)(fixture, shape_piece(fixture, child), found) && found.distance <= move.length &&
                precedes(found))
                nearest = found;
        });
        return nearest.distance <= move.length;
    }

    // At a seam, a face counts before the next one's corner. The order of the tree must decide no tie.
    bool precedes(const physics_surface &found) const {
        auto rank = [&](const physics_surface &each) {
            return std::tuple(each.distance + (std::isinf(each.radius) ? 0 : resting_depth),
                              -facing(each.normal), each.tag);
        };
        return rank(found) < rank(nearest);
    }
    double facing(vec2 normal) const {
        return -vec2_dot(normal, move.direction);
    }
    bool stops(b2Fixture *fixture, vec2 normal) const {
        return facing(normal) >= move.least_facing &&
               (!shape_label(fixture).one_way || is_topside(fixture, narrow(normal)));
    }

    bool meet_shapes(b2Fixture *fixture, const convex &obstacle, physics_surface &found) {
        if (is_behind(fixture, obstacle, vec2_add(widen(body->GetWorldCenter()), move.from)))
            return false;
        double length = move.length + overshoot;
        vec2 way = vec2_scale(move.direction, length);
        for (b2Fixture *own = body->GetFixtureList(); own; own = own->GetNext()) {
            if (own->IsSensor() || !filters_agree(own, fixture))
                continue;
            convex piece = shape_piece(own, 0, move.from);
            piece.radius += skin_of(own) + skin_of(fixture) - touching_depth;
            convex_impact impact;
            if (!convex_sweep(&piece, way, &obstacle, &impact))
                continue;
            if (found.one_way && impact.fraction == 0)
                return false; // It is on its way through.
            double thickening = touching_depth - resting_depth;
            if (std::isinf(curve_radius(obstacle, impact.normal))) {
                impact.fraction -= thickening / greater(facing(impact.normal), 1e-6) / length;
            } else {
                piece.radius += thickening;
                convex_sweep(&piece, way, &obstacle, &impact);
            }
            double distance = greater(impact.fraction * length, 0);
            if (distance < found.distance && stops(fixture, impact.normal) &&
                !is_capsule_corner(own, narrow(impact.normal)))
                found = {distance,  impact.point, impact.normal, curve_radius(obstacle, impact.normal),
                         found.tag, found.one_way};
        }
        return true;
    }

    bool meet_point(b2Fixture *fixture, const convex &obstacle, physics_surface &found) {
        bool solid = false;
        for (b2Fixture *own = body->GetFixtureList(); own && !solid; own = own->GetNext())
            solid = !own->IsSensor() && filters_agree(own, fixture);
        double fraction = 0;
        vec2 to = vec2_add_scaled(move.from, move.direction, move.length);
        convex_outcome outcome =
            solid ? convex_cast(&obstacle, move.from, to, &fraction, &found.normal) : CONVEX_MISSED;
        if (outcome == CONVEX_STARTED_INSIDE) {
            found = {0, move.from, {}, INFINITY, found.tag, found.one_way};
            return !found.one_way;
        }
        found.distance = fraction * move.length;
        found.point = vec2_add_scaled(move.from, move.direction, found.distance);
        return outcome == CONVEX_HIT && stops(fixture, found.normal);
    }
};

} // namespace
} // namespace physics

using namespace physics;

bool physics_body_sweep(const physics_world *world, physics_body_id id, const physics_move *move,
                        physics_surface *found) {
    Sweep sweep(*world, id, *move);
    bool met = sweep.with_shapes();
    *found = sweep.nearest;
    return met;
}

bool physics_body_probe(const physics_world *world, physics_body_id id, const physics_move *move,
                        physics_surface *found) {
    Sweep sweep(*world, id, *move);
    bool met = sweep.with_point();
    *found = sweep.nearest;
    return met;
}
