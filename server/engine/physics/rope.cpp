// Keeps chains of links from stretching.
//
// Box2D solves one joint at a time, so a light link passes on only a sliver of a heavy pull, and a chain
// under tension shakes itself apart. Tethers take that tension: hidden joints, each as long as the links that
// it spans are end to end, so they forbid nothing that those allow. One ties a heavy body to whatever its
// light links lead to, and others tie every few links to the ends of their rope.

#include "shape.hpp"

namespace physics {
namespace {

constexpr double tether_ratio = 4;       // A body is a light link to one that is so many times heavier.
constexpr double shortest_tether = 0.05; // m; a distance joint also keeps its ends a little apart
constexpr double longest_drop = 3;       // m under a load, in which to look for a bridge
constexpr size_t tether_spacing = 4;     // joints
constexpr size_t most_links = 512, most_ends = 8; // that bound a search

// m: the furthest that a joint lets its anchors part.
double play_of(const physics_joint_def &def) {
    if (def.type == PHYSICS_REVOLUTE || def.type == PHYSICS_WELD)
        return 0;
    if (def.limited)
        return greater(fabs(def.lower), fabs(def.upper));
    return def.type == PHYSICS_DISTANCE && def.frequency == 0 ? def.length : INFINITY;
}

// Whether keeping its anchors together is all that it does.
bool only_pulls(const physics_joint_def &def) {
    if (def.type == PHYSICS_REVOLUTE)
        return !def.limited && def.max_torque == 0;
    return def.type == PHYSICS_DISTANCE && def.frequency == 0;
}

vec2 anchor_on(const Joint &joint, const Body &body) {
    return joint.def.a.slot == body.slot ? joint.def.anchor_a : joint.def.anchor_b;
}

Joint *joint_of(const b2JointEdge &edge) {
    return is_servo(edge.joint) || Joint::of(edge.joint).is_tether ? nullptr : &Joint::of(edge.joint);
}

bool outweighs(const Body &heavy, const Body &light, double ratio) {
    return heavy.mass.mass > light.mass.mass * ratio;
}

// A way along joints, from a root to a body.
struct Way {
    Body *body;
    Joint *joint = nullptr; // the last; a root has none
    size_t before = 0;      // the way up to that joint, in the search's list
    size_t joints = 0;
    double length = 0;              // m between its first and last anchors, when it is pulled straight
    const Body *lightest = nullptr; // of the bodies between its ends
    bool is_rope = true;

    bool can_be_tied() const {
        return length >= shortest_tether && std::isfinite(length);
    }
};

// Breadth first, so each body is reached by its fewest joints.
class Search {
public:
    explicit Search(physics_world &searched) : world(searched) {}

    std::vector<Way> ways;
    std::vector<Way> ends; // that come to a body that is not light
    size_t room = 0;       // for more tethers

    void from_load(Body &load) {
        load.visit = ++world.visit;
        ways.assign(1, {&load});
        ends.clear();
        for (size_t i = 0; i < ways.size() && i <= most_links && ends.size() < most_ends; i++) {
            each_onward(i, [&](const Way &way) {
                if (way.body->dynamic() && outweighs(load, *way.body, tether_ratio))
                    take(way);
                else if (way.joints > 1)
                    ends.push_back(way);
            });
        }
    }

    void from_anchors(const std::vector<Joint *> &joints) {
        world.visit++;
        ways.clear();
        for (Joint *joint : joints) {
            Body &a = world.bodies[joint->def.a.slot], &b = world.bodies[joint->def.b.slot];
            ways.push_back({a.dynamic() ? &b : &a});
            take(extend(ways.size() - 1, *joint, a.dynamic() ? a : b));
        }
        for (size_t i = 0; i < ways.size(); i++) {
            if (ways[i].joint && ways[i].joints < most_links)
                each_onward(i, [&](const Way &way) { take(way); });
        }
    }

    // A link is tied by its centre, as a pull on its end would set it spinning.
    void tie(const Way &way, bool is_link) {
        if (!way.can_be_tied() || room == 0)
            return;
        room--;
        Joint &tether = joint_add(world);
        physics_joint_def &def = tether.def;
        for (const Way *part = &way; part->joint; part = &ways[part->before]) {
            if (part->joint->def.measured)
                part->joint->tethers.push_back(tether.slot);
            def.a = {ways[part->before].body->slot};
            def.anchor_a = anchor_on(*part->joint, *ways[part->before].body);
        }
        def.b = {way.body->slot};
        vec2 last = anchor_on(*way.joint, *way.body);
        def.anchor_b = is_link ? way.body->mass.center : last;
        def.type = PHYSICS_DISTANCE;
        def.length = def.upper = way.length + vec2_distance(last, def.anchor_b);
        tether.is_tether = def.collide_connected = def.limited = true;
        joint_build(world, tether);
    }

private:
    physics_world &world;

    Way extend(size_t index, Joint &joint, Body &next) const {
        const Way &way = ways[index];
        double span =
            way.joint ? vec2_distance(anchor_on(*way.joint, *way.body), anchor_on(joint, *way.body)) : 0;
        bool is_lighter = way.joint && (!way.lightest || way.body->mass.mass < way.lightest->mass.mass);
        return {&next,
                &joint,
                index,
                way.joints + 1,
                way.length + span + play_of(joint.def),
                is_lighter ? way.body : way.lightest,
                way.is_rope && only_pulls(joint.def)};
    }
    void take(const Way &way) {
        if (first_visit(world, way.body->native))
            ways.push_back(way);
    }
    template <typename Visit>
    void each_onward(size_t index, Visit visit) {
        each_edge(ways[index].body->native->GetJointList(), [&](b2JointEdge &edge) {
            if (Joint *joint = joint_of(edge); joint && Body::of(edge.other).visit != world.visit)
                visit(extend(index, *joint, Body::of(edge.other)));
        });
    }
};

void untie(physics_world &world, const Joint &tether) {
    world.native->DestroyJoint(tether.native);
    world.joints.remove(tether.slot);
}

// Until the next step, a joint may list tethers that have gone.
const Joint *tether_at(const physics_world &world, uint32_t slot) {
    const Joint *joint = world.joints.peek(slot - 1);
    return joint && joint->is_tether ? joint : nullptr;
}

// A dynamic body, the others that are joined to it at any remove, and all their joints.
struct Linkage {
    std::vector<Body *> bodies;
    std::vector<Joint *> joints;  // some twice
    std::vector<Joint *> anchors; // those to static and kinematic bodies

    Linkage(physics_world &world, Body &first) : bodies{&first} {
        first.visit = ++world.visit;
        for (size_t next = 0; next < bodies.size();) {
            for (b2JointEdge *edge = bodies[next++]->native->GetJointList(); edge; edge = edge->next) {
                Joint *joint = joint_of(*edge);
                if (!joint)
                    continue;
                joints.push_back(joint);
                if (edge->other->GetType() != b2_dynamicBody)
                    anchors.push_back(joint);
                else if (Body *body = first_visit(world, edge->other))
                    bodies.push_back(body);
            }
        }
    }
};

void retie(physics_world &world, const Linkage &linkage) {
    for (const Body *body : linkage.bodies) {
        world.rejoined.erase(body->slot);
        ropes_untie_body(world, *body);
    }
    for (Joint *joint : linkage.joints)
        joint->tethers.clear();

    Search search(world);
    search.room = 4 * linkage.joints.size(); // Many loads on one net could each have hundreds.
    search.from_anchors(linkage.anchors);
    // A bridge that was tied to both banks would give way at one joint in its middle, and let its cargo
    // through.
    bool hangs = linkage.anchors.size() == 1;
    for (const Way &way : search.ways) {
        bool is_load = way.lightest && outweighs(*way.body, *way.lightest, tether_ratio);
        if (is_load || (hangs && way.joints % tether_spacing == 0))
            search.tie(way, !is_load);
    }
    for (Body *load : linkage.bodies) {
        search.from_load(*load);
        for (const Way &end : search.ends) {
            for (const Way *way = &end; way->joint; way = &search.ways[way->before]) {
                if (way == &end || way->joints % tether_spacing == 0)
                    search.tie(*way, way != &end);
            }
        }
    }
}

// Returns the tag of a far lighter body that lies just under the load, or 0. One that has joints may be a
// bridge, on which the load is about to land. The links of the load's own ropes must have just been visited.
uint32_t find_weak_support(const physics_world &world, const Body &load) {
    struct Finder : b2QueryCallback {
        b2Fixture *own = nullptr;
        vec2 down{};
        double bottom = 0;
        uint32_t found = 0;

        bool ReportFixture(b2Fixture *fixture) override {
            const Body &load = Body::of(own->GetBody()), &other = Body::of(fixture->GetBody());
            if (!other.dynamic() || !outweighs(load, other, PHYSICS_SOUND_MASS_RATIO) ||
                other.visit == load.visit || fixture->IsSensor() ||
                vec2_dot(other.center(), down) <= bottom || !filters_agree(own, fixture))
                return true;
            b2AABB near = own->GetAABB(0);
            near.lowerBound -= {b2_aabbExtension, b2_aabbExtension};
            near.upperBound += {b2_aabbExtension, b2_aabbExtension};
            if (other.native->GetJointList() || b2TestOverlap(near, fixture->GetAABB(0)))
                found = other.tag;
            return found == 0;
        }
    } finder;
    vec2 gravity = vec2_scale(world.def.gravity, load.native->GetGravityScale());
    if (vec2_length(gravity) == 0)
        return 0;
    finder.down = vec2_scale(gravity, 1 / vec2_length(gravity));
    b2Vec2 drop = narrow(vec2_scale(finder.down, longest_drop));
    for (finder.own = load.native->GetFixtureList(); finder.own && !finder.found;
         finder.own = finder.own->GetNext()) {
        b2AABB box = finder.own->GetAABB(0);
        finder.bottom = vec2_dot(widen(box.GetCenter()), finder.down) +
                        vec2_dot(widen(box.GetExtents()), widen(b2Abs(narrow(finder.down))));
        box.Combine({box.lowerBound + drop, box.upperBound + drop});
        if (!finder.own->IsSensor())
            world.native->QueryAABB(&finder, box);
    }
    return finder.found;
}

} // namespace

void ropes_review(physics_world &world, const Body &body) {
    if (world.def.holds_ropes)
        world.rejoined.insert(body.slot);
}

void ropes_review_around(physics_world &world, const Body &body) {
    ropes_untie_body(world, body);
    for (b2JointEdge *edge = body.native->GetJointList(); edge; edge = edge->next) {
        if (joint_of(*edge)) {
            ropes_review(world, body);
            ropes_review(world, Body::of(edge->other));
        }
    }
}

void ropes_untie_body(physics_world &world, const Body &body) {
    for (b2JointEdge *edge = body.native->GetJointList(), *next; edge; edge = next) {
        next = edge->next;
        if (!is_servo(edge->joint) && Joint::of(edge->joint).is_tether)
            untie(world, Joint::of(edge->joint));
    }
}

void ropes_untie_joint(physics_world &world, const Joint &joint) {
    for (uint32_t slot : joint.tethers) {
        if (const Joint *tether = tether_at(world, slot))
            untie(world, *tether);
    }
}

double ropes_relief(const physics_world &world, const Joint &joint) {
    double impulse = 0;
    for (uint32_t slot : joint.tethers) {
        if (const Joint *tether = tether_at(world, slot))
            impulse += vec2_length(widen(tether->native->GetReactionForce(1)));
    }
    return impulse;
}

void ropes_tie(physics_world &world) {
    while (!world.rejoined.empty()) {
        Body *body = world.bodies.peek(world.rejoined.extract(world.rejoined.begin()).value() - 1);
        if (body && body->dynamic())
            retie(world, Linkage(world, *body));
    }
}

} // namespace physics

using namespace physics;

uint32_t physics_body_weak_link(physics_world *world, physics_body_id id) {
    Body &load = world->bodies[id.slot];
    if (!load.dynamic())
        return 0;
    Search search(*world);
    search.from_load(load);
    if (search.ways.back().joints > most_links) // Whatever lies beyond gets no tether.
        search.ends.emplace_back(search.ways.back()).is_rope = false;
    for (const Way &end : search.ends) {
        if (!(end.is_rope && end.can_be_tied()) && outweighs(load, *end.lightest, PHYSICS_SOUND_MASS_RATIO))
            return end.lightest->tag;
    }
    return find_weak_support(*world, load);
}
