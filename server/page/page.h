// The page that the server shows at /: one HTML document in UTF-8, with its script and style inline.
// It is the viewer, or in a build without one, a note that says how to get it.

#pragma once

#include <stddef.h>

extern const unsigned char page_html[]; // not terminated
extern const size_t page_html_size;
