// Joins edges end to end into paths.

#pragma once

#include "region.h"

typedef struct {
    point from, to;
    bool used;
} outline_edge;

typedef ARRAY(outline_edge) outline_edges;

// Appends the edges between a region and its outside, each with the region on its left.
void outline_add_border(outline_edges *edges, const trapezoid_list *pieces);

// Appends a line's edges, each from left to right, so that it joins a neighbour that was drawn backwards.
void outline_add_line(outline_edges *edges, const path *line, point offset);

// Uses up the edges. A border gives loops: counter-clockwise round what is solid, and clockwise round a hole.
void outline_join(outline_edges *edges, path_list *paths);
