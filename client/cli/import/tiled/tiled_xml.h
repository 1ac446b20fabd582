// Tiled's XML, read as the JSON that Tiled would have saved, so that one reader serves both.
//
// Attributes stay strings. Tiles given as elements become CSV, and a polygon's points stay as text.

#pragma once

#include "document.h"

#include <jansson.h>

// Returns a new reference, whose "type" is the name of the root element. On failure it returns NULL, and
// `file->start` is the place of the fault.
json_t *tiled_xml_read(document *file, fault *why);
