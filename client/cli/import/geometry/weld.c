#include "weld.h"

#include "sorted.h"

#define REACH 0.999             // px
#define BORDER_SHARE (1.0 / 64) // of a tile. A large one is drawn with less zoom, and so less exactly.

static int mark_order(const void *a, const void *b) {
    return ORDER_OF(*(const double *)a, *(const double *)b);
}

// Returns the nearest mark within reach, or else makes one.
static double find_mark(weld_marks *marks, double value, double reach) {
    size_t place;
    ARRAY_SEARCH(marks, &value, mark_order, &place);
    double below = place > 0 ? marks->items[place - 1] : -INFINITY;
    double above = place < marks->count ? marks->items[place] : INFINITY;
    double nearest = value - below < above - value ? below : above;
    return fabs(nearest - value) <= reach ? nearest : (*ARRAY_INSERT(marks, place) = value);
}

static double to_border(double value, double low, double high) {
    double border = value - low < high - value ? low : high;
    return fabs(value - border) <= fmax(REACH, (high - low) * BORDER_SHARE - (1 - REACH)) ? border : value;
}

static point snap(point p, extent tile) {
    return (point){to_border(p.x, tile.low.x, tile.high.x), to_border(p.y, tile.low.y, tile.high.y)};
}

static bool is_on_side(point p, extent tile) {
    return p.x == tile.low.x || p.x == tile.high.x;
}

static bool is_on_top_or_bottom(point p, extent tile) {
    return p.y == tile.low.y || p.y == tile.high.y;
}

void weld_survey(weld *marks, const path *line, extent tile) {
    for (size_t i = 0; i < line->points.count; i++) {
        point p = snap(line->points.items[i], tile);
        if (is_on_side(p, tile) && p.y == round(p.y))
            find_mark(&marks->y, p.y, 0);
        if (is_on_top_or_bottom(p, tile) && p.x == round(p.x))
            find_mark(&marks->x, p.x, 0);
    }
}

// The edges that were level stay so, and those that were upright.
static void move_point(path *line, size_t index, point to) {
    point from = line->points.items[index];
    for (size_t i = 0, count = line->points.count; i < 3; i++) {
        point *each = &line->points.items[(index + count - 1 + i) % count];
        *each = (point){each->x == from.x ? to.x : each->x, each->y == from.y ? to.y : each->y};
    }
}

void weld_path(weld *marks, path *line, extent tile) {
    path welded = {.closed = line->closed};
    for (size_t i = 0; i < line->points.count; i++)
        *ARRAY_PUSH(&welded.points) = snap(line->points.items[i], tile);
    for (size_t i = 0; i < welded.points.count; i++) {
        point p = welded.points.items[i];
        if (is_on_side(p, tile) && !is_on_top_or_bottom(p, tile))
            move_point(&welded, i, (point){p.x, find_mark(&marks->y, p.y, REACH)});
        else if (is_on_top_or_bottom(p, tile) && !is_on_side(p, tile))
            move_point(&welded, i, (point){find_mark(&marks->x, p.x, REACH), p.y});
    }
    bool flattened = line->closed && fabs(path_area(&welded)) < fabs(path_area(line)) / 4;
    path_free(flattened ? &welded : line);
    if (!flattened)
        *line = welded;
}

void weld_free(weld *marks) {
    free(marks->x.items);
    free(marks->y.items);
}
