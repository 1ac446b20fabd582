// A few rays would miss a body that shows through a slit. So each opaque edge casts its shadow on a line
// across the target, which is hidden if the shadows cover all of that line.

#include "sight.h"

#include "shape.hpp"

#include <utility>

namespace physics {
namespace {

constexpr double crack =
    0.01; // m: a gap between shadows that counts as none, and the room left before a wall
constexpr size_t most_pieces = 256;
constexpr int most_stretches = 64, most_sides = 128;
constexpr int32 small_world = 512; // pieces

vec2 unit(vec2 v) {
    double length = vec2_length(v);
    return length > 0 ? vec2_scale(v, 1 / length) : vec2{1, 0};
}

// Narrows [from, to] to where a value that goes from `first` at 0 to `last` at 1 is not negative.
bool clip(double first, double last, double &from, double &to) {
    if (first < 0 && last < 0)
        return false;
    if (first < 0)
        from = greater(from, first / (first - last));
    else if (last < 0)
        to = lesser(to, first / (first - last));
    return from <= to;
}

class Look {
public:
    Look(physics_world &in, const physics_look &asked)
        : world(in), look(asked), kept(in.sight), viewer(in.bodies[asked.viewer.slot]),
          target(asked.target.slot ? &in.bodies[asked.target.slot] : nullptr), eye(viewer.center()) {}

    bool run() {
        find_pieces();
        find_edges();
        return kept.edges.empty() || shows_after(0) || (look.ahead > 0 && shows_after(look.ahead)) ||
               (look.behind > 0 && shows_after(-look.behind)) ||
               (target && std::any_of(kept.pieces.begin(), kept.pieces.end(),
                                      [&](const convex &piece) { return shows(piece); }));
    }

private:
    const physics_world &world;
    const physics_look &look;
    Sight &kept;
    const Body &viewer, *target;
    vec2 eye, middle{};
    double radius = 0; // m around `middle` that holds the target

    // How far the target reaches along a direction, from a point.
    double extent(vec2 from, vec2 direction) const {
        double most = -HUGE_VAL;
        for (const convex &piece : kept.pieces) {
            for (size_t i = 0; i < piece.count; i++)
                most = greater(most, vec2_dot(vec2_sub(piece.points[i], from), direction) + piece.radius);
        }
        return most;
    }

    void find_pieces() {
        kept.pieces.clear();
        for (b2Fixture *each = target ? target->native->GetFixtureList() : nullptr; each;
             each = each->GetNext()) {
            for (int32 i = 0; i < each->GetShape()->GetChildCount() && kept.pieces.size() < most_pieces; i++)
                kept.pieces.push_back(shape_piece(each, i));
        }
        if (kept.pieces.empty())
            kept.pieces.push_back({{look.state->position}, 1, target ? 0 : look.reach});
        vec2 lower = {-extent({}, {-1, 0}), -extent({}, {0, -1})},
             upper = {extent({}, {1, 0}), extent({}, {0, 1})};
        middle = vec2_scale(vec2_add(lower, upper), 0.5);
        radius = vec2_distance(middle, upper);
    }

    void add_edges(const convex &piece, bool solid) {
        size_t edges = piece.count > 2 ? piece.count : piece.count - 1;
        for (size_t i = 0; i < edges; i++)
            kept.edges.push_back({piece.points[i], piece.points[(i + 1) % piece.count], solid});
        if (piece.count > 1)
            return;
        int sides = int(clamp(16 * sqrt(piece.radius), 8, most_sides)); // It falls short by about 2 cm.
        vec2 arm = {piece.radius, 0}, turn = vec2_rotate({1, 0}, 2 * M_PI / sides);
        for (int i = 0; i < sides; i++) {
            vec2 next = vec2_add_scaled(vec2_scale(arm, turn.x), vec2_left(arm), turn.y);
            kept.edges.push_back({vec2_add(piece.points[0], arm), vec2_add(piece.points[0], next), solid});
            arm = next;
        }
    }

    void collect(const b2AABB &bounds, std::vector<const b2FixtureProxy *> &found) const {
        each_proxy(world, bounds, [&](const b2FixtureProxy &proxy) {
            if (shape_label(proxy.fixture).opaque)
                found.push_back(&proxy);
            return true;
        });
    }

    const std::vector<const b2FixtureProxy *> &opaque_near(vec2 way, double room) {
        if (world.native->GetProxyCount() <= small_world) {
            if (!std::exchange(kept.listed, true)) {
                kept.opaque.clear();
                collect({{-FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX}}, kept.opaque);
            }
            return kept.opaque;
        }
        // One box around a long slanting way would take in much that is nowhere near it.
        int stretches = int(clamp(lesser(fabs(way.x), fabs(way.y)) / (4 * room + 4), 1, most_stretches));
        kept.proxies.clear();
        for (int i = 0; i < stretches; i++) {
            b2Vec2 from = narrow(vec2_add_scaled(eye, way, double(i) / stretches)),
                   to = narrow(vec2_add_scaled(eye, way, (i + 1.0) / stretches)), pad = narrow({room, room});
            collect({b2Min(from, to) - pad, b2Max(from, to) + pad}, kept.proxies);
        }
        std::sort(kept.proxies.begin(), kept.proxies.end());
        kept.proxies.erase(std::unique(kept.proxies.begin(), kept.proxies.end()), kept.proxies.end());
        return kept.proxies;
    }

    // Those of the pieces whose boxes reach into a strip from the eye to the target.
    void find_edges() {
        double speed = greater(vec2_length(viewer.state.velocity), vec2_length(look.state->velocity));
        double room = radius + look.margin + speed * greater(look.ahead, look.behind);
        vec2 way = vec2_sub(middle, eye), along = unit(way), centre = vec2_add_scaled(eye, way, 0.5);
        double half_length = vec2_dot(way, along) / 2 + room;
        kept.edges.clear();
        for (const b2FixtureProxy *proxy : opaque_near(way, room)) {
            vec2 offset = vec2_sub(widen(proxy->aabb.GetCenter()), centre),
                 half = widen(proxy->aabb.GetExtents());
            if (fabs(vec2_cross(along, offset)) > room + half.x * fabs(along.y) + half.y * fabs(along.x) ||
                fabs(vec2_dot(along, offset)) > half_length + half.x * fabs(along.x) + half.y * fabs(along.y))
                continue;
            const Body &owner = Body::of(proxy->fixture->GetBody());
            if (&owner != &viewer && &owner != target)
                add_edges(shape_piece(proxy->fixture, proxy->childIndex), !proxy->fixture->IsSensor());
        }
    }

    // The share of a way that is clear of edges, or of solid ones.
    double clear_share(vec2 from, vec2 way, bool solid_only) const {
        double nearest = 1;
        for (const Sight::Edge &edge : kept.edges) {
            vec2 start = vec2_sub(edge.from, from), end = vec2_sub(edge.to, from);
            double first = vec2_cross(way, start), last = vec2_cross(way, end);
            if (first * last > 0 || first == last || (solid_only && !edge.solid))
                continue;
            double share = vec2_cross(start, end) / (last - first);
            nearest = share >= 0 ? lesser(nearest, share) : nearest;
        }
        return nearest;
    }

    vec2 move(vec2 from, vec2 way) const {
        double share = clear_share(from, way, true);
        return vec2_add_scaled(from, way, share < 1 ? greater(share - crack / vec2_length(way), 0) : 1);
    }

    // Each edge is written as a·left + b·right, and cut down to the triangle where a, b and 1 - a - b are
    // positive.
    bool shows(vec2 from, vec2 left, vec2 right) {
        double least_gap = lesser(crack / vec2_distance(left, right), 0.25);
        left = vec2_sub(left, from);
        right = vec2_sub(right, from);
        double area = vec2_cross(left, right);
        if (fabs(area) < 1e-9)
            return clear_share(from, left, false) == 1 || clear_share(from, right, false) == 1;
        vec2 for_a = vec2_scale(vec2_left(right), -1 / area), for_b = vec2_scale(vec2_left(left), 1 / area);
        auto weights = [&](vec2 point) {
            return vec2{vec2_dot(vec2_sub(point, from), for_a), vec2_dot(vec2_sub(point, from), for_b)};
        };
        kept.shadows.clear();
        for (const Sight::Edge &edge : kept.edges) {
            vec2 p = weights(edge.from), q = weights(edge.to);
            double start = 0, end = 1;
            if (!clip(p.x, q.x, start, end) || !clip(p.y, q.y, start, end) ||
                !clip(1 - p.x - p.y, 1 - q.x - q.y, start, end))
                continue;
            vec2 first = vec2_add_scaled(p, vec2_sub(q, p), start),
                 last = vec2_add_scaled(p, vec2_sub(q, p), end);
            if (first.x + first.y <= 0 || last.x + last.y <= 0)
                continue;
            kept.shadows.emplace_back(
                std::minmax({first.y / (first.x + first.y), last.y / (last.x + last.y)}));
            if (kept.shadows.back().first <= least_gap && kept.shadows.back().second >= 1 - least_gap)
                return false;
        }
        std::sort(kept.shadows.begin(), kept.shadows.end());
        double covered = 0;
        for (const auto &[start, end] : kept.shadows)
            covered = start <= covered + least_gap ? greater(covered, end) : covered;
        return covered < 1 - least_gap;
    }

    // Exactly, by the line between its two outermost points.
    bool shows(const convex &piece) {
        vec2 aside = vec2_scale(vec2_left(unit(vec2_sub(piece.points[0], eye))), piece.radius);
        vec2 left = vec2_add(piece.points[0], aside), right = vec2_sub(piece.points[0], aside);
        for (size_t i = 1; i < piece.count; i++) {
            vec2 way = vec2_sub(piece.points[i], eye);
            left = vec2_cross(vec2_sub(left, eye), way) > 0 ? piece.points[i] : left;
            right = vec2_cross(vec2_sub(right, eye), way) < 0 ? piece.points[i] : right;
        }
        return shows(eye, left, right);
    }

    bool shows_after(double seconds) {
        vec2 eye_travel = vec2_scale(viewer.state.velocity, seconds),
             travel = vec2_scale(look.state->velocity, seconds);
        if (seconds != 0 && vec2_length(eye_travel) + vec2_length(travel) < crack)
            return false;
        vec2 from = move(eye, eye_travel), to = move(middle, travel);
        vec2 aside = vec2_left(unit(vec2_sub(to, from))), other = vec2_scale(aside, -1);
        vec2 left = move(to, vec2_scale(aside, extent(middle, aside) + look.margin)),
             right = move(to, vec2_scale(other, extent(middle, other) + look.margin));
        return shows(from, left, right) || shows(move(from, vec2_scale(aside, look.margin)), left, right) ||
               shows(move(from, vec2_scale(other, look.margin)), left, right);
    }
};

} // namespace
} // namespace physics

bool physics_world_look(physics_world *world, const physics_look *look) {
    return physics::Look(*world, *look).run();
}

double physics_body_reach(const physics_world *world, physics_body_id id) {
    return world->bodies[id.slot].reach;
}
