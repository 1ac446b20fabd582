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

using Edge = Sight::Edge;

// Whether two values have opposite signs, and each a square above its least.
inline bool straddle(double first, double first_least, double second, double second_least) {
    return first * second < 0 && first * first > first_least && second * second > second_least;
}

// Whether the edge cuts every line from within `near` of `from` to within `far` of `to`, which is the larger.
[[gnu::always_inline]] inline bool cuts(const Edge &edge, vec2 from, double near, vec2 to, double far) {
    vec2 way = vec2_sub(to, from), side = vec2_sub(edge.to, edge.from), start = vec2_sub(edge.from, from);
    double first = vec2_cross(way, start), turn = vec2_cross(way, side), before = vec2_cross(start, side);
    double room = far * far * vec2_dot(way, way), square = vec2_dot(side, side);
    return straddle(first, room, first + turn, room) &&
           straddle(before, near * near * square, before - turn, far * far * square);
}

void add_outline(std::vector<Edge> &outlines, const convex &piece, bool solid) {
    size_t edges = piece.count > 2 ? piece.count : piece.count - 1;
    for (size_t i = 0; i < edges; i++)
        outlines.push_back({piece.points[i], piece.points[(i + 1) % piece.count], solid});
    if (piece.count > 1)
        return;
    int sides = int(clamp(16 * sqrt(piece.radius), 8, most_sides)); // It falls short by about 2 cm.
    vec2 arm = {piece.radius, 0}, turn = vec2_rotate({1, 0}, 2 * M_PI / sides);
    for (int i = 0; i < sides; i++) {
        vec2 next = vec2_add_scaled(vec2_scale(arm, turn.x), vec2_left(arm), turn.y);
        outlines.push_back({vec2_add(piece.points[0], arm), vec2_add(piece.points[0], next), solid});
        arm = next;
    }
}

class Look {
public:
    Look(physics_world &in, const physics_look &asked)
        : world(in), look(asked), kept(in.sight), viewer(in.bodies[asked.viewer.slot]),
          target(asked.target.slot ? &in.bodies[asked.target.slot] : nullptr), eye(viewer.center()) {}

    bool run() {
        find_pieces();
        if (!find_edges())
            return false;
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
    double radius = 0;  // m around `middle` that hold the target's box
    double reach = 0;   // and that hold the target itself
    size_t in_play = 0; // how many of the first edges can matter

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
        vec2 lower = {HUGE_VAL, HUGE_VAL}, upper = {-HUGE_VAL, -HUGE_VAL};
        for (const convex &piece : kept.pieces) {
            for (size_t i = 0; i < piece.count; i++) {
                vec2 point = piece.points[i];
                lower = {lesser(lower.x, point.x - piece.radius), lesser(lower.y, point.y - piece.radius)};
                upper = {greater(upper.x, point.x + piece.radius), greater(upper.y, point.y + piece.radius)};
            }
        }
        middle = vec2_scale(vec2_add(lower, upper), 0.5);
        radius = vec2_distance(middle, upper);
        reach = kept.pieces.size() == 1 && kept.pieces[0].count == 1 ? kept.pieces[0].radius : radius;
    }

    void collect(const b2AABB &bounds) {
        each_proxy(world, bounds, [&](const b2FixtureProxy &proxy) {
            if (shape_label(proxy.fixture).opaque)
                kept.proxies.push_back(&proxy);
            return true;
        });
    }

    // One box around a long slanting way would take in much that is nowhere near it.
    void collect_along(vec2 way, double room) {
        int stretches = int(clamp(lesser(fabs(way.x), fabs(way.y)) / (4 * room + 4), 1, most_stretches));
        for (int i = 0; i < stretches; i++) {
            b2Vec2 from = narrow(vec2_add_scaled(eye, way, double(i) / stretches)),
                   to = narrow(vec2_add_scaled(eye, way, (i + 1.0) / stretches)), pad = narrow({room, room});
            collect({b2Min(from, to) - pad, b2Max(from, to) + pad});
        }
        std::sort(kept.proxies.begin(), kept.proxies.end());
        kept.proxies.erase(std::unique(kept.proxies.begin(), kept.proxies.end()), kept.proxies.end());
    }

    void find_screens(vec2 way, double room) {
        bool small = world.native->GetProxyCount() <= small_world;
        if (!small || !kept.listed) {
            kept.proxies.clear();
            kept.placed = false;
            if (small)
                collect({{-FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX}});
            else
                collect_along(way, room);
        }
        kept.listed = small;
        if (std::exchange(kept.placed, true))
            return;
        kept.screens.clear();
        kept.outlines.clear();
        for (const b2FixtureProxy *proxy : kept.proxies)
            kept.screens.push_back({widen(proxy->aabb.GetCenter()), widen(proxy->aabb.GetExtents()), proxy,
                                    &Body::of(proxy->fixture->GetBody())});
    }

    void trace(Sight::Screen &screen) {
        b2Fixture *fixture = screen.proxy->fixture;
        screen.first = kept.outlines.size();
        add_outline(kept.outlines, shape_piece(fixture, screen.proxy->childIndex), !fixture->IsSensor());
        screen.end = kept.outlines.size();
    }

    // Whether one edge hides the target whatever the allowances, as is so for most that are hidden.
    bool always_hides(const Edge &edge) const {
        double near = look.margin + crack, far = near + reach;
        auto cuts_at = [&](double eye_time, double time) {
            return cuts(edge, vec2_add_scaled(eye, viewer.state.velocity, eye_time), near,
                        vec2_add_scaled(middle, look.state->velocity, time), far);
        };
        return cuts_at(look.ahead, look.ahead) && cuts_at(-look.behind, -look.behind) &&
               cuts_at(look.ahead, -look.behind) && cuts_at(-look.behind, look.ahead);
    }

    // Those of the pieces whose boxes reach into a strip from the eye to the target. Returns false, and
    // stops, at one that always hides it.
    bool find_edges() {
        vec2 own = viewer.state.velocity, other = look.state->velocity;
        double speed = sqrt(greater(vec2_dot(own, own), vec2_dot(other, other)));
        double room = radius + look.margin + speed * greater(look.ahead, look.behind);
        vec2 way = vec2_sub(middle, eye), along = unit(way), centre = vec2_add_scaled(eye, way, 0.5);
        double half_length = vec2_dot(way, along) / 2 + room, axis = vec2_cross(along, eye);
        find_screens(way, room);
        kept.edges.clear();
        for (Sight::Screen &screen : kept.screens) {
            vec2 offset = vec2_sub(screen.centre, centre), half = screen.half;
            double beside = fabs(vec2_cross(along, offset)) -
                            (room + half.x * fabs(along.y) + half.y * fabs(along.x)),
                   beyond = fabs(vec2_dot(along, offset)) -
                            (half_length + half.x * fabs(along.x) + half.y * fabs(along.y));
            if (greater(beside, beyond) > 0 || screen.owner == &viewer || screen.owner == target)
                continue;
            if (screen.end == 0)
                trace(screen);
            const Edge *first = kept.outlines.data() + screen.first, *end = kept.outlines.data() + screen.end;
            for (const Edge *edge = first; edge != end; edge++) {
                double one = vec2_cross(along, edge->from) - axis, two = vec2_cross(along, edge->to) - axis;
                if (lesser(-lesser(one, two), greater(one, two)) > reach + look.margin && always_hides(*edge))
                    return false;
            }
            kept.edges.insert(kept.edges.end(), first, end);
        }
        return true;
    }

    // The share of a way that is clear of edges, or of solid ones.
    double clear_share(vec2 from, vec2 way, bool solid_only) const {
        double nearest = 1;
        for (size_t i = 0; i < in_play; i++) {
            const Edge &edge = kept.edges[i];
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
        for (size_t i = 0; i < in_play; i++) {
            const Edge &edge = kept.edges[i];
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
        in_play = kept.edges.size();
        return shows(eye, left, right);
    }

    // Leaves in play the edges that could reach into a strip. `along` is a unit, and the sizes are in m.
    void play_within(vec2 from, vec2 along, double length, double left, double right) {
        double start = vec2_dot(along, from), axis = vec2_cross(along, from);
        in_play = 0;
        for (Edge &edge : kept.edges) {
            double one = vec2_cross(along, edge.from) - axis, two = vec2_cross(along, edge.to) - axis;
            double first = vec2_dot(along, edge.from) - start, last = vec2_dot(along, edge.to) - start;
            double beside = greater(lesser(one, two) - left, -right - greater(one, two)),
                   beyond = greater(lesser(first, last) - length, -greater(first, last));
            if (greater(beside, beyond) <= crack)
                std::swap(edge, kept.edges[in_play++]);
        }
    }

    bool shows_after(double seconds) {
        vec2 eye_travel = vec2_scale(viewer.state.velocity, seconds),
             travel = vec2_scale(look.state->velocity, seconds);
        if (seconds != 0 && vec2_length(eye_travel) + vec2_length(travel) < crack)
            return false;
        in_play = seconds == 0 ? 0 : kept.edges.size();
        vec2 from = move(eye, eye_travel), to = move(middle, travel), way = vec2_sub(to, from),
             along = unit(way);
        vec2 aside = vec2_left(along), other = vec2_scale(aside, -1);
        double to_left = extent(middle, aside) + look.margin, to_right = extent(middle, other) + look.margin;
        play_within(from, along, vec2_dot(way, along), to_left, to_right);
        if (in_play == 0)
            return true;
        for (size_t i = 0; i < in_play; i++) {
            if (cuts(kept.edges[i], vec2_add_scaled(from, aside, look.margin), 0,
                     vec2_add_scaled(to, aside, to_left), 0) &&
                cuts(kept.edges[i], vec2_add_scaled(from, other, look.margin), 0,
                     vec2_add_scaled(to, other, to_right), 0))
                return false;
        }
        vec2 left = move(to, vec2_scale(aside, to_left)), right = move(to, vec2_scale(other, to_right));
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
