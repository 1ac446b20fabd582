// Finds what is in clients' areas.
//
// Box2D's tree loses its shape as bodies move, until one area takes thousands of visits to its nodes. It
// is far cheaper to sort the tree's leaves into a grid, in one pass, and to look up every area in that.

#include "shape.hpp"

#include <numeric>

namespace physics {
namespace {

constexpr double cell_size = 8; // m
constexpr int64_t side = 64;    // cells; beyond that the grid repeats
constexpr int64_t most_cells = 16;
constexpr size_t wide = side * side; // the extra cell for pieces that would be in more

struct Span {
    int64_t x, y, width, height;

    explicit Span(box2 box)
        : x(cell(box.lower.x)), y(cell(box.lower.y)), width(std::min(cell(box.upper.x) - x + 1, side)),
          height(std::min(cell(box.upper.y) - y + 1, side)) {}

    static int64_t cell(double coordinate) {
        return int64_t((coordinate + 0x1p32) / cell_size);
    }
    template <typename Visit>
    void each(Visit visit) const {
        for (int64_t row = y; row < y + height; row++) {
            for (int64_t column = x; column < x + width; column++)
                visit(size_t(row % side * side + column % side));
        }
    }
};

box2 widen(const b2AABB &box) {
    return {physics::widen(box.lowerBound), physics::widen(box.upperBound)};
}

template <typename Visit>
void each_placing(const physics_world &world, Visit visit) {
    const b2BroadPhase &tree = world.native->GetContactManager().m_broadPhase;
    for (size_t id = 0; id < world.grid.tags.size(); id++) {
        if (world.grid.tags[id] == 0)
            continue;
        Grid::Piece piece = {tree.GetFatAABB(int32(id)), int32(id), world.grid.tags[id]};
        Span span(widen(piece.loose));
        if (span.width * span.height > most_cells)
            visit(wide, piece);
        else
            span.each([&](size_t cell) { visit(cell, piece); });
    }
}

// A counting sort.
void build(physics_world &world) {
    Grid &grid = world.grid;
    grid.starts.assign(wide + 2, 0);
    each_placing(world, [&](size_t cell, const Grid::Piece &) { grid.starts[cell]++; });
    std::partial_sum(grid.starts.begin(), grid.starts.end(), grid.starts.begin());
    grid.pieces.resize(grid.starts.back());
    each_placing(world,
                 [&](size_t cell, const Grid::Piece &piece) { grid.pieces[--grid.starts[cell]] = piece; });
    grid.fresh = true;
}

bool contains(box2 outer, box2 inner) {
    return outer.lower.x <= inner.lower.x && outer.lower.y <= inner.lower.y &&
           inner.upper.x <= outer.upper.x && inner.upper.y <= outer.upper.y;
}

void report(const physics_area_search &search, uint32_t tag, box2 bounds) {
    if (tag != 0 && box2_touches(search.outer, bounds))
        search.visit(search.context, tag, box2_touches(search.inner, bounds));
}

// Reaching a shape takes a chain of cache misses, and its loose box settles all but those across an edge.
void consider(const physics_world &world, const physics_area_search &search, const Grid::Piece &piece) {
    box2 bounds = widen(piece.loose);
    if (box2_touches(search.outer, bounds) &&
        !contains(box2_touches(search.inner, bounds) ? search.inner : search.outer, bounds)) {
        const b2BroadPhase &tree = world.native->GetContactManager().m_broadPhase;
        const auto *proxy = static_cast<b2FixtureProxy *>(tree.GetUserData(piece.proxy));
        b2AABB tight;
        proxy->fixture->GetShape()->ComputeAABB(&tight, proxy->fixture->GetBody()->GetTransform(),
                                                proxy->childIndex);
        bounds = widen(tight);
    }
    report(search, piece.tag, bounds);
}

} // namespace
} // namespace physics

using namespace physics;

void physics_world_search_area(physics_world *world, const physics_area_search *search) {
    const Grid &grid = world->grid;
    if (!grid.fresh)
        build(*world);
    auto visit_cell = [&](size_t cell) {
        for (uint32_t i = grid.starts[cell]; i < grid.starts[cell + 1]; i++)
            consider(*world, *search, grid.pieces[i]);
    };
    Span(search->outer).each(visit_cell);
    visit_cell(wide);
    for (const Body *body : world->shapeless.items)
        report(*search, body->tag, {body->state.position, body->state.position});
}
