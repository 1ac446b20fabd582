// Finding bodies by where they are.
//
// Box2D's tree finds the candidates, but its tests of shapes are not used: they pad polygons by a centimetre,
// and assert on a ray that single precision makes too short.

#include "shape.hpp"

#include <tuple>

namespace physics {
namespace {

struct PointCounter : b2QueryCallback {
    b2Vec2 point{};
    size_t count = 0, enough = 0;
    const uint32_t *except = nullptr, *except_end = nullptr;

    bool ReportFixture(b2Fixture *fixture) override {
        count += fixture->GetBody()->GetType() != b2_staticBody && fixture->TestPoint(point) &&
                 !std::binary_search(except, except_end, Body::of(fixture->GetBody()).tag);
        return count < enough;
    }
};

b2AABB bounds_of(const convex &shape) {
    b2AABB bounds = {narrow(shape.points[0]), narrow(shape.points[0])};
    for (size_t i = 1; i < shape.count; i++)
        bounds.Combine({narrow(shape.points[i]), narrow(shape.points[i])});
    b2Vec2 margin = narrow({shape.radius, shape.radius});
    return {bounds.lowerBound - margin, bounds.upperBound + margin};
}

constexpr size_t sweep_work = 4; // Sliding one piece past another takes as long as so many other tests.
constexpr int most_stretches = 64;

class Search {
public:
    Search(physics_world &searched, const physics_query &asked)
        : world(searched), query(asked), tree(searched.native->GetContactManager().m_broadPhase) {}

    size_t work = 0;

    bool run() {
        world.hits.clear();
        if (query.past)
            search_past();
        const convex &shape = query.shape;
        if (query.cast)
            search_along();
        else if (is_ray() && vec2_distance(shape.points[0], shape.points[1]) > 1)
            tree.RayCast(this, {narrow(shape.points[0]), narrow(shape.points[1]), 1});
        else
            tree.Query(this, bounds_of(shape));
        return may_go_on();
    }

    bool QueryCallback(int32 id) {
        const auto *proxy = static_cast<b2FixtureProxy *>(tree.GetUserData(id));
        const Body &body = Body::of(proxy->fixture->GetBody());
        if (!query.past || (existed(body) && world.history.rewound[body.slot].visit != world.visit))
            test(body, proxy->fixture, proxy->childIndex, {body.state.position, body.state.angle});
        return may_go_on();
    }
    float RayCastCallback(const b2RayCastInput &input, int32 id) {
        return QueryCallback(id) ? input.maxFraction : 0;
    }

private:
    physics_world &world;
    const physics_query &query;
    const b2BroadPhase &tree;

    bool is_ray() const {
        return query.shape.count == 2;
    }
    bool may_go_on() const {
        return work <= query.work;
    }
    bool existed(const Body &body) const {
        return double(body.first_step) <= query.step;
    }

    vec2 way() const {
        return vec2_sub(query.shape.points[1], query.shape.points[0]);
    }
    b2AABB cast_bounds() const {
        b2AABB bounds = bounds_of(query.cast[0]);
        std::for_each_n(query.cast, query.cast_count,
                        [&](const convex &piece) { bounds.Combine(bounds_of(piece)); });
        return bounds;
    }

    // One box around a long slanting way would take in much that is nowhere near it.
    void search_along() {
        b2AABB start = cast_bounds();
        double slant = lesser(fabs(way().x), fabs(way().y));
        int stretches = int(clamp(slant / (start.GetPerimeter() / 2 + 1), 1, most_stretches));
        for (int i = 0; i < stretches && may_go_on(); i++) {
            b2Vec2 from = narrow(vec2_scale(way(), double(i) / stretches)),
                   to = narrow(vec2_scale(way(), (i + 1.0) / stretches));
            tree.Query(this, {start.lowerBound + b2Min(from, to), start.upperBound + b2Max(from, to)});
        }
    }

    // m from the ray to the furthest point of what is cast along it, or more.
    double cast_reach() const {
        b2AABB start = cast_bounds();
        return vec2_distance(widen(start.GetCenter()), query.shape.points[0]) + start.GetExtents().Length();
    }

    // The tree knows only where bodies are now, so those that have moved are tried one by one.
    void search_past() {
        history_rewind(world, query.step);
        double margin = b2_linearSlop + (query.cast ? cast_reach() : 0);
        for (uint32_t slot : world.history.slots) {
            const Body *body = world.bodies.peek(slot - 1);
            if (!body || !existed(*body))
                continue;
            History::Pose pose = world.history.rewound[slot].pose;
            convex around = {{pose.position}, 1, body->reach + margin};
            if (!convex_overlap(&around, &query.shape))
                continue;
            for (b2Fixture *each = body->native->GetFixtureList(); each && may_go_on();
                 each = each->GetNext()) {
                for (int32 child = 0; child < each->GetShape()->GetChildCount() && may_go_on(); child++)
                    test(*body, each, child, pose);
            }
        }
    }

    void test(const Body &body, b2Fixture *fixture, int32 child, History::Pose pose) {
        work++;
        if (!(fixture->GetFilterData().categoryBits & query.mask) || (fixture->IsSensor() && !query.sensors))
            return;
        convex piece =
            shape_piece_at(fixture->GetShape(), child, pose.position, vec2_rotate({1, 0}, pose.angle));
        physics_hit hit = {body.tag, shape_label(fixture).source, 0, {}, {}};
        if (query.cast) {
            sweep(piece, hit);
        } else if (is_ray()) {
            convex_outcome outcome =
                convex_cast(&piece, query.shape.points[0], query.shape.points[1], &hit.fraction, &hit.normal);
            hit.point = vec2_add_scaled(query.shape.points[0], way(), hit.fraction);
            if (outcome == CONVEX_STARTED_INSIDE)
                hit.fraction = -1;
            if (outcome != CONVEX_MISSED)
                world.hits.push_back(hit);
        } else if (convex_overlap(&query.shape, &piece)) {
            if (query.shape.radius > 0) {
                hit.point = convex_nearest(&piece, query.shape.points[0]);
                hit.fraction = vec2_distance(hit.point, query.shape.points[0]) / query.shape.radius;
            }
            world.hits.push_back(hit);
        }
    }

    void sweep(const convex &obstacle, const physics_hit &hit) {
        work += sweep_work * query.cast_count - 1;
        for (size_t i = 0; i < query.cast_count; i++) {
            if (convex_impact impact; convex_sweep(&query.cast[i], way(), &obstacle, &impact))
                world.hits.push_back({hit.tag, hit.shape, impact.fraction, impact.point, impact.normal});
        }
    }
};

// A ray that starts inside one piece of a shape hits none of its other pieces.
void keep_nearest(std::vector<physics_hit> &hits) {
    std::sort(hits.begin(), hits.end(), [](const physics_hit &a, const physics_hit &b) {
        return std::tie(a.tag, a.shape, a.fraction, a.normal.x, a.normal.y) <
               std::tie(b.tag, b.shape, b.fraction, b.normal.x, b.normal.y);
    });
    auto same_shape = [](const physics_hit &a, const physics_hit &b) {
        return a.tag == b.tag && a.shape == b.shape;
    };
    hits.erase(std::unique(hits.begin(), hits.end(), same_shape), hits.end());
    size_t kept = 0;
    for (const physics_hit &hit : hits) {
        if (hit.fraction < 0)
            continue;
        if (kept == 0 || hits[kept - 1].tag != hit.tag)
            hits[kept++] = hit;
        else if (hit.fraction < hits[kept - 1].fraction)
            hits[kept - 1] = hit;
    }
    hits.resize(kept);
}

} // namespace
} // namespace physics

using namespace physics;

size_t physics_count_at(const physics_bodies *among, vec2 point, size_t enough) {
    PointCounter counter;
    counter.point = narrow(point);
    counter.enough = enough;
    counter.except = among->except;
    counter.except_end = among->except + among->except_count;
    among->world->native->QueryAABB(&counter, {counter.point, counter.point});
    return counter.count;
}

bool physics_world_query(physics_world *world, physics_query *query, physics_hit **hits, size_t *count) {
    Search search(*world, *query);
    if (!search.run())
        return false;
    query->work -= search.work;
    keep_nearest(world->hits);
    *hits = world->hits.data();
    *count = world->hits.size();
    return true;
}
