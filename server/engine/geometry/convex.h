// Exact tests on discs, segments and convex polygons.

#pragma once

#include "vec2.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { CONVEX_MAX_POINTS = 8 };

// One point is a disc, two are a segment, and more are a polygon that runs counter-clockwise.
typedef struct {
    vec2 points[CONVEX_MAX_POINTS];
    size_t count;
    double radius; // of a disc; may be zero
} convex;

// Touching counts. At most one of the two may be a segment.
bool convex_overlap(const convex *a, const convex *b);

typedef enum { CONVEX_MISSED, CONVEX_HIT, CONVEX_STARTED_INSIDE } convex_outcome;

// A hit gives the share of the way at which the ray enters, and the normal there, which faces the ray.
convex_outcome convex_cast(const convex *shape, vec2 from, vec2 to, double *fraction, vec2 *normal);

// The point of a shape that is nearest to another, which is that one itself if it is inside.
vec2 convex_nearest(const convex *shape, vec2 point);

typedef struct {
    double fraction;    // of the way
    vec2 point, normal; // on the obstacle, and out of it
} convex_impact;

// Slides a shape along `way`. Returns false if it never goes more than 0.1 mm into the obstacle.
bool convex_sweep(const convex *shape, vec2 way, const convex *obstacle, convex_impact *impact);

#ifdef __cplusplus
}
#endif
