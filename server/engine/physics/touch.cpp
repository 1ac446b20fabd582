// Turns Box2D's callbacks about pairs of shapes into events about pairs of bodies.
//
// Contacts are noted during a step, and summed after it against the list of bodies that touched before. Two
// bodies begin to touch once the solver has acted between them, so a contact that is disabled is no news.

#include "shape.hpp"

#include <cfloat>
#include <tuple>
#include <unordered_map>

namespace physics {
namespace {

using Note = Touches::Note;

bool by_tags(const physics_contact &x, const physics_contact &y) {
    return std::tie(x.a, x.b) < std::tie(y.a, y.b);
}

// Either body's list has them all, and one of the lists may be very long.
bool still_touch(const physics_world &world, const Note &note) {
    const Body *a = world.bodies.peek(note.slot_a - 1), *b = world.bodies.peek(note.slot_b - 1);
    if (!a || !b || a->tag != note.contact.a || b->tag != note.contact.b)
        return false;
    const b2ContactEdge *of_a = a->native->GetContactList(), *of_b = b->native->GetContactList();
    for (; of_a && of_b; of_a = of_a->next, of_b = of_b->next) {
        if ((of_a->other == b->native && is_solid(of_a->contact)) ||
            (of_b->other == a->native && is_solid(of_b->contact)))
            return true;
    }
    return false;
}

Note note_of(b2Contact *contact, Note::Kind kind, size_t order) {
    b2Fixture *a = contact->GetFixtureA(), *b = contact->GetFixtureB();
    if (Body::of(a->GetBody()).tag > Body::of(b->GetBody()).tag)
        std::swap(a, b);
    const Body &first = Body::of(a->GetBody()), &second = Body::of(b->GetBody());
    physics_contact about = {first.tag, second.tag, shape_label(a).source, shape_label(b).source, {}, {}, 0};
    return {about, first.slot, second.slot, contact, kind, order};
}

// Returns null if the two bodies touched before this step.
physics_contact *note_news(Touches &touches, b2Contact *contact, Note::Kind kind) {
    Note note = note_of(contact, kind, touches.notes.size());
    if (std::binary_search(touches.touching.begin(), touches.touching.end(), note.contact, by_tags))
        return nullptr;
    b2WorldManifold where;
    contact->GetWorldManifold(&where);
    vec2 last = widen(where.points[contact->GetManifold()->pointCount - 1]);
    bool same_way = note.contact.a == Body::of(contact->GetFixtureA()->GetBody()).tag;
    note.contact.point = vec2_scale(vec2_add(widen(where.points[0]), last), 0.5);
    note.contact.normal = vec2_scale(widen(where.normal), same_way ? 1 : -1);
    return &touches.notes.emplace_back(note).contact;
}

// What the notes about one pair of bodies come to.
struct Summary {
    const Note *began = nullptr, *ended = nullptr;
    bool solved = false;
    double impulse = 0;

    void add(const Note &note) {
        if (note.kind == Note::ENDED)
            ended = &note;
        else if (!began && (note.kind == Note::SOLVED || note.native->IsEnabled()))
            began = &note;
        solved |= note.kind == Note::SOLVED;
        impulse += note.contact.impulse;
    }
};

void sum_notes(physics_world &world) {
    Touches &touches = world.touches;
    std::vector<Note> &notes = touches.notes;
    std::sort(notes.begin(), notes.end(), [](const Note &x, const Note &y) {
        return std::tie(x.contact.a, x.contact.b, x.order) < std::tie(y.contact.a, y.contact.b, y.order);
    });
    touches.next.clear();
    auto old = touches.touching.begin();
    for (size_t first = 0, end = 0; first < notes.size(); first = end) {
        Summary sum;
        for (; end < notes.size() && !by_tags(notes[first].contact, notes[end].contact); end++)
            sum.add(notes[end]);
        for (; old != touches.touching.end() && by_tags(*old, notes[first].contact); ++old)
            touches.next.push_back(*old);
        if (old != touches.touching.end() && !by_tags(notes[first].contact, *old)) {
            touches.next.push_back(*old++);
        } else if (sum.solved) {
            touches.begun.emplace_back(sum.began->contact).impulse = lesser(sum.impulse, FLT_MAX);
            touches.next.push_back(touches.begun.back());
        } else {
            continue;
        }
        if (sum.ended && !still_touch(world, *sum.ended)) {
            touches.ended.emplace_back(sum.ended->contact).impulse = touches.next.back().impulse;
            touches.next.pop_back();
        }
    }
    touches.next.insert(touches.next.end(), old, touches.touching.end());
    touches.touching.swap(touches.next);
    notes.clear();
}

// Bodies that met while nobody asked count as having met with no impulse.
void list_touching(physics_world &world) {
    std::vector<physics_contact> &touching = world.touches.touching;
    for (b2Contact *contact = world.native->GetContactList(); contact; contact = contact->GetNext()) {
        if (is_solid(contact))
            touching.push_back(note_of(contact, Note::BEGAN, 0).contact);
    }
    std::stable_sort(touching.begin(), touching.end(), by_tags);
    auto same = [](const physics_contact &x, const physics_contact &y) { return !by_tags(x, y); };
    touching.erase(std::unique(touching.begin(), touching.end(), same), touching.end());
}

} // namespace

void Touches::BeginContact(b2Contact *contact) {
    if (senses(contact))
        sensors.stale = true;
    else if (listed)
        note_news(*this, contact, Note::BEGAN);
}

// Box2D also calls this between steps, when a body is destroyed.
void Touches::EndContact(b2Contact *contact) {
    if (senses(contact))
        sensors.stale = true;
    else if (listed)
        notes.push_back(note_of(contact, Note::ENDED, notes.size()));
}

void Touches::PreSolve(b2Contact *contact, const b2Manifold *before) {
    if (refine)
        refine(contact, *before);
}

void Touches::PostSolve(b2Contact *contact, const b2ContactImpulse *impulse) {
    if (notes_strikes)
        Body::of(contact->GetFixtureA()->GetBody()).struck_in =
            Body::of(contact->GetFixtureB()->GetBody()).struck_in = step;
    if (sensors.sweeping)
        sensors_note_bounce(sensors, contact);
    physics_contact *solved = listed ? note_news(*this, contact, Note::SOLVED) : nullptr;
    for (int32 i = 0; solved && i < impulse->count; i++)
        solved->impulse += impulse->normalImpulses[i];
}

void touches_before_step(physics_world &world) {
    Touches &touches = world.touches;
    bool has_sensors = !touches.sensors.bodies.items.empty();
    if (touches.wanted && !touches.listed)
        list_touching(world);
    touches.listed = touches.wanted;
    touches.step = world.steps + 1;
    touches.sensors.sweeping = has_sensors && world.def.sensors_see_all;
    touches.sensors.bounces.clear();
    world.native->SetContactListener(touches.wanted || has_sensors || touches.refine ? &touches : nullptr);
}

void touches_after_step(physics_world &world) {
    Touches &touches = world.touches;
    touches.begun.clear();
    touches.ended.clear();
    if (!touches.notes.empty())
        sum_notes(world);
    sensors_after_step(world);
}

void touches_doubt(physics_world &world) {
    Touches &touches = world.touches;
    std::unordered_map<uint32_t, uint32_t> slots; // by tag; 0 for a body that is gone
    world.bodies.each([&](const Body &body) { slots[body.tag] = body.slot; });
    touches.notes.clear();
    for (const physics_contact &pair : touches.touching)
        touches.notes.push_back(
            {pair, slots[pair.a], slots[pair.b], nullptr, Note::ENDED, touches.notes.size()});
}

} // namespace physics

using namespace physics;

void physics_world_report_contacts(physics_world *world, bool wanted) {
    Touches &touches = world->touches;
    touches.wanted = wanted;
    if (!wanted) {
        touches.listed = false;
        touches.touching.clear();
        touches.notes.clear();
    }
}

void physics_world_copy_contacts(physics_world *world, const physics_world *original) {
    world->touches.listed = original->touches.listed;
    world->touches.touching = original->touches.touching;
    touches_doubt(*world);
}

void physics_world_note_strikes(physics_world *world) {
    world->touches.notes_strikes = true;
}

bool physics_body_was_struck(const physics_world *world, physics_body_id id) {
    return world->bodies[id.slot].struck_in == world->steps;
}
