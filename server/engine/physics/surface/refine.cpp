// Puts each contact through the rules, just before Box2D solves it.

#include "meeting.hpp"

namespace physics {
namespace {

constexpr float sole_friction = 4;

bool is_underfoot(const Meeting &meeting, const physics_gait &gait) {
    const float alike = 0.6F; // the cosine between two normals of the same ground
    return b2Dot(meeting.where.normal, narrow(gait.normal)) < -alike;
}

bool grips(const Meeting &meeting, const physics_gait &gait) {
    return Body::of(meeting.other->GetBody()).slot == gait.ground.slot && is_underfoot(meeting, gait);
}

// A sweep does not see such a corner, so a walker would neither pass it nor step over it.
bool trips(const Meeting &meeting) {
    const physics_gait *gait = Body::of(meeting.own->GetBody()).gait.get();
    return gait && (gait->normal.x != 0 || gait->normal.y != 0) && !is_underfoot(meeting, *gait) &&
           corners_graze(meeting);
}

bool admits(const physics_world &world, Meeting &meeting, const b2Manifold &before) {
    return (meeting.own->GetBody()->GetType() == b2_dynamicBody || seam_admits(world, meeting)) &&
           !is_capsule_corner(meeting.own, meeting.where.normal) && !trips(meeting) &&
           (!shape_label(meeting.own).one_way || ledge_holds(world, meeting, before));
}

bool is_plain(b2Fixture *fixture) {
    ShapeLabel label = shape_label(fixture);
    return !label.one_way && !label.capsule && !Body::of(fixture->GetBody()).gait;
}

void refine(const physics_world &world, b2Contact *contact, const b2Manifold &before) {
    b2Fixture *a = contact->GetFixtureA(), *b = contact->GetFixtureB();
    if (is_plain(a) && is_plain(b) && !seam_is_possible(contact))
        return;
    Meeting meeting(contact);
    for (int side = 0; side < 2; side++, meeting.turn_round()) {
        if (!admits(world, meeting, before))
            return contact->SetEnabled(false);
    }
    bool gripped = false;
    for (int side = 0; side < 2 && !gripped; side++, meeting.turn_round()) {
        if (const physics_gait *gait = Body::of(meeting.own->GetBody()).gait.get()) {
            gripped = grips(meeting, *gait);
            contact->SetFriction(gripped ? sole_friction : 0);
            contact->SetTangentSpeed(gripped ? float(gait->speed) : 0);
        }
    }
}

} // namespace
} // namespace physics

using namespace physics;

void physics_world_refine_contacts(physics_world *world) {
    world->touches.refine = [world](b2Contact *contact, const b2Manifold &before) {
        refine(*world, contact, before);
    };
    world->native->SetContactListener(&world->touches);
}
