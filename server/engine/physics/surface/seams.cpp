// Lets bodies slide over shapes that abut.
//
// Box2D collides each pair of shapes alone, and a body rests slightly sunk in. So at a seam it meets a corner
// that the next shape hides, with a normal that the whole surface has nowhere. That is so when an edge of the
// neighbour leaves the corner along the normal.

#include "meeting.hpp"

#include <optional>

namespace physics {
namespace {

constexpr double reach = 0.06; // m between a hidden corner and the corner that catches on it
constexpr double gap = 0.01;   // m between shapes that count as abutting
constexpr double bend = 0.02;  // the sine of an angle that counts as none

// Of a surface, as it leaves a corner.
struct Edge {
    vec2 along, normal;
};

Edge edge_between(vec2 from, vec2 to) {
    vec2 along = vec2_scale(vec2_sub(to, from), 1 / vec2_distance(from, to));
    return {along, vec2_scale(vec2_left(along), -1)};
}

std::optional<size_t> corner_near(const convex &piece, vec2 point) {
    std::optional<size_t> found;
    double least = reach * reach;
    for (size_t i = 0; i < piece.count; i++) {
        vec2 offset = vec2_sub(piece.points[i], point);
        if (vec2_dot(offset, offset) < least) {
            least = vec2_dot(offset, offset);
            found = i;
        }
    }
    return found;
}

// Box2D smooths the corners within a chain.
bool is_within_chain(const Meeting &meeting, size_t corner) {
    if (meeting.own->GetType() != b2Shape::e_chain)
        return false;
    b2EdgeShape edge;
    static_cast<b2ChainShape *>(meeting.own->GetShape())->GetChildEdge(&edge, meeting.own_child);
    return corner == 0 ? edge.m_vertex0 != edge.m_vertex2 : edge.m_vertex3 != edge.m_vertex1;
}

// Finds an edge of a neighbour that faces the mover, and runs from the corner along the contact's normal.
std::optional<Edge> find_cover(const physics_world &world, const Meeting &meeting, vec2 corner, vec2 inner) {
    std::optional<Edge> cover;
    // A polygon rocks, but a circle's normal is exact.
    double least = meeting.other->GetType() == b2Shape::e_circle ? bend / 20 : bend;
    b2AABB bounds = {narrow(vec2_sub(corner, {gap, gap})), narrow(vec2_add(corner, {gap, gap}))};
    each_obstacle(world, bounds, meeting.other->GetBody(), [&](b2Fixture *neighbour, int32 child) {
        if (neighbour->GetBody()->GetType() == b2_dynamicBody || neighbour == meeting.own ||
            !filters_agree(neighbour, meeting.other))
            return;
        convex piece = shape_piece(neighbour, child);
        for (size_t i = 0; piece.count > 1 && i < piece.count; i++) {
            convex side = {{piece.points[i], piece.points[(i + 1) % piece.count]}, 2, 0};
            Edge edge = edge_between(side.points[0], side.points[1]);
            double heading = vec2_dot(edge.along, widen(meeting.where.normal));
            edge.along = vec2_scale(edge.along, heading > 0 ? 1 : -1);
            if (fabs(heading) > least && vec2_dot(edge.normal, vec2_sub(inner, corner)) > 0 &&
                vec2_dot(edge.along, vec2_sub(side.points[heading > 0], corner)) > gap &&
                vec2_distance(convex_nearest(&side, corner), corner) <= gap &&
                (!shape_label(neighbour).one_way || is_topside(neighbour, narrow(edge.normal))))
                cover = edge;
        }
    });
    return cover;
}

// The normal of the piece's own face that carries the surface on from the cover.
vec2 continuation(const convex &piece, size_t corner, const Edge &cover) {
    vec2 here = piece.points[corner];
    return vec2_cross(cover.along, cover.normal) > 0
               ? edge_between(here, piece.points[(corner + 1) % piece.count]).normal
               : edge_between(piece.points[(corner + piece.count - 1) % piece.count], here).normal;
}

// Makes it a contact between a face of `own` and a corner of the other.
void aim(Meeting &meeting, vec2 on_face, vec2 normal, vec2 corner) {
    b2Manifold &manifold = *meeting.contact->GetManifold();
    bool first = meeting.own == meeting.contact->GetFixtureA();
    manifold.type = first ? b2Manifold::e_faceA : b2Manifold::e_faceB;
    manifold.localNormal = meeting.own->GetBody()->GetLocalVector(narrow(normal));
    manifold.localPoint = meeting.own->GetBody()->GetLocalPoint(narrow(on_face));
    manifold.pointCount = 1;
    manifold.points[0] = {meeting.other->GetBody()->GetLocalPoint(narrow(corner)), 0, 0, {}};
    meeting.contact->GetWorldManifold(&meeting.where);
    meeting.where.normal = narrow(normal);
}

bool is_narrow(const b2Manifold &manifold) {
    return manifold.pointCount == 1 ||
           b2DistanceSquared(manifold.points[0].localPoint, manifold.points[1].localPoint) < reach * reach;
}

// Whether all of `first` comes before all of `second`, in that direction.
bool precedes(const convex &first, const convex &second, vec2 direction) {
    for (size_t i = 0; i < first.count; i++) {
        for (size_t k = 0; k < second.count; k++) {
            if (vec2_dot(vec2_sub(second.points[k], first.points[i]), direction) <= 0)
                return false;
        }
    }
    return true;
}

} // namespace

bool seam_is_possible(b2Contact *contact) {
    return is_narrow(*contact->GetManifold()) &&
           (contact->GetFixtureA()->GetBody()->GetType() != b2_dynamicBody ||
            contact->GetFixtureB()->GetBody()->GetType() != b2_dynamicBody);
}

bool corners_graze(const Meeting &meeting) {
    if (meeting.own->GetType() == b2Shape::e_circle || meeting.other->GetType() == b2Shape::e_circle ||
        !is_narrow(*meeting.contact->GetManifold()))
        return false;
    convex one = shape_piece(meeting.own, meeting.own_child),
           another = shape_piece(meeting.other, meeting.other_child);
    vec2 across = vec2_left(widen(meeting.where.normal));
    return precedes(one, another, across) || precedes(another, one, across);
}

bool seam_admits(const physics_world &world, Meeting &meeting) {
    if (meeting.own->GetType() == b2Shape::e_circle || !seam_is_possible(meeting.contact))
        return true;
    convex piece = shape_piece(meeting.own, meeting.own_child);
    std::optional<size_t> corner = corner_near(piece, widen(meeting.where.points[0]));
    if (!corner || is_within_chain(meeting, *corner))
        return true;
    vec2 hidden = piece.points[*corner], inner{};
    convex mover = shape_piece(meeting.other, 0);
    std::optional<size_t> caught = corner_near(mover, hidden);
    if (mover.count > 1 ? !caught : vec2_distance(convex_nearest(&piece, mover.points[0]), hidden) > 1e-6)
        return true;
    for (size_t i = 0; i < mover.count; i++)
        inner = vec2_add_scaled(inner, mover.points[i], 1 / double(mover.count));
    std::optional<Edge> cover = find_cover(world, meeting, hidden, inner);
    if (!cover)
        return true;

    // Where the surface turns towards a polygon, as at the foot of a ramp, the next face has to be met now.
    vec2 normal = continuation(piece, *corner, *cover);
    if (mover.count == 1 || vec2_dot(normal, cover->along) <= bend)
        return false;
    aim(meeting, hidden, normal, mover.points[*caught]);
    return meeting.depth() > -gap;
}

} // namespace physics
