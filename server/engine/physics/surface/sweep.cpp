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

// Most sweeps are settled by one face of the obstacle: the piece stays in front of it, or lands within it.
bool sweep_piece(const convex &piece, vec2 way, const convex &obstacle, convex_impact &impact) {
    for (size_t i = 0; obstacle.count > 1 && i < obstacle.count; i++) {
        vec2 start = obstacle.points[i],
             edge = vec2_sub(obstacle.points[i + 1 < obstacle.count ? i + 1 : 0], start);
        const vec2 *lead = std::min_element(piece.points, piece.points + piece.count, [&](vec2 a, vec2 b) {
            return vec2_cross(a, edge) < vec2_cross(b, edge);
        });
        double height = vec2_cross(vec2_sub(*lead, start), edge);
        if (height <= 0)
            continue;
        double length = vec2_length(edge), gap = height / length - piece.radius;
        vec2 normal = vec2_scale(vec2_left(edge), -1 / length);
        double closing = -vec2_dot(way, normal);
        if (gap > greater(closing, 0))
            return false;
        if (gap <= 0)
            continue;
        double along =
            vec2_dot(vec2_sub(vec2_add_scaled(*lead, way, gap / closing), start), edge) / (length * length);
        if (along >= 0 && along <= 1) {
            impact = {gap / closing, vec2_add_scaled(start, edge, along), normal};
            return true;
        }
    }
    return convex_sweep(&piece, way, &obstacle, &impact);
}

class Sweep {
public:
    Sweep(const physics_world &searched, physics_body_id id, const physics_move &asked)
        : world(searched), body(searched.bodies[id.slot].native), move(asked) {}

    physics_surface nearest = {INFINITY, {}, {}, 0, 0, false};

    void with_shapes() {
        if (stays_near_contacts())
            return meet_contacts();
        b2AABB bounds = {{FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX}};
        each_solid([&](b2Fixture *own) { bounds.Combine(swept(own)); });
        each_obstacle(world, bounds, body, [&](b2Fixture *fixture, int32 child) {
            each_solid([&](b2Fixture *own) {
                if (filters_agree(own, fixture) && b2TestOverlap(swept(own), fixture->GetAABB(child)))
                    meet(own, fixture, child);
            });
        });
    }
    void with_point() {
        each_obstacle(world, swept({narrow(move.from), narrow(move.from)}), body,
                      [&](b2Fixture *fixture, int32 child) {
                          bool solid = false;
                          each_solid([&](b2Fixture *own) { solid |= filters_agree(own, fixture); });
                          if (solid)
                              prick(fixture, child);
                      });
    }

private:
    const physics_world &world;
    b2Body *body;
    const physics_move &move;

    template <typename Visit>
    void each_solid(Visit visit) const {
        for (b2Fixture *own = body->GetFixtureList(); own; own = own->GetNext()) {
            if (!own->IsSensor())
                visit(own);
        }
    }
    b2AABB swept(const b2AABB &start) const {
        b2Vec2 way = narrow(vec2_scale(move.direction, move.length));
        return {start.lowerBound + b2Min(way, b2Vec2_zero), start.upperBound + b2Max(way, b2Vec2_zero)};
    }
    b2AABB swept(const b2Fixture *own) const {
        b2AABB start;
        own->GetShape()->ComputeAABB(&start,
                                     {body->GetPosition() + narrow(move.from), body->GetTransform().q}, 0);
        return swept(start);
    }

    // Box2D has a contact for all that is near a shape's loose box, which spares a search of its tree. That
    // is not yet so for a body that is watched, as it or a neighbour has just been placed.
    bool stays_near_contacts() const {
        const b2BroadPhase &tree = world.native->GetContactManager().m_broadPhase;
        b2Vec2 margin = {b2_aabbExtension,
                         b2_aabbExtension}; // which the other shape's box has, if it is static
        bool near = Body::of(body).watch == 0;
        each_solid([&](b2Fixture *own) {
            const b2AABB &loose = tree.GetFatAABB(shape_proxy(own, 0));
            near = near && b2AABB{loose.lowerBound - margin, loose.upperBound + margin}.Contains(swept(own));
        });
        return near;
    }

    void meet_contacts() {
        for (b2ContactEdge *edge = body->GetContactList(); edge; edge = edge->next) {
            b2Contact *contact = edge->contact;
            if (senses(contact))
                continue;
            if (contact->GetFixtureA()->GetBody() == body)
                meet(contact->GetFixtureA(), contact->GetFixtureB(), contact->GetChildIndexB());
            else
                meet(contact->GetFixtureB(), contact->GetFixtureA(), contact->GetChildIndexA());
        }
    }

    double facing(vec2 normal) const {
        return -vec2_dot(normal, move.direction);
    }

    // At a seam, a face counts before the next one's corner. The order of the search must decide no tie.
    auto rank(const physics_surface &each) const {
        return std::tuple(each.distance + (std::isinf(each.radius) ? 0 : resting_depth), -facing(each.normal),
                          each.tag);
    }
    void consider(b2Fixture *fixture, double distance, vec2 point, vec2 normal, double radius) {
        bool one_way = shape_label(fixture).one_way;
        physics_surface found = {distance, point, normal, radius, Body::of(fixture->GetBody()).tag, one_way};
        if (distance <= move.length && facing(normal) >= move.least_facing && rank(found) < rank(nearest) &&
            (!one_way || (is_topside(fixture, narrow(normal)) && !is_dropping(body))))
            nearest = found;
    }

    convex thinned(const b2Fixture *own, const b2Fixture *fixture) const {
        convex piece = shape_piece(own, 0, move.from);
        piece.radius += skin_of(own) + skin_of(fixture) - touching_depth;
        return piece;
    }
    bool is_passing_through(const b2Fixture *ledge, const convex &obstacle) const {
        bool through = false;
        each_solid([&](b2Fixture *own) {
            convex piece = thinned(own, ledge);
            convex_impact impact;
            through |= convex_sweep(&piece, {}, &obstacle, &impact);
        });
        return through;
    }

    void meet(b2Fixture *own, b2Fixture *fixture, int32 child) {
        const float lengthwise = 0.999F; // A capsule that goes that way leads with an end.
        if (capsule_alignment(own, narrow(move.direction)) > lengthwise)
            return;
        convex obstacle = shape_piece(fixture, child), piece = thinned(own, fixture);
        double length = move.length + overshoot, thickening = touching_depth - resting_depth;
        vec2 way = vec2_scale(move.direction, length);
        convex_impact impact;
        vec2 center = vec2_add(widen(body->GetWorldCenter()), move.from);
        if (is_behind(fixture, obstacle, center) || !sweep_piece(piece, way, obstacle, impact) ||
            (shape_label(fixture).one_way && is_passing_through(fixture, obstacle)))
            return;
        // Deep in another body, a head could seem to rest on its shoulders.
        if (impact.fraction == 0 && vec2_dot(vec2_sub(center, impact.point), impact.normal) < 0)
            return;
        double radius = curve_radius(obstacle, impact.normal);
        if (std::isinf(radius)) {
            impact.fraction -= thickening / greater(facing(impact.normal), 1e-6) / length;
        } else {
            piece.radius += thickening;
            convex_sweep(&piece, way, &obstacle, &impact);
            radius = curve_radius(obstacle, impact.normal);
        }
        if (!is_capsule_corner(own, narrow(impact.normal)))
            consider(fixture, greater(impact.fraction * length, 0), impact.point, impact.normal, radius);
    }

    void prick(b2Fixture *fixture, int32 child) {
        convex obstacle = shape_piece(fixture, child);
        vec2 way = vec2_scale(move.direction, move.length), normal{};
        double fraction = 0;
        convex_outcome outcome =
            convex_cast(&obstacle, move.from, vec2_add(move.from, way), &fraction, &normal);
        if (outcome == CONVEX_HIT)
            consider(fixture, fraction * move.length, vec2_add_scaled(move.from, way, fraction), normal,
                     INFINITY);
        else if (outcome == CONVEX_STARTED_INSIDE)
            consider(fixture, 0, move.from, {}, INFINITY);
    }
};

} // namespace
} // namespace physics

using namespace physics;

bool physics_body_sweep(const physics_world *world, physics_body_id id, const physics_move *move,
                        physics_surface *found) {
    Sweep sweep(*world, id, *move);
    sweep.with_shapes();
    *found = sweep.nearest;
    return found->distance <= move->length;
}

bool physics_body_probe(const physics_world *world, physics_body_id id, const physics_move *move,
                        physics_surface *found) {
    Sweep sweep(*world, id, *move);
    sweep.with_point();
    *found = sweep.nearest;
    return found->distance <= move->length;
}
