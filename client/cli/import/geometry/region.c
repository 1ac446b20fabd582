// A line sweeps upwards. It stops wherever edges begin, end or cross, so that in the band between two stops
// they keep their order, and the union there is a row of trapezoids.

#include "region.h"

#include "sorted.h"

// Edges that are nearer than this differ only by rounding.
#define TOUCHING (2 * REGION_GRID)

enum { RECENT_EDGES = 4 };

static double to_grid(double value) {
    return round(value / REGION_GRID) * REGION_GRID;
}

point region_place(point p, point offset) {
    return (point){to_grid(p.x) + to_grid(offset.x), to_grid(p.y) + to_grid(offset.y)};
}

// Tiles come row by row, so the edge between two neighbours cancels here and is never stored.
static void add_edge(region *area, region_edge edge) {
    for (size_t i = area->count; i-- > 0 && area->count - i <= RECENT_EDGES;) {
        const region_edge *other = &area->items[i];
        if (other->winding == -edge.winding && point_equal(other->low, edge.low) &&
            point_equal(other->high, edge.high)) {
            ARRAY_REMOVE(area, i);
            return;
        }
    }
    *ARRAY_PUSH(area) = edge;
}

void region_add(region *area, const path *polygon, point offset) {
    int inwards = path_area(polygon) < 0 ? -1 : 1;
    for (size_t i = 0, count = polygon->points.count; i < count; i++) {
        point from = region_place(polygon->points.items[i], offset);
        point to = region_place(polygon->points.items[(i + 1) % count], offset);
        if (from.y != to.y)
            add_edge(area,
                     from.y > to.y ? (region_edge){to, from, inwards} : (region_edge){from, to, -inwards});
    }
}

// An edge within the band.
typedef struct {
    const region_edge *edge;
    double bottom, top; // x
} crossing;

// A trapezoid that reaches the sweep line, and grows if the next band goes on the same way.
typedef struct {
    size_t piece;
    double left_slope, right_slope;
} open_piece;

typedef struct {
    double bottom_y, top_y;
    ARRAY(crossing) active;
    ARRAY(open_piece) below, row;
    size_t next_below;
    trapezoid_list *pieces;
} sweep;

static double slope_of(const region_edge *edge) {
    return (edge->high.x - edge->low.x) / (edge->high.y - edge->low.y);
}

static double x_at(const region_edge *edge, double y) {
    return to_grid(edge->low.x + slope_of(edge) * (y - edge->low.y));
}

static int edge_order(const void *a, const void *b) {
    const region_edge *first = a, *second = b;
    return first->low.y != second->low.y ? ORDER_OF(first->low.y, second->low.y)
                                         : ORDER_OF(first->low.x, second->low.x);
}

static int crossing_order(const void *a, const void *b) {
    const crossing *first = a, *second = b;
    return point_order((point){first->bottom, first->top}, (point){second->bottom, second->top});
}

static void measure_band(sweep *band) {
    bool sorted = true;
    for (size_t i = 0; i < band->active.count; i++) {
        crossing *each = &band->active.items[i];
        each->bottom = x_at(each->edge, band->bottom_y);
        each->top = x_at(each->edge, band->top_y);
        sorted &= i == 0 || crossing_order(each - 1, each) <= 0;
    }
    if (!sorted)
        ARRAY_SORT(&band->active, crossing_order);
}

// The first two edges to cross are neighbours at the bottom of the band.
static double first_crossing(const sweep *band) {
    double y = band->top_y;
    for (size_t i = 1; i < band->active.count; i++) {
        const crossing *left = &band->active.items[i - 1], *right = left + 1;
        double apart = right->bottom - left->bottom, past = left->top - right->top;
        if (past > TOUCHING)
            y = fmin(y, band->bottom_y + (band->top_y - band->bottom_y) * apart / (apart + past));
    }
    return fmax(to_grid(y), band->bottom_y + REGION_GRID);
}

// Returns the piece below that `next` continues, or NULL. Both rows run from left to right.
static const open_piece *find_continued(sweep *band, span bottom, const open_piece *next) {
    for (; band->next_below < band->below.count; band->next_below++) {
        const open_piece *open = &band->below.items[band->next_below];
        const trapezoid *piece = &band->pieces->items[open->piece];
        if (piece->top.left >= bottom.left)
            return piece->top_y == band->bottom_y && piece->top.left == bottom.left &&
                           piece->top.right == bottom.right && open->left_slope == next->left_slope &&
                           open->right_slope == next->right_slope
                       ? open
                       : NULL;
    }
    return NULL;
}

static void add_piece(sweep *band, const crossing *left, const crossing *right) {
    span bottom = {left->bottom, right->bottom}, top = {left->top, right->top};
    if (bottom.left == bottom.right && top.left == top.right)
        return;
    open_piece next = {band->pieces->count, slope_of(left->edge), slope_of(right->edge)};
    const open_piece *continued = find_continued(band, bottom, &next);
    if (continued)
        next = *continued;
    else
        *ARRAY_PUSH(band->pieces) = (trapezoid){.bottom_y = band->bottom_y, .bottom = bottom};
    band->pieces->items[next.piece].top_y = band->top_y;
    band->pieces->items[next.piece].top = top;
    *ARRAY_PUSH(&band->row) = next;
}

static void fill_band(sweep *band) {
    crossing *all = band->active.items, *left = all;
    size_t count = band->active.count;
    for (size_t i = 1; i < count; i++) // Edges may still cross by a rounding error.
        all[i].top = fmax(all[i].top, all[i - 1].top);

    int covering = 0;
    for (size_t i = 0; i < count; i++) {
        covering += all[i].edge->winding;
        bool touches_next = i + 1 < count && all[i + 1].bottom - all[i].bottom <= TOUCHING &&
                            all[i + 1].top - all[i].top <= TOUCHING;
        if (covering == 0 && !touches_next) {
            add_piece(band, left, &all[i]);
            left = &all[i + 1];
        }
    }
    band->below.count = band->next_below = 0;
    for (size_t i = 0; i < band->row.count; i++)
        *ARRAY_PUSH(&band->below) = band->row.items[i];
    band->row.count = 0;
}

// Drops the edges that end at the bottom of the band, and returns where the first of the others ends.
static double drop_ended(sweep *band) {
    double first_end = INFINITY;
    size_t kept = 0;
    for (size_t i = 0; i < band->active.count; i++) {
        crossing each = band->active.items[i];
        if (each.edge->high.y > band->bottom_y) {
            band->active.items[kept++] = each;
            first_end = fmin(first_end, each.edge->high.y);
        }
    }
    band->active.count = kept;
    return first_end;
}

void region_split(region *area, trapezoid_list *pieces) {
    ARRAY_SORT(area, edge_order);
    sweep band = {.top_y = -INFINITY, .pieces = pieces};
    for (size_t next = 0; next < area->count || band.active.count > 0;) {
        band.bottom_y = band.top_y;
        for (; next < area->count && area->items[next].low.y == band.bottom_y; next++)
            *ARRAY_PUSH(&band.active) = (crossing){.edge = &area->items[next]};
        band.top_y = fmin(drop_ended(&band), next < area->count ? area->items[next].low.y : INFINITY);
        if (band.active.count == 0)
            continue;
        measure_band(&band);
        double crossed = first_crossing(&band);
        if (crossed < band.top_y) {
            band.top_y = crossed;
            measure_band(&band);
        }
        fill_band(&band);
    }
    free(band.active.items);
    free(band.below.items);
    free(band.row.items);
}

path trapezoid_path(const trapezoid *piece) {
    path corners = {.closed = true};
    *ARRAY_PUSH(&corners.points) = (point){piece->bottom.left, piece->bottom_y};
    *ARRAY_PUSH(&corners.points) = (point){piece->bottom.right, piece->bottom_y};
    *ARRAY_PUSH(&corners.points) = (point){piece->top.right, piece->top_y};
    *ARRAY_PUSH(&corners.points) = (point){piece->top.left, piece->top_y};
    return corners;
}
