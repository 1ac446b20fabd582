// Closes the gaps between shapes that were drawn by hand, each on its own tile.
//
// A point that is nearly on its tile's border moves onto it. There it must meet a neighbour, so it also moves
// along the border to where some other shape has a point, if that is less than a pixel away.

#pragma once

#include "path.h"

typedef ARRAY(double) weld_marks; // in rising order

// Where shapes cross the borders of their tiles. Zero has none yet.
typedef struct {
    weld_marks x, y;
} weld;

// Notes the points that are on whole pixels, as they are taken to be right. Show it every path first.
void weld_survey(weld *marks, const path *line, extent tile);

void weld_path(weld *marks, path *line, extent tile);
void weld_free(weld *marks);
