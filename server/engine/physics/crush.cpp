// Finds bodies that are squeezed between things that will not yield.
//
// Deep overlaps prove nothing: a heavy stack and a hard hit have them too. The question is whether any small
// move of the dynamic bodies would end them. That is put to a solver in which all bodies weigh the same, so
// mass ratios do not matter. If there is no such move, its pushes come to cancel on every body and yet go on
// growing, and the bodies that they pass through are crushed.

#include "internal.hpp"

namespace physics {
namespace {

using Member = Crushes::Member;
using Row = Crushes::Row;

constexpr double least_overlap = 0.001; // m at each contact, beyond what a body at rest has
constexpr double most_friction = 0.2;   // Box2D works a body out of any wider wedge, however rough.
constexpr double most_leverage = 20;    // A way out that is so many times the overlap is none.
constexpr size_t most_sweeps = 512, most_work = 40000; // for one group; work is sweeps times rows

// Box2D keeps polygons a skin apart, but a box that fills a gap exactly is not crushed.
double allowance(const b2Contact *contact) {
    double skins = 0;
    for (const b2Fixture *fixture : {contact->GetFixtureA(), contact->GetFixtureB()})
        skins += fixture->GetType() == b2Shape::e_circle ? 0 : b2_polygonRadius;
    return greater(skins, b2_linearSlop) + least_overlap;
}

// A body, and the dynamic bodies that it touches, at any remove.
class Group {
public:
    Group(physics_world &world, Body &seed, size_t most)
        : members(world.crushes.members), rows(world.crushes.rows), room(most + 1) {
        members.assign(1, {}); // stands for all that is immovable
        rows.clear();
        index_of(seed);
        for (size_t own = 1; own < members.size(); own++) {
            each_edge(members[own].body->native->GetContactList(), [&](b2ContactEdge &edge) {
                if (is_solid(edge.contact))
                    add_contact(own, edge);
            });
        }
    }

    bool whole = true;  // no body was left out
    double deepest = 0; // m, of the overlaps

    template <typename Visit>
    void each_crushed(Visit visit) {
        if (deepest == 0 || !is_stuck())
            return;
        double most = 0;
        for (size_t i = 1; i < members.size(); i++)
            most = greater(most, members[i].stress);
        for (size_t i = 1; i < members.size(); i++) {
            if (members[i].stress * most_leverage > most)
                visit(*members[i].body);
        }
    }

private:
    std::vector<Member> &members;
    std::vector<Row> &rows;
    size_t room;

    // Returns `room` if it is new and there is none.
    size_t index_of(Body &body) {
        if (!body.dynamic())
            return 0;
        size_t index = 1;
        while (index < members.size() && members[index].body != &body)
            index++;
        if (index == members.size() && index < room)
            members.push_back({&body, {}, {}, 0});
        return index;
    }

    // A turn is measured in metres, at the body's radius of gyration.
    Crushes::Move effect_on(size_t index, vec2 point, vec2 push) const {
        const Body *body = members[index].body;
        if (!body)
            return {};
        double torque = vec2_cross(vec2_sub(point, body->center()), push);
        return {push, torque * sqrt(body->mass.mass * body->inverse_inertia())};
    }

    // Each point can push along either edge of its cone of friction. The manifold is from before the bodies
    // last moved, so it also tells of a body that a fast press has driven right through a thin floor.
    void add_contact(size_t own, const b2ContactEdge &edge) {
        size_t other = index_of(Body::of(edge.other));
        whole &= other < room;
        if (other == room || (other != 0 && other < own))
            return;
        b2WorldManifold where;
        edge.contact->GetWorldManifold(&where);
        vec2 normal =
            vec2_scale(widen(where.normal), edge.contact->GetFixtureA()->GetBody() == edge.other ? 1 : -1);
        double friction = lesser(edge.contact->GetFriction(), most_friction);
        for (int32 i = 0; i < edge.contact->GetManifold()->pointCount; i++) {
            double depth = -where.separations[i] - allowance(edge.contact);
            deepest = greater(deepest, depth);
            for (double side : {friction, -friction}) {
                vec2 point = widen(where.points[i]), push = vec2_add_scaled(normal, vec2_left(normal), side);
                rows.push_back({{own, other},
                                {effect_on(own, point, push), effect_on(other, point, vec2_scale(push, -1))},
                                depth,
                                0,
                                0});
            }
        }
    }

    // Returns the deepest overlap that it met.
    double sweep() {
        double worst = 0;
        for (Row &row : rows) {
            Crushes::Move &a = members[row.bodies[0]].moved, &b = members[row.bodies[1]].moved;
            double left = row.depth - row.effects[0].dot(a) - row.effects[1].dot(b);
            double give = row.effects[0].dot(row.effects[0]) + row.effects[1].dot(row.effects[1]);
            row.last = greater(left / give, -row.total);
            row.total += row.last;
            a.add(row.effects[0], row.last);
            b.add(row.effects[1], row.last);
            worst = greater(worst, left);
        }
        return worst;
    }

    // By Farkas's lemma, any pushes show that a way out is no shorter than their work over their net effect.
    // So stopping early can miss a crush, but cannot invent one.
    bool has_no_way_out() {
        double work = 0, net = 0, moved = 0;
        for (Member &member : members)
            member = {member.body, member.moved, {}, 0};
        for (const Row &row : rows) {
            double push = greater(row.last, 0);
            work += push * row.depth;
            for (int end = 0; end < 2; end++) {
                members[row.bodies[end]].net.add(row.effects[end], push);
                members[row.bodies[end]].stress += push;
            }
        }
        for (const Member &member : members) {
            net += member.net.dot(member.net);
            moved += member.moved.dot(member.moved);
        }
        return members[0].stress > 0 && work > most_leverage * sqrt(net) * (sqrt(moved) + deepest);
    }

    bool is_stuck() {
        for (size_t sweeps = 1; sweeps <= most_sweeps && sweeps * rows.size() <= most_work; sweeps++) {
            if (sweep() < least_overlap / 4)
                return false;
            if (sweeps % 4 == 0 && has_no_way_out())
                return true;
        }
        return false;
    }
};

// It tries the body alone first, which is sure to be quick however large a heap it lies in.
void examine(physics_world &world, Body &seed) {
    auto report = [&](Body &body) {
        if (!body.state.crushed)
            world.crushes.found.push_back(body.tag);
        body.state.crushed = true;
        body.watch = Body::watch_steps;
    };
    Group alone(world, seed, 1);
    if (seed.state.crushed && alone.deepest > 0) // The squeeze lasts until it is clear of everything.
        report(seed);
    alone.each_crushed(report);
    if (alone.whole || seed.visit == world.visit)
        return;
    Group(world, seed, max_reach).each_crushed(report);
    for (size_t i = 1; i < world.crushes.members.size(); i++)
        world.crushes.members[i].body->visit = world.visit;
}

} // namespace

void crushes_find(physics_world &world) {
    Crushes &crushes = world.crushes;
    crushes.found.clear();
    world.visit++;
    for (Body *body : crushes.suspects) {
        if (body->dynamic()) {
            if (--body->watch == 0 || body->state.crushed)
                examine(world, *body);
            body->state.crushed &= body->watch > 0;
            continue;
        }
        for (b2ContactEdge *edge = body->native->GetContactList(); edge; edge = edge->next) {
            if (is_solid(edge->contact))
                examine(world, Body::of(edge->other));
        }
    }
    crushes.suspects.clear();
    std::sort(crushes.found.begin(), crushes.found.end());
}

} // namespace physics
