// Edits one shape in a body's encoded description, without decoding or encoding the others.

#pragma once

#include "buffer.h"

// Where a shape is among the shapes of a description.
typedef struct {
    size_t first, start, end, last; // offsets
    size_t count;                   // of all the shapes
} excerpt_place;

// The place is empty if the body has no such shape.
excerpt_place excerpt_find(const buffer *description, size_t shape);

// Returns the description with that shape alone. The caller frees it.
buffer excerpt_cut(const buffer *description, excerpt_place place);

// Returns an excerpt with the description's other shapes put back around its own. The caller frees it.
buffer excerpt_paste(const buffer *excerpt, const buffer *description, excerpt_place place);
