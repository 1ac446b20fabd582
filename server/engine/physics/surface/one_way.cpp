// Shapes that stop only what comes from their body's +y side.
//
// A ledge takes hold of what arrives on top of it, and keeps hold however hard that is pressed in. What is
// on its way through is left alone until it is clear, so it is never thrown out.

#include "meeting.hpp"

namespace physics {
namespace {

constexpr float shallow = 0.025F; // m; two polygons that are placed edge to edge are 2 cm into their skins
constexpr float rising = 0.1F;    // m/s

// A contact has no user data, but it has flags to spare.
struct Hold : b2Contact {
    static constexpr uint32 flag = 0x8000;

    static bool is_on(const b2Contact *contact) {
        return contact->*&Hold::m_flags & flag;
    }
    static bool set(b2Contact *contact, bool held) {
        uint32 &flags = contact->*&Hold::m_flags;
        flags = held ? flags | flag : flags & ~flag;
        return held;
    }
};

// Box2D does not see what is mostly behind a chain.
bool is_deep_in(const Meeting &passage) {
    if (passage.contact->IsTouching())
        return !Hold::is_on(passage.contact) && passage.depth() > shallow;
    if (passage.own->GetType() != b2Shape::e_chain)
        return false;
    convex piece = shape_piece(passage.other, 0), edge = shape_piece(passage.own, passage.own_child);
    piece.radius -= shallow;
    convex_impact impact;
    return convex_sweep(&piece, {}, &edge, &impact);
}

// A head that has come through is no foot to stand on.
bool is_partly_through(const Meeting &meeting) {
    bool through = false;
    each_edge(meeting.other->GetBody()->GetContactList(), [&](const b2ContactEdge &edge) {
        if (edge.other != meeting.own->GetBody() || edge.contact == meeting.contact || senses(edge.contact))
            return;
        Meeting passage(edge.contact);
        if (passage.own->GetBody() != edge.other)
            passage.turn_round();
        through |= shape_label(passage.own).source == shape_label(meeting.own).source && is_deep_in(passage);
    });
    return through;
}

bool is_arriving(const physics_world &world, const Meeting &meeting) {
    b2Vec2 point = meeting.where.points[0];
    float approach = b2Dot(meeting.own->GetBody()->GetLinearVelocityFromWorldPoint(point) -
                               meeting.other->GetBody()->GetLinearVelocityFromWorldPoint(point),
                           meeting.where.normal);
    // Only dynamic bodies meet without continuous collision, and so a whole step late.
    bool late = meeting.own->GetBody()->GetType() == b2_dynamicBody;
    return approach > -rising && meeting.depth() <= shallow + (late ? approach * world.def.dt : 0) &&
           !is_partly_through(meeting);
}

} // namespace

bool ledge_holds(const physics_world &world, const Meeting &meeting, const b2Manifold &before) {
    bool held = before.pointCount > 0 && Hold::is_on(meeting.contact);
    return Hold::set(meeting.contact, is_topside(meeting.own, meeting.where.normal) &&
                                          !is_dropping(meeting.other->GetBody()) &&
                                          (held || is_arriving(world, meeting)));
}

} // namespace physics
