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

convex piece_of(const b2Shape *shape, int32 child, History::Pose pose) {
    convex piece{};
    vec2 x = vec2_rotate({1, 0}, pose.angle);
    auto add = [&](b2Vec2 point) {
        piece.points[piece.count++] =
            vec2_add_scaled(vec2_add_scaled(pose.position, x, point.x), vec2_left(x), point.y);
    };
    if (shape->GetType() == b2Shape::e_circle) {
        add(static_cast<const b2CircleShape *>(shape)->m_p);
        piece.radius = shape->m_radius;
    } else if (shape->GetType() == b2Shape::e_polygon) {
        const auto *polygon = static_cast<const b2PolygonShape *>(shape);
        std::for_each_n(polygon->m_vertices, polygon->m_count, add);
    } else if (shape->GetType() == b2Shape::e_chain) {
        std::for_each_n(static_cast<const b2ChainShape *>(shape)->m_vertices + child, 2, add);
    } else {
        add(static_cast<const b2EdgeShape *>(shape)->m_vertex1);
        add(static_cast<const b2EdgeShape *>(shape)->m_vertex2);
    }
    return piece;
}

class Search {
public:
    Search(physics_world &searched, const physics_query &asked)
        : world(searched), query(asked), tree(searched.native->GetContactManager().m_broadPhase) {}

    bool run() {
        world.hits.clear();
        if (query.past)
            search_past();
        const convex &shape = query.shape;
        b2AABB bounds = {narrow(shape.points[0]), narrow(shape.points[0])};
        for (size_t i = 1; i < shape.count; i++)
            bounds.Combine({narrow(shape.points[i]), narrow(shape.points[i])});
        b2Vec2 margin = narrow({shape.radius, shape.radius});
        if (is_ray() && vec2_distance(shape.points[0], shape.points[1]) > 1)
            tree.RayCast(this, {narrow(shape.points[0]), narrow(shape.points[1]), 1});
        else
            tree.Query(this, {bounds.lowerBound - margin, bounds.upperBound + margin});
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
    size_t work = 0;

    bool is_ray() const {
        return query.shape.count == 2;
    }
    bool may_go_on() const {
        return work <= query.most_work;
    }
    bool existed(const Body &body) const {
        return double(body.first_step) <= query.step;
    }

    // The tree knows only where bodies are now, so those that have moved are tried one by one.
    void search_past() {
        history_rewind(world, query.step);
        for (uint32_t slot : world.history.slots) {
            const Body *body = world.bodies.peek(slot - 1);
            if (!body || !existed(*body))
                continue;
            History::Pose pose = world.history.rewound[slot].pose;
            convex around = {{pose.position}, 1, body->reach + b2_linearSlop};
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
        convex piece = piece_of(fixture->GetShape(), child, pose);
        physics_hit hit = {body.tag, shape_label(fixture).source, 0, {}};
        if (is_ray()) {
            convex_outcome outcome =
                convex_cast(&piece, query.shape.points[0], query.shape.points[1], &hit.fraction, &hit.normal);
            if (outcome == CONVEX_STARTED_INSIDE)
                hit.fraction = -1;
            if (outcome != CONVEX_MISSED)
                world.hits.push_back(hit);
        } else if (convex_overlap(&query.shape, &piece)) {
            world.hits.push_back(hit);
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

bool physics_world_query(physics_world *world, const physics_query *query, physics_hit **hits,
                         size_t *count) {
    if (!Search(*world, *query).run())
        return false;
    keep_nearest(world->hits);
    *hits = world->hits.data();
    *count = world->hits.size();
    return true;
}
