// Measures simple polygons and splits them into convex pieces.

#pragma once

#include "vec2.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    POLYGON_MAX_VERTICES = 256,
    POLYGON_PIECE_VERTICES = 8, // the most that the physics engine takes
};

// Convex and counter-clockwise.
typedef struct {
    size_t count;
    vec2 vertices[POLYGON_PIECE_VERTICES];
} polygon_piece;

// Positive if the vertices run counter-clockwise.
double polygon_area(const vec2 *vertices, size_t count);

double polygon_perimeter(const vec2 *vertices, size_t count);

// Finds two edges, each named by its first vertex, that are not neighbours and yet meet.
bool polygon_find_crossing(const vec2 *vertices, size_t count, size_t *first, size_t *second);

// Splits a simple polygon of either winding. `pieces` needs room for `count - 2`. Returns how many
// it made, or 0 if the polygon is degenerate.
size_t polygon_split(const vec2 *vertices, size_t count, polygon_piece *pieces);
