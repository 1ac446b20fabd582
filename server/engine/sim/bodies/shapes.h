// Checks a body's shapes and turns them into what the physics takes.

#pragma once

#include "alloc.h"
#include "fault.h"
#include "physics.h"

// Zero is an empty list.
typedef struct {
    ARRAY(physics_shape_def) defs;
    ARRAY(vec2) points;
    size_t parts; // circles, convex pieces and edges
} shape_list;

// Replaces what is in the list.
bool shapes_read(shape_list *list, const pb_body *source, fault *why);

// Likewise with one shape's geometry, as a static body would have it.
bool shapes_read_one(shape_list *list, const pb_shape *shape, fault *why);

bool shapes_check_material(const pb_shape *shape, fault *why); // and its filter
bool shapes_check_filter(const pb_filter *filter, fault *why);

void shapes_free(shape_list *list);
