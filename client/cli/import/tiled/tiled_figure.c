#include "tiled_figure.h"

enum { MIN_ARC_STEPS = 2, MAX_ARC_STEPS = 16 }; // in a quarter turn

static tiled_figure figure_of(const tiled_object *object, transform place) {
    return (tiled_figure){object->kind, object->size, object->points, object->point_count, place, NULL};
}

bool tiled_figure_is_marker(const tiled_figure *figure) {
    return figure->kind == TILED_POINT || figure->kind == TILED_TEXT;
}

// The size that it has once it is flipped.
static point flipped_size(const tiled_tile *tile, uint32_t flips) {
    return flips & TILED_FLIP_DIAGONAL ? (point){tile->size.y, tile->size.x} : tile->size;
}

static transform flip(const tiled_tile *tile, uint32_t flips) {
    point size = flipped_size(tile, flips);
    bool x = flips & TILED_FLIP_X, y = flips & TILED_FLIP_Y;
    transform mirror = {{x ? -1 : 1, 0}, {0, y ? -1 : 1}, {x ? size.x : 0, y ? size.y : 0}};
    return flips & TILED_FLIP_DIAGONAL ? transform_then((transform){{0, 1}, {1, 0}, {0, 0}}, mirror) : mirror;
}

// Scales a tile to fill a box, whose top left corner is given.
static tiled_figure draw_tile(const tiled_tile *tile, uint32_t flips, point corner, point box,
                              tiled_figures *out) {
    point size = flipped_size(tile, flips), scale = {box.x / size.x, box.y / size.y};
    if (tile->tileset->keeps_aspect)
        scale.x = scale.y = fmin(scale.x, scale.y);
    transform stretch = transform_stretch(scale.x, scale.y);
    point margin = point_scale(point_sub(box, transform_vector(stretch, size)), 0.5);
    stretch.origin = point_add(point_add(corner, margin), transform_vector(stretch, tile->tileset->offset));
    tiled_figure whole = {TILED_RECTANGLE, tile->size, .place = transform_then(flip(tile, flips), stretch)};

    size_t before = out->count;
    for (size_t i = 0; i < tile->shapes.count; i++) {
        const tiled_object *shape = &tile->shapes.items[i];
        transform turn = transform_rotation(shape->rotation);
        turn.origin = shape->position;
        tiled_figure figure = figure_of(shape, transform_then(turn, whole.place));
        figure.shape = shape;
        if (!tiled_figure_is_marker(&figure))
            *ARRAY_PUSH(out) = figure;
    }
    if (out->count == before)
        *ARRAY_PUSH(out) = whole;
    return whole;
}

// A tile that is larger than the grid reaches up and to the right.
tiled_figure tiled_cell_figures(const tiled_map *map, const tiled_tile *tile, uint32_t flips,
                                tiled_figures *out) {
    point box = tile->tileset->fits_grid ? map->cell : flipped_size(tile, flips);
    return draw_tile(tile, flips, (point){0, map->cell.y - box.y}, box, out);
}

tiled_figure tiled_object_figures(const tiled_object *object, tiled_figures *out) {
    if (!object->tile)
        return *ARRAY_PUSH(out) = figure_of(object, transform_shift((point){0}));
    point alignment = object->tile->tileset->alignment;
    point corner = {-alignment.x * object->size.x, -alignment.y * object->size.y};
    return draw_tile(object->tile, object->flips, corner, object->size, out);
}

// A rectangle, an ellipse and a capsule differ in how round their corners are.
static point corner_radii(const tiled_figure *figure, point half) {
    double least = fmin(half.x, half.y);
    return figure->kind == TILED_ELLIPSE   ? half
           : figure->kind == TILED_CAPSULE ? (point){least, least}
                                           : (point){0};
}

static void add_corners(path *line, const tiled_figure *figure, double tolerance) {
    point center = point_scale(figure->size, 0.5), half = {fabs(center.x), fabs(center.y)};
    point radii = corner_radii(figure, half);
    double radius = fmax(radii.x * point_length(figure->place.x), radii.y * point_length(figure->place.y));
    double needed = ceil(M_PI_2 * sqrt(radius / (8 * tolerance)));
    int steps = radius > 0 ? (int)fmin(fmax(needed, MIN_ARC_STEPS), MAX_ARC_STEPS) : 0;
    for (int corner = 0; corner < 4; corner++) {
        point side = {corner == 0 || corner == 3 ? 1 : -1, corner < 2 ? 1 : -1};
        for (int step = 0; step <= steps; step++) {
            double angle = step ? M_PI_2 * step / steps : 0;
            point way = corner % 2 ? (point){sin(angle), cos(angle)} : (point){cos(angle), sin(angle)};
            *ARRAY_PUSH(&line->points) = (point){center.x + side.x * (half.x - radii.x * (1 - way.x)),
                                                 center.y + side.y * (half.y - radii.y * (1 - way.y))};
        }
    }
}

path tiled_figure_path(const tiled_figure *figure, double tolerance) {
    path line = {.closed = figure->kind != TILED_POLYLINE};
    if (figure->kind == TILED_POLYGON || figure->kind == TILED_POLYLINE) {
        for (size_t i = 0; i < figure->point_count; i++)
            *ARRAY_PUSH(&line.points) = figure->points[i];
    } else {
        add_corners(&line, figure, tolerance);
    }
    path_transform(&line, figure->place);
    return line;
}

extent tiled_figure_extent(const tiled_figure *figure) {
    path line = tiled_figure_path(figure, INFINITY);
    extent around = path_extent(&line);
    path_free(&line);
    return line.points.count > 0 ? around : (extent){figure->place.origin, figure->place.origin};
}
