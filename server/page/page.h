// The files that the server has for browsers.

#pragma once

#include <stddef.h>

typedef struct {
    const unsigned char *bytes;
    size_t size;
} page_file;

// One HTML document in UTF-8, with its script and style inline. It is the viewer, or in a build without one,
// a note that says how to get it.
extern const page_file page_html;

// The engine that the viewer predicts with: a JavaScript module, compressed with gzip. A build may have none.
extern const page_file page_predictor;
