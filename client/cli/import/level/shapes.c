#include "shapes.h"

#include "bounds.h"
#include "keys.h"
#include "outline.h"
#include "sorted.h"

// These leave room for the rounding of what is printed.
#define SHORTEST (MIN_EDGE + 1e-5)
#define THINNEST (MIN_THICKNESS * 1.1)
#define STRAIGHT 1e-4 // m
#define SAME 1e-6     // the share by which two lengths may differ

enum {
    MAX_POLYGON_VERTICES = 256,
    MAX_PIECE_VERTICES = 8,
    CAPSULE_PARTS = 3,
    CUT_CHOICES = 1000, // vertices, at the end of a chain that is too long
};

// Takes the reference.
static void add(shape_writer *out, const char *kind, json_t *geometry, size_t parts) {
    json_t *shape = json_pack("{so}", kind, geometry);
    json_object_update(shape, out->material);
    if (out->role != ROLE_SOLID)
        json_object_set_new(shape, out->role == ROLE_SENSOR ? "sensor" : "oneWay", json_true());
    json_array_append_new(out->list, shape);
    out->parts += parts;
}

// A speck that is far from its body's origin would upset the solver.
static bool drop_if_speck(shape_writer *out, point center, double size) {
    bool is_speck = out->is_dynamic && point_length(center) > 0.99 * MAX_OFFSET_RATIO * size;
    out->dropped += is_speck;
    return is_speck;
}

static json_t *placed(json_t *geometry, point center, double angle) {
    if (point_length(center) > SAME)
        json_object_set_new(geometry, "center", keys_vector(center));
    if (fabs(angle) > SAME)
        json_object_set_new(geometry, "angle", keys_number(angle));
    return geometry;
}

// A box or a capsule, which looks the same after a quarter turn if its sides are swapped.
static void add_oblong(shape_writer *out, bool round, point center, point size, double angle) {
    int quarters;
    angle = remquo(angle, M_PI_2, &quarters);
    point sides = {fmax(quarters % 2 ? size.y : size.x, MIN_EDGE),
                   fmax(quarters % 2 ? size.x : size.y, MIN_EDGE)};
    if (drop_if_speck(out, center, fmax(sides.x, sides.y)))
        return;
    json_t *geometry = json_pack("{soso}", "width", keys_number(sides.x), "height", keys_number(sides.y));
    add(out, round ? "capsule" : "box", placed(geometry, center, angle), round ? CAPSULE_PARTS : 1);
}

static void add_circle(shape_writer *out, point center, double radius) {
    radius = fmax(radius, MIN_RADIUS);
    if (!drop_if_speck(out, center, 2 * radius))
        add(out, "circle", placed(json_pack("{so}", "radius", keys_number(radius)), center, 0), 1);
}

static json_t *vertices_of(const path *line, size_t first, size_t count) {
    json_t *list = json_array();
    for (size_t i = first; i < first + count; i++)
        json_array_append_new(list, keys_vector(line->points.items[i % line->points.count]));
    return json_pack("{so}", "vertices", list);
}

static void add_chain(shape_writer *out, const path *line, size_t first, size_t count, bool loop,
                      const char *side) {
    json_t *chain = vertices_of(line, first, count);
    if (loop)
        json_object_set_new(chain, "loop", json_true());
    if (side)
        json_object_set_new(chain, "side", json_string(side));
    add(out, "chain", chain, side ? count : 2 * count);
}

// Nothing slides past the sharpest inner corner, so a cut there makes no seam.
static size_t find_cut(const path *line, size_t last) {
    const point *at = line->points.items;
    size_t best = last - 1;
    for (size_t i = last - CUT_CHOICES; i < last - 1; i++) {
        if (point_turn(at[i - 1], at[i], at[i + 1]) < point_turn(at[best - 1], at[best], at[best + 1]))
            best = i;
    }
    return best;
}

static void add_chains(shape_writer *out, const path *line, bool one_sided) {
    size_t count = line->points.count, first = 0;
    if (line->closed && count <= MAX_CHAIN_VERTICES) {
        add_chain(out, line, 0, count, true, !one_sided ? NULL : path_area(line) > 0 ? "outside" : "inside");
        return;
    }
    for (count += line->closed; count - first > MAX_CHAIN_VERTICES;) {
        size_t cut = find_cut(line, first + MAX_CHAIN_VERTICES - 1);
        add_chain(out, line, first, cut + 1 - first, false, one_sided ? "right" : NULL);
        first = cut;
    }
    add_chain(out, line, first, count - first, false, one_sided ? "right" : NULL);
}

// A line that ends where it began is a loop.
static void close_if_met(path *line) {
    size_t count = line->points.count;
    line->closed |=
        count > 3 && point_distance(line->points.items[0], line->points.items[count - 1]) < SHORTEST;
}

void shapes_add_line(shape_writer *out, path *line) {
    close_if_met(line);
    path_simplify(line, STRAIGHT, SHORTEST);
    const point *at = line->points.items;
    if (out->is_dynamic || line->points.count < 2 || point_distance(at[0], at[1]) < SHORTEST)
        out->dropped++;
    else if (line->points.count == 2)
        add(out, "segment", json_pack("{soso}", "a", keys_vector(at[0]), "b", keys_vector(at[1])), 1);
    else
        add_chains(out, line, false);
}

static bool is_upright_box(const path *loop, extent around) {
    point size = point_sub(around.high, around.low);
    return loop->points.count == 4 && fabs(path_area(loop)) >= size.x * size.y * (1 - SAME) &&
           path_is_convex(loop) && fmax(size.x, size.y) >= MIN_EDGE;
}

// Returns false, and writes nothing, if it crosses itself or has too many corners. It is changed.
static bool add_polygon(shape_writer *out, path *loop) {
    path_simplify(loop, STRAIGHT, 0);
    extent around = path_extent(loop);
    if (is_upright_box(loop, around)) {
        add_oblong(out, false, extent_center(around), point_sub(around.high, around.low), 0);
        return true;
    }
    path_simplify(loop, STRAIGHT, SHORTEST);
    size_t count = loop->points.count;
    if (count > MAX_POLYGON_VERTICES || !path_is_simple(loop, STRAIGHT))
        return false;
    around = path_extent(loop);
    if (!loop->closed || count < 3 || 4 * fabs(path_area(loop)) < THINNEST * path_perimeter(loop))
        shapes_add_line(out, loop);
    else if (!drop_if_speck(out, extent_center(around), extent_size(around)))
        add(out, "polygon", vertices_of(loop, 0, count),
            count <= MAX_PIECE_VERTICES && path_is_convex(loop) ? 1 : count - 2);
    return true;
}

static int point_order_of(const void *a, const void *b) {
    return point_order(*(const point *)a, *(const point *)b);
}

// `holes` has a point of each, in order.
static bool is_island(const path *loop, const path *holes) {
    if (loop->points.count > MAX_PIECE_VERTICES || path_area(loop) < 0 || !path_is_convex(loop))
        return false;
    extent around = path_extent(loop);
    size_t i;
    ARRAY_SEARCH(&holes->points, &around.low, point_order_of, &i);
    for (; i < holes->points.count && holes->points.items[i].x < around.high.x; i++) {
        point hole = holes->points.items[i];
        if (hole.y > around.low.y && hole.y < around.high.y && path_surrounds(loop, hole))
            return false;
    }
    return true;
}

merged_area shapes_merge(region *area, double scale) {
    merged_area merged = {.scale = scale};
    region_split(area, &merged.pieces);
    free(area->items);
    *area = (region){0};
    outline_edges edges = {0};
    outline_add_border(&edges, &merged.pieces);
    path_list all = {0};
    outline_join(&edges, &all);

    path holes = {0};
    for (path *loop = all.items; loop < all.items + all.count; loop++) {
        path_simplify(loop, REGION_ERROR, 0);
        path_transform(loop, transform_stretch(scale, scale));
        if (path_area(loop) < 0)
            *ARRAY_PUSH(&holes.points) =
                extent_center((extent){loop->points.items[0], loop->points.items[1]});
    }
    ARRAY_SORT(&holes.points, point_order_of);
    for (path *loop = all.items; loop < all.items + all.count; loop++) {
        bool island = is_island(loop, &holes);
        if (!island)
            path_simplify(loop, STRAIGHT, SHORTEST);
        *ARRAY_PUSH(island ? &merged.islands : &merged.loops) = *loop;
    }
    path_free(&holes);
    free(all.items);
    return merged;
}

size_t shapes_outline_parts(const merged_area *merged) {
    size_t parts = merged->islands.count;
    for (size_t i = 0; i < merged->loops.count; i++) {
        size_t count = merged->loops.items[i].points.count;
        parts +=
            count + (count > MAX_CHAIN_VERTICES ? 2 + count / (MAX_CHAIN_VERTICES - CUT_CHOICES - 1) : 0);
    }
    return parts;
}

void shapes_add_outlines(shape_writer *out, merged_area *merged) {
    for (size_t i = 0; i < merged->loops.count; i++) {
        path *loop = &merged->loops.items[i];
        if (loop->closed)
            add_chains(out, loop, true);
        else // It was too thin to have two sides.
            shapes_add_line(out, loop);
    }
    for (size_t i = 0; i < merged->islands.count; i++)
        out->dropped += !add_polygon(out, &merged->islands.items[i]);
}

void shapes_add_pieces(shape_writer *out, const merged_area *merged) {
    for (size_t i = 0; i < merged->pieces.count; i++) {
        path piece = trapezoid_path(&merged->pieces.items[i]);
        path_transform(&piece, transform_stretch(merged->scale, merged->scale));
        out->dropped += !add_polygon(out, &piece);
        path_free(&piece);
    }
}

void shapes_free_merged(merged_area *merged) {
    free(merged->pieces.items);
    path_list_free(&merged->loops);
    path_list_free(&merged->islands);
}

static void add_area(shape_writer *out, path *loop) {
    bool needs_inside = out->is_dynamic || out->role == ROLE_SENSOR;
    for (int i = 0; needs_inside && loop->points.count > MAX_POLYGON_VERTICES; i++)
        path_simplify(loop, ldexp(STRAIGHT, i), SHORTEST);
    if (add_polygon(out, loop))
        return;
    region area = {0};
    path_transform(loop, transform_stretch(1 / SHAPES_TOLERANCE, 1 / SHAPES_TOLERANCE));
    region_add(&area, loop, (point){0});
    merged_area merged = shapes_merge(&area, SHAPES_TOLERANCE);
    if (needs_inside)
        shapes_add_pieces(out, &merged);
    else
        shapes_add_outlines(out, &merged);
    shapes_free_merged(&merged);
}

static bool is_same(double a, double b) {
    return fabs(a - b) <= SAME * fmax(a, b);
}

static point size_of(const tiled_figure *figure) {
    return (point){fabs(figure->size.x) * point_length(figure->place.x),
                   fabs(figure->size.y) * point_length(figure->place.y)};
}

// A shape that was turned within a tile is skewed when the tile is stretched.
static bool is_square_on(transform place) {
    return fabs(point_dot(place.x, place.y)) <= SAME * point_length(place.x) * point_length(place.y);
}

bool shapes_is_circle(const tiled_figure *figure) {
    return figure->kind == TILED_ELLIPSE && is_square_on(figure->place) &&
           is_same(size_of(figure).x, size_of(figure).y);
}

void shapes_add_figure(shape_writer *out, const tiled_figure *figure) {
    transform place = figure->place;
    point center = transform_point(place, point_scale(figure->size, 0.5));
    bool may_curve = out->role != ROLE_ONE_WAY;
    bool is_capsule =
        figure->kind == TILED_CAPSULE && may_curve && is_same(point_length(place.x), point_length(place.y));
    if (shapes_is_circle(figure) && may_curve) {
        add_circle(out, center, size_of(figure).x / 2);
    } else if ((figure->kind == TILED_RECTANGLE || is_capsule) && is_square_on(place)) {
        add_oblong(out, is_capsule, center, size_of(figure), atan2(place.x.y, place.x.x));
    } else {
        path line = tiled_figure_path(figure, SHAPES_TOLERANCE);
        if (out->is_dynamic || out->role == ROLE_SENSOR)
            close_if_met(&line);
        if (line.closed)
            add_area(out, &line);
        else
            shapes_add_line(out, &line);
        path_free(&line);
    }
}
