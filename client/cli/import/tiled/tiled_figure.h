// The shapes of tiles and objects, and where Tiled draws them.

#pragma once

#include "tiled.h"

typedef struct {
    tiled_kind kind;
    point size;          // It reaches from the origin to here,
    const point *points; // or else has these.
    size_t point_count;
    transform place;
    const tiled_object *shape; // which of a tile's collision shapes it is, or NULL
} tiled_figure;

typedef ARRAY(tiled_figure) tiled_figures;

// These append figures, and return the rectangle of the whole. A tile gives its collision shapes, or that
// rectangle if it has none.

// From the top left corner of the cell.
tiled_figure tiled_cell_figures(const tiled_map *map, const tiled_tile *tile, uint32_t flips,
                                tiled_figures *out);

// From the object's position, before it is turned.
tiled_figure tiled_object_figures(const tiled_object *object, tiled_figures *out);

// Curves become edges that stray from them by about `tolerance`. Both are as the figure is placed.
path tiled_figure_path(const tiled_figure *figure, double tolerance);
extent tiled_figure_extent(const tiled_figure *figure);

// Whether it is a point or a text, which have no shape.
bool tiled_figure_is_marker(const tiled_figure *figure);
