// Writes the shapes of one body, within what a world accepts. Lengths are in metres, and y is up.

#pragma once

#include "region.h"
#include "roles.h"
#include "tiled_figure.h"

#define SHAPES_TOLERANCE 0.005 // m, between a curve and the edges that stand for it

typedef struct {
    json_t *list;     // to append to
    json_t *material; // keys that each shape gets
    shape_role role;
    bool is_dynamic;
    size_t parts;   // circles, convex pieces and edges so far, or a few more
    size_t dropped; // shapes that were too small to keep
} shape_writer;

void shapes_add_figure(shape_writer *out, const tiled_figure *figure);
bool shapes_is_circle(const tiled_figure *figure);

// A line that stops bodies on both sides. It is changed.
void shapes_add_line(shape_writer *out, path *line);

// A union of polygons, in the two forms that it can take. Zero is an empty one.
typedef struct {
    trapezoid_list pieces;
    path_list loops;   // each with what is solid on its left
    path_list islands; // convex, and with no hole
    double scale;      // m in a unit of the pieces
} merged_area;

// Uses up the region.
merged_area shapes_merge(region *area, double scale);
size_t shapes_outline_parts(const merged_area *merged);

// Outlines have no seams, but nothing inside them. Pieces are fewer.
void shapes_add_outlines(shape_writer *out, merged_area *merged);
void shapes_add_pieces(shape_writer *out, const merged_area *merged);
void shapes_free_merged(merged_area *merged);
