// Picks out tiles and objects, as in "layer:Ground".

#pragma once

#include "subject.h"

typedef enum {
    SELECT_LAYER,
    SELECT_CLASS,
    SELECT_PROPERTY,
    SELECT_TILE_SHAPES,
    // These are for conventions only.
    SELECT_LAYER_WORD, // anywhere in its name
    SELECT_FALSE,      // property
    SELECT_TEXT,       // property, with the given value or any
} selector_kind;

typedef struct {
    const char *text; // as the user sees it
    selector_kind kind;
    const char *name, *value;
    bool exact; // Otherwise letter case, "_" and "-" do not count.
} selector;

// The result points into the text.
bool selector_parse(selector *out, const char *text, fault *why);

bool selector_matches(const selector *self, const subject *it);

// Adds each selector that matches, as a key of a JSON object.
void selector_list(const subject *it, json_t *found);
