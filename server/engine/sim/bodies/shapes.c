#include "shapes.h"

#include "checks.h"
#include "polygon.h"

#define DEFAULT_DENSITY 1.0
#define DEFAULT_FRICTION 0.3

typedef struct {
    shape_list *list;
    pb_body_type body_type;
    double max_radius;          // m
    physics_shape_def material; // of the shape that is being read
    uint32_t source;            // its index
} reader;

// Starts a shape, whose points follow.
static physics_shape_def *begin(reader *in, physics_shape_type type, size_t point_count) {
    physics_shape_def *def = ARRAY_PUSH(&in->list->defs);
    *def = in->material;
    def->type = type;
    def->source = in->source;
    def->first_point = in->list->points.count;
    def->point_count = point_count;
    bool is_chain = type == PHYSICS_CHAIN || type == PHYSICS_LOOP;
    in->list->parts += is_chain ? point_count : 1;
    return def;
}

static physics_shape_def *add(reader *in, physics_shape_type type, const vec2 *points, size_t count) {
    physics_shape_def *def = begin(in, type, count);
    for (size_t i = 0; i < count; i++)
        *ARRAY_PUSH(&in->list->points) = points[i];
    return def;
}

// Checks how large a shape is, and how far from its body's origin.
static bool check_extent(const reader *in, const vec2 *points, size_t count, double radius, const char *path,
                         fault *why) {
    vec2 low = points[0], high = points[0];
    for (size_t i = 1; i < count; i++) {
        low = vec2_of(lesser(low.x, points[i].x), lesser(low.y, points[i].y));
        high = vec2_of(greater(high.x, points[i].x), greater(high.y, points[i].y));
    }
    double size = greater(high.x - low.x, high.y - low.y) + 2 * radius;
    double offset = vec2_length(vec2_add(low, high)) / 2;
    if (size > 2 * in->max_radius)
        return fault_invalid(why, path, "a shape that moves must be at most %g m across, got %g",
                             2 * in->max_radius, size);
    if (in->body_type == PB_BODY_TYPE_DYNAMIC && offset > MAX_OFFSET_RATIO * size)
        return fault_invalid(why, path,
                             "puts the shape %g m from its body's origin, more than %g times its size",
                             offset, MAX_OFFSET_RATIO);
    return true;
}

static bool read_circle(reader *in, const pb_circle *circle, fault *why) {
    vec2 center = vec2_from(circle->center);
    if (!check_range(circle->radius, MIN_RADIUS, in->max_radius, "radius", why) ||
        !check_vec2(circle->center, MAX_COORDINATE, "center", why) ||
        !check_extent(in, &center, 1, circle->radius, "center", why))
        return false;
    add(in, PHYSICS_CIRCLE, &center, 1)->radius = circle->radius;
    return true;
}

static bool check_box(const reader *in, const pb_box *box, fault *why) {
    vec2 center = vec2_from(box->center);
    return check_range(box->width, MIN_EDGE, 2 * in->max_radius, "width", why) &&
           check_range(box->height, MIN_EDGE, 2 * in->max_radius, "height", why) &&
           check_vec2(box->center, MAX_COORDINATE, "center", why) && check_angle(box->angle, "angle", why) &&
           check_extent(in, &center, 1, greater(box->width, box->height) / 2, "center", why);
}

static void add_box(reader *in, vec2 center, double x, double y, double angle) {
    vec2 corners[] = {{-x, -y}, {x, -y}, {x, y}, {-x, y}};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        corners[i] = vec2_add(center, vec2_rotate(corners[i], angle));
    add(in, PHYSICS_POLYGON, corners, COUNT_OF(corners));
}

static bool read_box(reader *in, const pb_box *box, fault *why) {
    if (!check_box(in, box, why))
        return false;
    add_box(in, vec2_from(box->center), box->width / 2, box->height / 2, box->angle);
    return true;
}

static bool read_capsule(reader *in, const pb_capsule *capsule, fault *why) {
    pb_box *outline = PB_NEW(box, .width = capsule->width, .height = capsule->height,
                             .center = capsule->center, .angle = capsule->angle);
    if (!check_box(in, outline, why))
        return false;
    vec2 center = vec2_from(capsule->center);
    double radius = lesser(capsule->width, capsule->height) / 2,
           straight = fabs(capsule->height - capsule->width) / 2,
           angle = capsule->angle + (capsule->width > capsule->height ? M_PI_2 : 0);
    if (2 * straight < MIN_THICKNESS) {
        add(in, PHYSICS_CIRCLE, &center, 1)->radius = radius;
        return true;
    }
    in->material.capsule = true;
    add_box(in, center, radius, straight, angle);
    in->material.density = 0;
    for (int side = -1; side <= 1; side += 2) {
        vec2 end = vec2_add(center, vec2_rotate(vec2_of(0, side * straight), angle));
        add(in, PHYSICS_CIRCLE, &end, 1)->radius = radius;
    }
    return true;
}

static bool check_apart(vec2 point, vec2 neighbour, const char *path, fault *why) {
    double distance = vec2_distance(point, neighbour);
    return distance >= MIN_EDGE * (1 - 1e-6) ||
           fault_invalid(why, path, "must be at least %g m from the point next to it, got %g", MIN_EDGE,
                         distance);
}

// Drawing tools close a shape by repeating its first vertex.
static bool repeats_first(pb_vec2 *const *vertices, size_t count) {
    return count > 2 && vec2_distance(vec2_from(vertices[0]), vec2_from(vertices[count - 1])) < 1e-6;
}

static bool read_vertices(const reader *in, pb_vec2 *const *vertices, size_t count, bool closed, vec2 *points,
                          fault *why) {
    for (size_t i = 0; i < count; i++) {
        points[i] = vec2_from(vertices[i]);
        if (!check_range(points[i].x, -MAX_COORDINATE, MAX_COORDINATE, "x", why) ||
            !check_range(points[i].y, -MAX_COORDINATE, MAX_COORDINATE, "y", why) ||
            (i > 0 && !check_apart(points[i], points[i - 1], "", why)) ||
            (closed && i == count - 1 && !check_apart(points[i], points[0], "", why)))
            return fault_within(why, "vertices[%zu]", i);
    }
    return check_extent(in, points, count, 0, "vertices", why);
}

static bool check_vertex_count(size_t count, size_t fewest, size_t most, fault *why) {
    return (count >= fewest && count <= most) ||
           fault_invalid(why, "vertices", "must have %zu to %zu points, got %zu", fewest, most, count);
}

static bool read_polygon(reader *in, const pb_polygon *polygon, fault *why) {
    size_t count = polygon->n_vertices - repeats_first(polygon->vertices, polygon->n_vertices);
    vec2 points[POLYGON_MAX_VERTICES] = {0};
    if (!check_vertex_count(count, 3, POLYGON_MAX_VERTICES, why) ||
        !read_vertices(in, polygon->vertices, count, true, points, why))
        return false;

    size_t first, second;
    if (polygon_find_crossing(points, count, &first, &second))
        return fault_invalid(why, "vertices", "the edges that start at vertices %zu and %zu cross or touch",
                             first, second);

    // This is the height of a thin triangle.
    double thickness = 4 * fabs(polygon_area(points, count)) / polygon_perimeter(points, count);
    polygon_piece pieces[POLYGON_MAX_VERTICES - 2];
    size_t piece_count = thickness >= MIN_THICKNESS ? polygon_split(points, count, pieces) : 0;
    if (piece_count == 0)
        return fault_invalid(why, "vertices", "lie nearly in a line; a polygon must be at least %g m thick",
                             MIN_THICKNESS);
    for (size_t i = 0; i < piece_count; i++)
        add(in, PHYSICS_POLYGON, pieces[i].vertices, pieces[i].count);
    return true;
}

static bool check_can_have_lines(const reader *in, fault *why) {
    return in->body_type != PB_BODY_TYPE_DYNAMIC ||
           fault_invalid(why, "", "has no area, so the body's type must be static or kinematic");
}

static bool read_segment(reader *in, const pb_segment *segment, fault *why) {
    vec2 ends[] = {vec2_from(segment->a), vec2_from(segment->b)};
    if (!check_can_have_lines(in, why) || !check_vec2(segment->a, MAX_COORDINATE, "a", why) ||
        !check_vec2(segment->b, MAX_COORDINATE, "b", why) || !check_apart(ends[1], ends[0], "b", why) ||
        !check_extent(in, ends, 2, 0, "b", why))
        return false;
    add(in, PHYSICS_SEGMENT, ends, 2);
    return true;
}

// The physics has only chains that stop bodies on their right, so a left side is one run backwards.
static bool add_chain(reader *in, const vec2 *points, size_t count, bool loop, pb_chain_side side,
                      fault *why) {
    if (side == PB_CHAIN_SIDE_INSIDE || side == PB_CHAIN_SIDE_OUTSIDE) {
        if (!loop)
            return fault_invalid(why, "side",
                                 "only a loop has an inside and an outside; use left, right or both");
        bool inside_is_left = polygon_area(points, count) > 0;
        side = inside_is_left == (side == PB_CHAIN_SIDE_INSIDE) ? PB_CHAIN_SIDE_LEFT : PB_CHAIN_SIDE_RIGHT;
    }
    physics_shape_type type = loop ? PHYSICS_LOOP : PHYSICS_CHAIN;
    if (side != PB_CHAIN_SIDE_LEFT)
        add(in, type, points, count);
    if (side != PB_CHAIN_SIDE_RIGHT) {
        begin(in, type, count);
        for (size_t i = count; i-- > 0;)
            *ARRAY_PUSH(&in->list->points) = points[i];
    }
    return true;
}

static bool read_chain(reader *in, const pb_chain *chain, fault *why) {
    size_t count = chain->n_vertices - repeats_first(chain->vertices, chain->n_vertices);
    bool loop = chain->loop || count < chain->n_vertices;
    if (!check_can_have_lines(in, why) || !check_vertex_count(count, loop ? 3 : 2, MAX_CHAIN_VERTICES, why))
        return false;
    vec2 *points = alloc(count * sizeof *points);
    bool ok = read_vertices(in, chain->vertices, count, loop, points, why) &&
              add_chain(in, points, count, loop, chain->side, why);
    free(points);
    return ok;
}

static bool read_filter(const pb_filter *given, physics_shape_def *material, fault *why) {
    static const pb_filter no_filter = PB_FILTER_INIT;
    const pb_filter *filter = given ? given : &no_filter;
    uint32_t category = PB_GET(filter, category, 1), mask = PB_GET(filter, mask, UINT16_MAX);
    material->category = (uint16_t)category;
    material->mask = (uint16_t)mask;
    material->group = (int16_t)filter->group;
    return check_range(category, 0, UINT16_MAX, "filter.category", why) &&
           check_range(mask, 0, UINT16_MAX, "filter.mask", why) &&
           check_range(filter->group, INT16_MIN, INT16_MAX, "filter.group", why);
}

bool shapes_check_filter(const pb_filter *filter, fault *why) {
    return read_filter(filter, &(physics_shape_def){0}, why);
}

static bool read_material(const pb_shape *shape, physics_shape_def *material, fault *why) {
    *material = (physics_shape_def){.density = PB_GET(shape, density, DEFAULT_DENSITY),
                                    .friction = PB_GET(shape, friction, DEFAULT_FRICTION),
                                    .restitution = shape->restitution,
                                    .grip = PB_GET(shape, grip, -1),
                                    .sensor = shape->sensor,
                                    .one_way = PB_GET(shape, one_way, false),
                                    .opaque = PB_GET(shape, opaque, false)};
    return (material->density == 0 ||
            check_range(material->density, MIN_DENSITY, MAX_DENSITY, "density", why)) &&
           check_range(material->friction, 0, MAX_FRICTION, "friction", why) &&
           check_range(material->restitution, 0, 1, "restitution", why) &&
           check_range(PB_GET(shape, grip, 1), 0, MAX_GRIP, "grip", why) &&
           read_filter(shape->filter, material, why);
}

bool shapes_check_material(const pb_shape *shape, fault *why) {
    return read_material(shape, &(physics_shape_def){0}, why);
}

static bool read_geometry(reader *in, const pb_shape *shape, fault *why) {
    switch (shape->geometry_case) {
    case PB_SHAPE_GEOMETRY_BOX:
        return read_box(in, shape->box, why) || fault_within(why, "box");
    case PB_SHAPE_GEOMETRY_CIRCLE:
        return read_circle(in, shape->circle, why) || fault_within(why, "circle");
    case PB_SHAPE_GEOMETRY_CAPSULE:
        return read_capsule(in, shape->capsule, why) || fault_within(why, "capsule");
    case PB_SHAPE_GEOMETRY_POLYGON:
        return read_polygon(in, shape->polygon, why) || fault_within(why, "polygon");
    case PB_SHAPE_GEOMETRY_SEGMENT:
        return read_segment(in, shape->segment, why) || fault_within(why, "segment");
    case PB_SHAPE_GEOMETRY_CHAIN:
        return read_chain(in, shape->chain, why) || fault_within(why, "chain");
    default:
        return fault_invalid(why, "", "needs one of box, circle, capsule, polygon, segment or chain");
    }
}

bool shapes_read(shape_list *list, const pb_body *source, fault *why) {
    list->defs.count = list->points.count = list->parts = 0;
    reader in = {.list = list,
                 .body_type = source->type,
                 .max_radius = source->type == PB_BODY_TYPE_STATIC ? MAX_COORDINATE : MAX_RADIUS};
    size_t max_parts = source->type == PB_BODY_TYPE_DYNAMIC ? MAX_DYNAMIC_PARTS : MAX_PARTS;
    for (size_t i = 0; i < source->n_shapes; i++) {
        in.source = (uint32_t)i;
        if (!read_material(source->shapes[i], &in.material, why) ||
            !read_geometry(&in, source->shapes[i], why))
            return fault_within(why, "shapes[%zu]", i);
        if (list->parts > max_parts)
            return fault_set(
                why, PB_ERROR_CODE_LIMIT_EXCEEDED, "shapes",
                "make more than the %zu circles, convex pieces and edges that this body may have", max_parts);
    }
    return true;
}

bool shapes_read_one(shape_list *list, const pb_shape *shape, fault *why) {
    list->defs.count = list->points.count = list->parts = 0;
    reader in = {.list = list, .body_type = PB_BODY_TYPE_STATIC, .max_radius = MAX_COORDINATE};
    return read_geometry(&in, shape, why);
}

void shapes_free(shape_list *list) {
    free(list->defs.items);
    free(list->points.items);
}
