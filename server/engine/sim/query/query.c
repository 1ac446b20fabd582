// Ray, point, area and shape-cast queries.

#include "checks.h"
#include "ignored.h"

#include <string.h>

#define MIN_QUERY_SIZE 1e-3                   // m
#define MAX_QUERY_REACH (10 * MAX_COORDINATE) // m; a shot from the edge of the world may point out of it

enum { MAX_CAST_PIECES = 256, MAX_HITS = 10000, DEFAULT_AREA_HITS = 1000 };

static bool read_ray(const pb_ray *ray, convex *out, fault *why) {
    *out = (convex){.points = {vec2_from(ray->from), vec2_from(ray->to)}, .count = 2};
    return check_vec2(ray->from, MAX_QUERY_REACH, "from", why) &&
           check_vec2(ray->to, MAX_QUERY_REACH, "to", why) &&
           (vec2_distance(out->points[0], out->points[1]) >= MIN_QUERY_SIZE * (1 - 1e-6) ||
            fault_invalid(why, "to", "must be at least %g m from the ray's start", MIN_QUERY_SIZE));
}

static bool read_box(const pb_query_box *box, convex *out, fault *why) {
    double x = box->width / 2, y = box->height / 2;
    *out = (convex){.points = {{-x, -y}, {x, -y}, {x, y}, {-x, y}}, .count = 4};
    for (size_t i = 0; i < out->count; i++)
        out->points[i] = vec2_add(vec2_from(box->center), vec2_rotate(out->points[i], box->angle));
    return check_vec2(box->center, MAX_QUERY_REACH, "center", why) &&
           check_range(box->width, MIN_QUERY_SIZE, MAX_QUERY_REACH, "width", why) &&
           check_range(box->height, MIN_QUERY_SIZE, MAX_QUERY_REACH, "height", why) &&
           check_angle(box->angle, "angle", why);
}

static bool read_circle(const pb_query_circle *circle, convex *out, fault *why) {
    *out = (convex){.points = {vec2_from(circle->center)}, .count = 1, .radius = circle->radius};
    return check_vec2(circle->center, MAX_QUERY_REACH, "center", why) &&
           check_range(circle->radius, MIN_QUERY_SIZE, MAX_QUERY_REACH, "radius", why);
}

// A chain is cast as its edges.
static size_t add_pieces(convex *out, const physics_shape_def *def, const vec2 *points) {
    if (def->type != PHYSICS_CHAIN && def->type != PHYSICS_LOOP) {
        *out = (convex){.count = def->point_count, .radius = def->radius};
        memcpy(out->points, points, out->count * sizeof *points);
        return 1;
    }
    size_t edges = def->point_count - (def->type == PHYSICS_CHAIN);
    for (size_t i = 0; i < edges; i++)
        out[i] = (convex){.points = {points[i], points[(i + 1) % def->point_count]}, .count = 2};
    return edges;
}

static bool read_cast(sim *world, const pb_shape_cast *cast, physics_query *out, arena *memory, fault *why) {
    shape_list *list = &bodies_of(world)->shapes;
    if (!read_ray(PB_NEW(ray, .from = cast->from, .to = cast->to), &out->shape, why) ||
        !check_angle(cast->angle, "angle", why))
        return false;
    if (!shapes_read_one(list, cast->shape ? cast->shape : PB_NEW(shape), why))
        return fault_within(why, "shape");
    if (list->parts > MAX_CAST_PIECES)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "shape",
                         "makes more than the %d convex pieces and edges that can be cast", MAX_CAST_PIECES);
    vec2 *points = list->points.items;
    for (size_t i = 0; i < list->points.count; i++)
        points[i] = vec2_add(out->shape.points[0], vec2_rotate(points[i], cast->angle));
    convex *pieces = arena_alloc(memory, list->parts * sizeof *pieces);
    for (const physics_shape_def *def = list->defs.items; def < list->defs.items + list->defs.count; def++)
        out->cast_count += add_pieces(pieces + out->cast_count, def, points + def->first_point);
    out->cast = pieces;
    return true;
}

static bool read_shape(sim *world, const pb_query *query, physics_query *asked, arena *memory, fault *why) {
    convex *out = &asked->shape;
    switch (query->shape_case) {
    case PB_QUERY_SHAPE_RAY:
        return read_ray(query->ray, out, why) || fault_within(why, "ray");
    case PB_QUERY_SHAPE_POINT:
        *out = (convex){.points = {vec2_from(query->point)}, .count = 1};
        return check_vec2(query->point, MAX_QUERY_REACH, "point", why);
    case PB_QUERY_SHAPE_BOX:
        return read_box(query->box, out, why) || fault_within(why, "box");
    case PB_QUERY_SHAPE_CIRCLE:
        return read_circle(query->circle, out, why) || fault_within(why, "circle");
    case PB_QUERY_SHAPE_CAST:
        return read_cast(world, query->cast, asked, memory, why) || fault_within(why, "cast");
    default:
        return fault_invalid(why, "", "needs one of ray, point, box, circle or cast");
    }
}

static bool check_tick(const sim *world, double tick, fault *why) {
    double now = (double)sim_tick(world), oldest = greater(now - world_config_of(world)->physics.history, 0);
    if (tick > now)
        return fault_invalid(why, "tick", "is in the future: the world is at tick %.0f, got %.12g", now,
                             tick);
    return tick >= oldest || fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "tick",
                                       "is too old: the world remembers %g ms, back to tick %.0f, got %.12g",
                                       MAX_QUERY_AGE * 1e3, oldest, tick);
}

static int compare_distances(const void *left, const void *right) {
    const physics_hit *a = left, *b = right;
    return a->fraction != b->fraction ? ORDER_OF(a->fraction, b->fraction) : ORDER_OF(a->tag, b->tag);
}

static pb_hit *describe(const sim_entity *entity, const physics_hit *found, const convex *shape,
                        arena *memory) {
    pb_hit *hit = message_create(&pb_hit_descriptor, memory);
    hit->body = entity->id;
    hit->name = arena_copy(memory, entity->name, strlen(entity->name) + 1);
    if (shape->count == 2) {
        vec2 way = vec2_scale(vec2_sub(shape->points[1], shape->points[0]), found->fraction);
        hit->point = vec2_in(memory, found->point);
        hit->normal = vec2_in(memory, found->normal);
        hit->distance = vec2_length(way);
    }
    return hit;
}

static bool travels(const pb_query *query) {
    return query->shape_case == PB_QUERY_SHAPE_RAY || query->shape_case == PB_QUERY_SHAPE_CAST;
}

uint32_t sim_query_most_hits(const pb_query *query) {
    return PB_GET(query, max_hits, travels(query) ? 1 : DEFAULT_AREA_HITS);
}

pb_hits *sim_query(sim *world, const pb_query *query, sim_filter filter, arena *memory, fault *why) {
    uint32_t mask = PB_GET(query, mask, UINT16_MAX), most = sim_query_most_hits(query);
    physics_query asked = {.mask = (uint16_t)mask,
                           .sensors = query->sensors,
                           .past = PB_HAS(query, tick),
                           .step = PB_GET(query, tick, 0),
                           .work = world_config_of(world)->limits.query_work};
    if (!read_shape(world, query, &asked, memory, why) || !check_range(mask, 0, UINT16_MAX, "mask", why) ||
        !check_range(most, 1, MAX_HITS, "maxHits", why) ||
        !ignored_check(query->ignore, query->n_ignore, why) ||
        (asked.past && !check_tick(world, asked.step, why)))
        return NULL;

    physics_hit *found;
    size_t count;
    if (!physics_world_query(world_physics(world), &asked, &found, &count)) {
        fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "",
                  "a query may test at most %u shapes (--max-query-work)",
                  world_config_of(world)->limits.query_work);
        return NULL;
    }
    if (travels(query) && count > 1)
        qsort(found, count, sizeof *found, compare_distances);

    pb_hits *result = message_create(&pb_hits_descriptor, memory);
    result->hits = arena_alloc(memory, (count < most ? count : most) * sizeof *result->hits);
    for (size_t i = 0; i < count && !result->more; i++) {
        const sim_entity *entity = sim_body_with_id(world, found[i].tag);
        if (ignored_includes(query->ignore, query->n_ignore, entity) ||
            (filter.admits && !filter.admits(filter.context, entity->id)))
            continue;
        result->more = result->n_hits == most;
        if (!result->more)
            result->hits[result->n_hits++] = describe(entity, &found[i], &asked.shape, memory);
    }
    return result;
}
