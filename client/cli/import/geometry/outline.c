#include "outline.h"

#include "sorted.h"

// Where the level side of a piece begins or ends. The sum of the changes so far along a level is 1 under
// the region, -1 on top of it, and 0 where two pieces meet or there is none.
typedef struct {
    double y, x;
    int change;
} side_end;

typedef ARRAY(side_end) side_ends;

static int side_end_order(const void *a, const void *b) {
    const side_end *first = a, *second = b;
    return point_order((point){first->y, first->x}, (point){second->y, second->x});
}

static void add_side(side_ends *ends, double y, span side, int direction) {
    *ARRAY_PUSH(ends) = (side_end){y, side.left, direction};
    *ARRAY_PUSH(ends) = (side_end){y, side.right, -direction};
}

static void add_edge(outline_edges *edges, point from, point to, bool backwards) {
    if (!point_equal(from, to))
        *ARRAY_PUSH(edges) = (outline_edge){.from = backwards ? to : from, .to = backwards ? from : to};
}

void outline_add_border(outline_edges *edges, const trapezoid_list *pieces) {
    side_ends ends = {0};
    for (size_t i = 0; i < pieces->count; i++) {
        const trapezoid *it = &pieces->items[i];
        add_edge(edges, (point){it->bottom.left, it->bottom_y}, (point){it->top.left, it->top_y}, true);
        add_edge(edges, (point){it->bottom.right, it->bottom_y}, (point){it->top.right, it->top_y}, false);
        add_side(&ends, it->bottom_y, it->bottom, 1);
        add_side(&ends, it->top_y, it->top, -1);
    }
    ARRAY_SORT(&ends, side_end_order);
    int direction = 0;
    for (size_t i = 0; i + 1 < ends.count; i++) {
        const side_end *from = &ends.items[i], *to = from + 1;
        direction += from->change;
        if (direction != 0)
            add_edge(edges, (point){from->x, from->y}, (point){to->x, to->y}, direction < 0);
    }
    free(ends.items);
}

void outline_add_line(outline_edges *edges, const path *line, point offset) {
    for (size_t i = 1; i < line->points.count; i++) {
        point from = region_place(line->points.items[i - 1], offset);
        point to = region_place(line->points.items[i], offset);
        add_edge(edges, from, to, point_order(from, to) > 0);
    }
}

static int start_order(const void *a, const void *b) {
    return point_order(((const outline_edge *)a)->from, ((const outline_edge *)b)->from);
}

// Where two corners touch, the sharpest left turn keeps each with its own loop.
static outline_edge *find_next(const outline_edges *edges, const outline_edge *last,
                               const outline_edge *first) {
    outline_edge *best = NULL;
    size_t i;
    ARRAY_SEARCH(edges, &(outline_edge){.from = last->to}, start_order, &i);
    for (; i < edges->count && point_equal(edges->items[i].from, last->to); i++) {
        outline_edge *each = &edges->items[i];
        if ((!each->used || each == first) && (!best || point_turn(last->from, last->to, each->to) >
                                                            point_turn(last->from, last->to, best->to)))
            best = each;
    }
    return best;
}

static path follow(const outline_edges *edges, outline_edge *first) {
    path line = {0};
    outline_edge *last, *next = first;
    do {
        last = next;
        last->used = true;
        *ARRAY_PUSH(&line.points) = last->from;
        next = find_next(edges, last, first);
    } while (next && next != first);
    line.closed = next != NULL;
    if (!line.closed)
        *ARRAY_PUSH(&line.points) = last->to;
    return line;
}

void outline_join(outline_edges *edges, path_list *paths) {
    ARRAY_SORT(edges, start_order); // which also puts the first edge of each line ahead of its others
    for (size_t i = 0; i < edges->count; i++) {
        if (!edges->items[i].used)
            *ARRAY_PUSH(paths) = follow(edges, &edges->items[i]);
    }
    free(edges->items);
    *edges = (outline_edges){0};
}
