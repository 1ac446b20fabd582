// The union of any number of polygons, which may touch, overlap or cross themselves.
//
// Every coordinate is a multiple of REGION_GRID. Sums of those are exact, so edges that meet are equal.

#pragma once

#include "path.h"

#define REGION_GRID (1.0 / 1024)
#define REGION_ERROR (4 * REGION_GRID) // Rounding bends a straight edge by less than this.

typedef struct {
    point low, high;
    int winding; // what crossing it towards +x adds to the number of polygons that cover a point
} region_edge;

// Zero is an empty one. Level edges are implied by the others.
typedef ARRAY(region_edge) region;

// Rounds the point and the offset each to the grid before it adds them, so that copies of a shape fit
// together.
point region_place(point p, point offset);

void region_add(region *area, const path *polygon, point offset);

typedef struct {
    double left, right;
} span;

typedef struct {
    double bottom_y, top_y;
    span bottom, top;
} trapezoid;

typedef ARRAY(trapezoid) trapezoid_list;

// Cuts the union into pieces that do not overlap. Reorders the region's edges.
void region_split(region *area, trapezoid_list *pieces);

// Counter-clockwise. Two corners are equal if it is a triangle.
path trapezoid_path(const trapezoid *piece);
