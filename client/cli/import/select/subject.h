// One thing in a map, with all that it inherits names and properties from.

#pragma once

#include "tiled.h"

// Nearest first. Any but the layer may be NULL.
typedef struct {
    const tiled_object *shape; // one of the tile's collision shapes
    const tiled_object *object;
    const tiled_tile *tile;
    const tiled_layer *layer; // and its groups
} subject;

// Those of its shape, object and tile, as far as it has them, then of its layer and each group, then NULL.
const tiled_tags *subject_tags(const subject *it, size_t index);
size_t subject_own_tag_count(const subject *it); // Those ahead of the layer's.

// The nearest that it has, or "".
const char *subject_class(const subject *it);

// Returns the nearest value, or NULL. Without `exact`, names match as the keys of a scene do.
json_t *subject_property(const subject *it, const char *name, bool exact);

// Old maps have only strings. A value that is a class counts as true.
bool property_is_true(json_t *value);
bool property_is_false(json_t *value);
