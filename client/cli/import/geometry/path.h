// Polygons and lines.

#pragma once

#include "alloc.h"
#include "point.h"

// Zero is an empty one.
typedef struct {
    ARRAY(point) points;
    bool closed;
} path;

typedef ARRAY(path) path_list;

void path_free(path *line);
void path_list_free(path_list *list);

typedef struct {
    point low, high;
} extent;

#define EXTENT_EMPTY ((extent){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline point extent_center(extent around) {
    return point_scale(point_add(around.low, around.high), 0.5);
}

// Its longer side.
static inline double extent_size(extent around) {
    return fmax(around.high.x - around.low.x, around.high.y - around.low.y);
}

// How far it reaches from the origin along either axis.
static inline double extent_reach(extent around) {
    return fmax(fmax(-around.low.x, around.high.x), fmax(-around.low.y, around.high.y));
}

static inline extent extent_join(extent a, extent b) {
    return (extent){{fmin(a.low.x, b.low.x), fmin(a.low.y, b.low.y)},
                    {fmax(a.high.x, b.high.x), fmax(a.high.y, b.high.y)}};
}

static inline extent extent_shift(extent around, point offset) {
    return (extent){point_add(around.low, offset), point_add(around.high, offset)};
}

extent path_extent(const path *line);
void path_transform(path *line, transform by);

// Positive if it runs counter-clockwise, with y up.
double path_area(const path *loop);
double path_perimeter(const path *loop);
bool path_is_convex(const path *loop);

// Whether the point is inside a convex, counter-clockwise loop, and not on its border.
bool path_surrounds(const path *loop, point p);

// Whether edges that are not neighbours all stay `gap` apart. It compares every pair.
bool path_is_simple(const path *loop, double gap);

// Removes points that lie within `straight` of the line through their neighbours, and then the ends of edges
// under `shortest`. It leaves at least two points, which may still be too close. A loop of two is opened.
void path_simplify(path *line, double straight, double shortest);
