// Exact tests on discs, segments and convex polygons.

#pragma once

#include "vec2.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// One point is a disc, two are a segment, and more are a polygon that runs counter-clockwise.
typedef struct {
    vec2 points[8];
    size_t count;
    double radius; // of a disc; may be zero
} convex;

// Touching counts. At most one of the two may be a segment.
bool convex_overlap(const convex *a, const convex *b);

typedef enum { CONVEX_MISSED, CONVEX_HIT, CONVEX_STARTED_INSIDE } convex_outcome;

// A hit gives the share of the way at which the ray enters, and the normal there, which faces the ray.
convex_outcome convex_cast(const convex *shape, vec2 from, vec2 to, double *fraction, vec2 *normal);

#ifdef __cplusplus
}
#endif
