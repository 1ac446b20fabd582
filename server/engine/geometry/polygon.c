#include "polygon.h"

// A corner that encloses less than this is as good as straight. Twice an area, in m².
#define STRAIGHT 1e-9

// Positive where the path a, b, c turns left.
static double turn(vec2 a, vec2 b, vec2 c) {
    return vec2_cross(vec2_sub(b, a), vec2_sub(c, a));
}

double polygon_area(const vec2 *vertices, size_t count) {
    double twice = 0;
    for (size_t i = 2; i < count; i++)
        twice += turn(vertices[0], vertices[i - 1], vertices[i]);
    return twice / 2;
}

double polygon_perimeter(const vec2 *vertices, size_t count) {
    double length = 0;
    for (size_t i = 0; i < count; i++)
        length += vec2_distance(vertices[i], vertices[(i + 1) % count]);
    return length;
}

// Which side of the line from a to b a point is on: 1, -1, or 0 if rounding could say either.
static int side(vec2 a, vec2 b, vec2 point) {
    return (turn(a, b, point) > STRAIGHT) - (turn(a, b, point) < -STRAIGHT);
}

static bool lies_on(vec2 point, vec2 a, vec2 b) {
    return side(a, b, point) == 0 && vec2_dot(vec2_sub(a, point), vec2_sub(b, point)) <= 0;
}

static bool segments_meet(vec2 a, vec2 b, vec2 c, vec2 d) {
    if (side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0)
        return true;
    return lies_on(c, a, b) || lies_on(d, a, b) || lies_on(a, c, d) || lies_on(b, c, d);
}

bool polygon_find_crossing(const vec2 *vertices, size_t count, size_t *first, size_t *second) {
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i + 2; j < count - (i == 0); j++) {
            if (segments_meet(vertices[i], vertices[i + 1], vertices[j], vertices[(j + 1) % count])) {
                *first = i;
                *second = j;
                return true;
            }
        }
    }
    return false;
}

// What is left of the polygon as its ears are cut off. Counter-clockwise.
typedef struct {
    size_t count;
    vec2 vertices[POLYGON_MAX_VERTICES];
    double ears[POLYGON_MAX_VERTICES]; // ear_quality of each vertex
} outline;

typedef struct {
    vec2 before, tip, after;
} corner;

static corner corner_at(const vec2 *vertices, size_t count, size_t i) {
    return (corner){vertices[(i + count - 1) % count], vertices[i], vertices[(i + 1) % count]};
}

static double corner_turn(corner c) {
    return turn(c.before, c.tip, c.after);
}

// Higher for a fatter triangle, highest for a straight corner, and 0 for one that cannot be cut off.
static double ear_quality(const outline *rest, size_t i) {
    corner c = corner_at(rest->vertices, rest->count, i);
    if (corner_turn(c) <= STRAIGHT)
        return corner_turn(c) >= -STRAIGHT;
    for (size_t j = 2; j + 1 < rest->count; j++) {
        vec2 other = rest->vertices[(i + j) % rest->count];
        if (side(c.before, c.tip, other) >= 0 && side(c.tip, c.after, other) >= 0 &&
            side(c.after, c.before, other) >= 0)
            return 0;
    }
    double perimeter = polygon_perimeter((vec2[]){c.before, c.tip, c.after}, 3);
    return corner_turn(c) / (perimeter * perimeter);
}

static size_t best_ear(const outline *rest) {
    size_t best = 0;
    for (size_t i = 1; i < rest->count; i++)
        best = rest->ears[i] > rest->ears[best] ? i : best;
    return best;
}

static void outline_remove(outline *rest, size_t i) {
    for (rest->count--; i < rest->count; i++) {
        rest->vertices[i] = rest->vertices[i + 1];
        rest->ears[i] = rest->ears[i + 1];
    }
}

// Cuts off the fattest ear each time, which keeps slivers rare.
static size_t triangulate(outline *rest, polygon_piece *pieces) {
    size_t made = 0;
    while (rest->count >= 3) {
        // A cut seldom changes any ear but its neighbours, so the rest are judged again only at need.
        if (rest->ears[best_ear(rest)] == 0) {
            for (size_t i = 0; i < rest->count; i++)
                rest->ears[i] = ear_quality(rest, i);
        }
        size_t best = best_ear(rest);
        if (rest->ears[best] == 0)
            return 0;

        corner c = corner_at(rest->vertices, rest->count, best);
        if (corner_turn(c) > STRAIGHT)
            pieces[made++] = (polygon_piece){3, {c.before, c.tip, c.after}};
        outline_remove(rest, best);
        size_t before = (best + rest->count - 1) % rest->count, after = best % rest->count;
        rest->ears[before] = ear_quality(rest, before);
        rest->ears[after] = ear_quality(rest, after);
    }
    return made;
}

static bool same(vec2 a, vec2 b) {
    return a.x == b.x && a.y == b.y;
}

// Makes a piece of the vertices, less any straight corners, if they are convex and few enough.
static bool as_piece(const vec2 *vertices, size_t count, polygon_piece *piece) {
    polygon_piece result = {0};
    for (size_t i = 0; i < count; i++) {
        double bend = corner_turn(corner_at(vertices, count, i));
        if (bend < -STRAIGHT || (bend > STRAIGHT && result.count == POLYGON_PIECE_VERTICES))
            return false;
        if (bend > STRAIGHT)
            result.vertices[result.count++] = vertices[i];
    }
    if (result.count >= 3)
        *piece = result;
    return result.count >= 3;
}

// Joins `b` to `a` if they share an edge and make one piece.
static bool absorb(polygon_piece *a, const polygon_piece *b) {
    for (size_t i = 0; i < a->count; i++) {
        for (size_t j = 0; j < b->count; j++) {
            if (!same(a->vertices[i], b->vertices[j]) ||
                !same(a->vertices[(i + a->count - 1) % a->count], b->vertices[(j + 1) % b->count]))
                continue;
            vec2 joined[2 * POLYGON_PIECE_VERTICES];
            size_t count = 0;
            for (size_t k = 0; k < a->count; k++)
                joined[count++] = a->vertices[(i + k) % a->count];
            for (size_t k = 2; k < b->count; k++)
                joined[count++] = b->vertices[(j + k) % b->count];
            return as_piece(joined, count, a);
        }
    }
    return false;
}

size_t polygon_split(const vec2 *vertices, size_t count, polygon_piece *pieces) {
    outline rest = {.count = count};
    bool clockwise = polygon_area(vertices, count) < 0;
    for (size_t i = 0; i < count; i++)
        rest.vertices[i] = vertices[clockwise ? count - 1 - i : i];
    if (as_piece(rest.vertices, count, pieces))
        return 1;

    size_t made = triangulate(&rest, pieces);
    for (size_t i = 0; i < made; i++) {
        for (size_t j = i + 1; j < made; j++) {
            if (absorb(&pieces[i], &pieces[j])) {
                pieces[j] = pieces[--made];
                j = i; // The larger piece has new neighbours.
            }
        }
    }
    return made;
}
