// Finds the bodies that enter and leave sensors.
//
// Overlaps are listed afresh whenever one may have changed, and compared with the last list, so entries and
// exits alternate whatever happens between. Box2D tests a sensor only at the start of each step, so what went
// right through one is found by sweeping the two along their paths.

#include "shape.hpp"

#include <box2d/b2_time_of_impact.h>
#include <tuple>

// b2Body still names this class as a friend, though Box2D no longer has it.
class b2RopeJoint {
public:
    static const b2Sweep &sweep_of(const b2Body *body) {
        return body->m_sweep;
    }
};

namespace physics {
namespace {

using Waypoint = Sensors::Waypoint;

bool by_tags(const physics_overlap &x, const physics_overlap &y) {
    return std::tie(x.sensor, x.visitor) < std::tie(y.sensor, y.visitor);
}

// Leaves one for each pair of bodies: that of their lowest shapes.
void sort_overlaps(std::vector<physics_overlap> &list) {
    std::sort(list.begin(), list.end(), [](const physics_overlap &x, const physics_overlap &y) {
        return std::tie(x.sensor, x.visitor, x.sensor_shape, x.visitor_shape) <
               std::tie(y.sensor, y.visitor, y.sensor_shape, y.visitor_shape);
    });
    auto same = [](const physics_overlap &x, const physics_overlap &y) { return !by_tags(x, y); };
    list.erase(std::unique(list.begin(), list.end(), same), list.end());
}

bool includes(const std::vector<physics_overlap> &sorted, const physics_overlap &pair) {
    return std::binary_search(sorted.begin(), sorted.end(), pair, by_tags);
}

// Calls `visit` with each contact of a sensor and a solid shape, and what it would be as an overlap.
template <typename Visit>
void each_candidate(const Sensors &sensors, Visit visit) {
    for (const Body *body : sensors.bodies.items) {
        for (b2ContactEdge *edge = body->native->GetContactList(); edge; edge = edge->next) {
            b2Fixture *own = edge->contact->GetFixtureA(), *other = edge->contact->GetFixtureB();
            if (own->GetBody() != body->native)
                std::swap(own, other);
            if (own->IsSensor() && !other->IsSensor())
                visit(edge->contact, physics_overlap{body->tag, Body::of(edge->other).tag,
                                                     shape_label(own).source, shape_label(other).source});
        }
    }
}

void find_crossings(Sensors &sensors) {
    std::vector<physics_overlap> &earlier = sensors.earlier, &overlaps = sensors.overlaps;
    earlier.swap(overlaps);
    overlaps.clear();
    each_candidate(sensors, [&](const b2Contact *contact, const physics_overlap &pair) {
        if (contact->IsTouching())
            overlaps.push_back(pair);
    });
    sort_overlaps(overlaps);
    auto then = earlier.begin(), now = overlaps.begin();
    while (then != earlier.end() || now != overlaps.end()) {
        if (then == earlier.end() || (now != overlaps.end() && by_tags(*now, *then))) {
            sensors.crossings.push_back({*now++, true});
        } else if (now == overlaps.end() || by_tags(*then, *now)) {
            sensors.crossings.push_back({*then++, false});
        } else {
            ++now;
            ++then;
        }
    }
    sensors.stale = false;
}

// Until the step's results are read, a body's state is where it started.
Waypoint start_of(const Body &body) {
    b2Transform pose(narrow(body.state.position), b2Rot(float(body.state.angle)));
    return {body.slot, 0, b2Mul(pose, body.native->GetLocalCenter()), float(body.state.angle)};
}

bool by_body_and_time(const Waypoint &x, const Waypoint &y) {
    return std::tie(x.slot, x.time) < std::tie(y.slot, y.time);
}

// A body's way through the last step, one straight leg at a time.
class Path {
public:
    Path(const Sensors &sensors, b2Body *moved)
        : body(moved), to(start_of(Body::of(moved))), end(sensors.bounces.end()),
          next(std::lower_bound(sensors.bounces.begin(), end, to, by_body_and_time)) {}

    // Goes on to the leg that follows that time, and returns when the leg ends.
    float seek(float time) {
        while (to.time <= time) {
            from = to;
            bool bounces = next != end && next->slot == from.slot;
            to = bounces ? *next++ : Waypoint{from.slot, 1, body->GetWorldCenter(), body->GetAngle()};
        }
        return to.time;
    }
    b2Sweep between(float start, float stop) const {
        float first = (start - from.time) / (to.time - from.time),
              last = (stop - from.time) / (to.time - from.time), turn = to.angle - from.angle;
        b2Vec2 way = to.center - from.center;
        return {body->GetLocalCenter(),    from.center + first * way, from.center + last * way,
                from.angle + first * turn, from.angle + last * turn,  0};
    }

private:
    const b2Body *body;
    Waypoint from{}, to;
    std::vector<Waypoint>::const_iterator end, next;
};

bool met_on_the_way(const Sensors &sensors, b2Contact *contact) {
    b2TOIInput input;
    input.proxyA.Set(contact->GetFixtureA()->GetShape(), contact->GetChildIndexA());
    input.proxyB.Set(contact->GetFixtureB()->GetShape(), contact->GetChildIndexB());
    input.proxyA.m_radius +=
        2.5F * b2_linearSlop; // Box2D looks for an overlap of 3 slops, give or take 0.25.
    input.tMax = 1;
    Path a(sensors, contact->GetFixtureA()->GetBody()), b(sensors, contact->GetFixtureB()->GetBody());
    float start = 0;
    while (start < 1) {
        float stop = std::min(a.seek(start), b.seek(start));
        input.sweepA = a.between(start, stop);
        input.sweepB = b.between(start, stop);
        b2TOIOutput output;
        b2TimeOfImpact(&output, &input);
        if (output.state == b2TOIOutput::e_touching || output.state == b2TOIOutput::e_overlapped)
            return true;
        start = stop;
    }
    return false;
}

bool overlaps_now(b2Contact *contact) {
    const b2Fixture *a = contact->GetFixtureA(), *b = contact->GetFixtureB();
    return b2TestOverlap(a->GetShape(), contact->GetChildIndexA(), b->GetShape(), contact->GetChildIndexB(),
                         a->GetBody()->GetTransform(), b->GetBody()->GetTransform());
}

// Box2D has made a contact wherever two bounding boxes met during the step. A body that is in a sensor at
// either end of the step is left to find_crossings.
void find_passages(Sensors &sensors) {
    std::sort(sensors.bounces.begin(), sensors.bounces.end(), by_body_and_time);
    sensors.passed.clear();
    sensors.arrived.clear();
    each_candidate(sensors, [&](b2Contact *contact, const physics_overlap &pair) {
        bool moved =
            contact->GetFixtureA()->GetBody()->IsAwake() || contact->GetFixtureB()->GetBody()->IsAwake();
        if (!moved || contact->IsTouching() || includes(sensors.overlaps, pair))
            return;
        if (overlaps_now(contact))
            sensors.arrived.push_back(pair);
        else if (met_on_the_way(sensors, contact))
            sensors.passed.push_back(pair);
    });
    sort_overlaps(sensors.passed);
    sort_overlaps(sensors.arrived);
    for (const physics_overlap &pair : sensors.passed) {
        if (!includes(sensors.arrived, pair))
            sensors.crossings.insert(sensors.crossings.end(), {{pair, true}, {pair, false}});
    }
}

bool has_sensor(const Body &body) {
    const b2Fixture *fixture = body.native->GetFixtureList();
    while (fixture && !fixture->IsSensor())
        fixture = fixture->GetNext();
    return fixture != nullptr;
}

} // namespace

// Continuous collision moves the start of a body's sweep up to each impact. Until then, the sweep starts
// where the body did, and its time is left over from an earlier step.
void sensors_note_bounce(Sensors &sensors, b2Contact *contact) {
    for (b2Body *native : {contact->GetFixtureA()->GetBody(), contact->GetFixtureB()->GetBody()}) {
        const b2Sweep &sweep = b2RopeJoint::sweep_of(native);
        if (native->GetType() != b2_dynamicBody || sweep.alpha0 == 0)
            continue;
        Waypoint start = start_of(Body::of(native));
        if (b2Distance(sweep.c0, start.center) > b2_linearSlop || sweep.a0 != start.angle)
            sensors.bounces.push_back({start.slot, sweep.alpha0, sweep.c0, sweep.a0});
    }
}

void sensors_after_step(physics_world &world) {
    Sensors &sensors = world.touches.sensors;
    sensors.crossings.clear();
    if (sensors.stale)
        find_crossings(sensors);
    if (sensors.sweeping)
        find_passages(sensors);
}

void sensors_resume(physics_world &world, const physics_overlap *overlaps, size_t count) {
    world.touches.sensors.overlaps.assign(overlaps, overlaps + count);
    sort_overlaps(world.touches.sensors.overlaps);
}

void sensors_add_body(physics_world &world, Body &body) {
    if (has_sensor(body))
        world.touches.sensors.bodies.add(body);
}

void sensors_forget_body(physics_world &world, const Body &body) {
    if (has_sensor(body))
        world.touches.sensors.bodies.remove(body);
}

} // namespace physics

const physics_overlap *physics_world_overlaps(const physics_world *world, size_t *count) {
    *count = world->touches.sensors.overlaps.size();
    return world->touches.sensors.overlaps.data();
}
