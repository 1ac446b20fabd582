// Ray, point and area queries.

#include "body.h"
#include "checks.h"

#include <string.h>

#define MIN_QUERY_SIZE 1e-3                   // m
#define MAX_QUERY_REACH (10 * MAX_COORDINATE) // m; a shot from the edge of the world may point out of it

enum { MAX_IGNORED = 16, MAX_HITS = 10000, DEFAULT_AREA_HITS = 1000 };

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

static bool read_shape(const pb_query *query, convex *out, fault *why) {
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
    default:
        return fault_invalid(why, "", "needs one of ray, point, box or circle");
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

static bool check_ignored(const pb_query *query, fault *why) {
    if (query->n_ignore > MAX_IGNORED)
        return fault_invalid(why, "ignore", "must have at most %d bodies, got %zu", MAX_IGNORED,
                             query->n_ignore);
    for (size_t i = 0; i < query->n_ignore; i++) {
        if (!check_ref(query->ignore[i], "", why))
            return fault_within(why, "ignore[%zu]", i);
    }
    return true;
}

// A body that does not exist is no fault: the shooter may have just been destroyed, and a refusal would tell
// a player about bodies that it cannot see.
static bool is_ignored(const pb_query *query, const sim_entity *entity) {
    for (size_t i = 0; i < query->n_ignore; i++) {
        const pb_ref *ref = query->ignore[i];
        if (ref->by_case == PB_REF_BY_ID ? ref->id == entity->id
                                         : ref->name[0] && strcmp(ref->name, entity->name) == 0)
            return true;
    }
    return false;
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
        hit->point = vec2_in(memory, vec2_add(shape->points[0], way));
        hit->normal = vec2_in(memory, found->normal);
        hit->distance = vec2_length(way);
    }
    return hit;
}

pb_hits *sim_query(sim *world, const pb_query *query, sim_filter filter, arena *memory, fault *why) {
    bool is_ray = query->shape_case == PB_QUERY_SHAPE_RAY;
    uint32_t mask = PB_GET(query, mask, UINT16_MAX),
             most = PB_GET(query, max_hits, is_ray ? 1 : DEFAULT_AREA_HITS);
    physics_query asked = {.mask = (uint16_t)mask,
                           .sensors = query->sensors,
                           .past = PB_HAS(query, tick),
                           .step = PB_GET(query, tick, 0),
                           .most_work = world_config_of(world)->limits.query_work};
    if (!read_shape(query, &asked.shape, why) || !check_range(mask, 0, UINT16_MAX, "mask", why) ||
        !check_range(most, 1, MAX_HITS, "maxHits", why) || !check_ignored(query, why) ||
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
    if (is_ray && count > 1)
        qsort(found, count, sizeof *found, compare_distances);

    pb_hits *result = message_create(&pb_hits_descriptor, memory);
    result->hits = arena_alloc(memory, (count < most ? count : most) * sizeof *result->hits);
    for (size_t i = 0; i < count && !result->more; i++) {
        const sim_entity *entity = sim_body_with_id(world, found[i].tag);
        if (is_ignored(query, entity) || (filter.admits && !filter.admits(filter.context, entity->id)))
            continue;
        result->more = result->n_hits == most;
        if (!result->more)
            result->hits[result->n_hits++] = describe(entity, &found[i], &asked.shape, memory);
    }
    return result;
}
