// Turns Box2D's callbacks about pairs of shapes into events about pairs of bodies.
//
// Contacts are noted during a step and summed after it. Sensors' overlaps are listed afresh whenever one may
// have changed, and compared with the last list, so entries and exits alternate whatever happens between.

#include "internal.hpp"

#include <cfloat>
#include <tuple>

namespace physics {
namespace {

// Either body's list has them all, and one of the lists may be very long.
int count_touching(b2Body *a, b2Body *b) {
    auto counts = [](const b2ContactEdge *edge, const b2Body *other) {
        return edge->other == other && is_solid(edge->contact);
    };
    int from_a = 0, from_b = 0;
    const b2ContactEdge *of_a = a->GetContactList(), *of_b = b->GetContactList();
    for (; of_a && of_b; of_a = of_a->next, of_b = of_b->next) {
        from_a += counts(of_a, b);
        from_b += counts(of_b, a);
    }
    return of_a ? from_b : from_a;
}

void sum_contacts(Touches &touches) {
    using Note = Touches::Note;
    std::vector<Note> &notes = touches.notes;
    std::sort(notes.begin(), notes.end(), [](const Note &x, const Note &y) {
        return std::tie(x.contact.a, x.contact.b, x.order) < std::tie(y.contact.a, y.contact.b, y.order);
    });
    for (size_t first = 0, end = 0; first < notes.size(); first = end) {
        const Note *began = nullptr;
        int change = 0;
        double impulse = 0;
        for (; end < notes.size() && notes[end].a == notes[first].a && notes[end].b == notes[first].b;
             end++) {
            if (!began && notes[end].change > 0)
                began = &notes[end];
            change += notes[end].change;
            impulse += notes[end].contact.impulse;
        }
        if (began && count_touching(began->a, began->b) == change) { // None touched before.
            touches.contacts.push_back(began->contact);
            touches.contacts.back().impulse = lesser(impulse, FLT_MAX);
        }
    }
}

void sort_overlaps(std::vector<Touches::Overlap> &overlaps) {
    std::sort(overlaps.begin(), overlaps.end());
    overlaps.erase(std::unique(overlaps.begin(), overlaps.end()), overlaps.end());
}

void list_overlaps(Touches &touches) {
    std::vector<Touches::Overlap> &overlaps = touches.overlaps;
    overlaps.clear();
    for (const Body *body : touches.sensing.items) {
        for (b2ContactEdge *edge = body->native->GetContactList(); edge; edge = edge->next) {
            b2Fixture *own = edge->contact->GetFixtureA(), *other = edge->contact->GetFixtureB();
            if (own->GetBody() != body->native)
                std::swap(own, other);
            if (edge->contact->IsTouching() && own->IsSensor() && !other->IsSensor())
                overlaps.emplace_back(body->tag, Body::of(edge->other).tag);
        }
    }
    sort_overlaps(overlaps);
}

void find_crossings(Touches &touches) {
    touches.earlier.swap(touches.overlaps);
    list_overlaps(touches);
    auto then = touches.earlier.begin(), now = touches.overlaps.begin();
    while (then != touches.earlier.end() || now != touches.overlaps.end()) {
        bool entered = then == touches.earlier.end() || (now != touches.overlaps.end() && *now < *then);
        if (!entered && now != touches.overlaps.end() && *now == *then) {
            ++now;
            ++then;
            continue;
        }
        Touches::Overlap pair = entered ? *now++ : *then++;
        touches.crossings.push_back({pair.first, pair.second, entered});
    }
    touches.stale = false;
}

bool has_sensor(const Body &body) {
    const b2Fixture *fixture = body.native->GetFixtureList();
    while (fixture && !fixture->IsSensor())
        fixture = fixture->GetNext();
    return fixture != nullptr;
}

} // namespace

physics_contact &Touches::note(b2Contact *contact, int change) {
    b2Body *a = contact->GetFixtureA()->GetBody(), *b = contact->GetFixtureB()->GetBody();
    if (Body::of(a).tag > Body::of(b).tag)
        std::swap(a, b);
    notes.push_back({{Body::of(a).tag, Body::of(b).tag, {}, {}, 0}, a, b, change, notes.size()});
    return notes.back().contact;
}

void Touches::BeginContact(b2Contact *contact) {
    stale |= senses(contact);
    if (!wanted || senses(contact))
        return;
    Body &a = Body::of(contact->GetFixtureA()->GetBody()), &b = Body::of(contact->GetFixtureB()->GetBody());
    a.met = b.met = step;
    b2WorldManifold where;
    contact->GetWorldManifold(&where);
    physics_contact &begun = note(contact, 1);
    vec2 last = widen(where.points[contact->GetManifold()->pointCount - 1]);
    begun.point = vec2_scale(vec2_add(widen(where.points[0]), last), 0.5);
    begun.normal = vec2_scale(widen(where.normal), begun.a == a.tag ? 1 : -1);
}

// Box2D also calls this between steps, when a body is destroyed.
void Touches::EndContact(b2Contact *contact) {
    stale |= senses(contact);
    if (wanted && step != 0 && !senses(contact))
        note(contact, -1);
}

void Touches::PostSolve(b2Contact *contact, const b2ContactImpulse *impulse) {
    if (notes.empty() || Body::of(contact->GetFixtureA()->GetBody()).met != step ||
        Body::of(contact->GetFixtureB()->GetBody()).met != step)
        return;
    physics_contact &solved = note(contact, 0);
    for (int32 i = 0; i < impulse->count; i++)
        solved.impulse += impulse->normalImpulses[i];
}

void touches_before_step(physics_world &world) {
    Touches &touches = world.touches;
    touches.step = world.steps + 1;
    touches.notes.clear();
    world.native->SetContactListener(touches.wanted || !touches.sensing.items.empty() ? &touches : nullptr);
}

void touches_after_step(physics_world &world) {
    Touches &touches = world.touches;
    touches.step = 0;
    touches.contacts.clear();
    touches.crossings.clear();
    sum_contacts(touches);
    if (touches.stale)
        find_crossings(touches);
}

void touches_resume(physics_world &world, const physics_overlap *overlaps, size_t count) {
    for (size_t i = 0; i < count; i++)
        world.touches.overlaps.emplace_back(overlaps[i].sensor, overlaps[i].visitor);
    sort_overlaps(world.touches.overlaps);
}

void touches_add_body(physics_world &world, Body &body) {
    if (has_sensor(body))
        world.touches.sensing.add(body);
}

void touches_forget_body(physics_world &world, const Body &body) {
    if (has_sensor(body))
        world.touches.sensing.remove(body);
}

} // namespace physics

void physics_world_report_contacts(physics_world *world, bool wanted) {
    world->touches.wanted = wanted;
}

size_t physics_world_overlap_count(const physics_world *world) {
    return world->touches.overlaps.size();
}

physics_overlap physics_world_overlap_at(const physics_world *world, size_t index) {
    return {world->touches.overlaps[index].first, world->touches.overlaps[index].second};
}
