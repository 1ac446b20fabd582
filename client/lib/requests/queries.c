// The requests that ask what is where.

#include "alloc.h"
#include "build.h"

static detent_request send_query(detent_client *client, const char *world, pb_query *query,
                                 const detent_query_options *options) {
    detent_query_options given = options ? *options : (detent_query_options){0};
    query->sensors = given.sensors;
    query->player = given.player;
    SET_IF_NONZERO(query, mask, given.mask);
    SET_IF_NONZERO(query, max_hits, given.max_hits);
    SET_IF_GIVEN(query, tick, given.tick);

    arena memory = {0};
    query->n_ignore = given.ignore_count;
    query->ignore = build_refs(given.ignore, &query->n_ignore, &memory);
    return build_ask_and_free(client, IN_WORLD(world), query, &memory);
}

detent_request detent_query_ray(detent_client *client, const char *world, detent_vec2 from, detent_vec2 to,
                                const detent_query_options *options) {
    pb_ray *ray = PB_NEW(ray, .from = VEC2(&from), .to = VEC2(&to));
    return send_query(client, world, PB_NEW(query, .shape_case = PB_QUERY_SHAPE_RAY, .ray = ray), options);
}

detent_request detent_query_point(detent_client *client, const char *world, detent_vec2 point,
                                  const detent_query_options *options) {
    pb_query *query = PB_NEW(query, .shape_case = PB_QUERY_SHAPE_POINT, .point = VEC2(&point));
    return send_query(client, world, query, options);
}

detent_request detent_query_circle(detent_client *client, const char *world, detent_vec2 center,
                                   double radius, const detent_query_options *options) {
    pb_query_circle *circle = PB_NEW(query_circle, .center = VEC2(&center), .radius = radius);
    pb_query *query = PB_NEW(query, .shape_case = PB_QUERY_SHAPE_CIRCLE, .circle = circle);
    return send_query(client, world, query, options);
}

detent_request detent_query_box(detent_client *client, const char *world, detent_vec2 center,
                                detent_vec2 size, double angle, const detent_query_options *options) {
    pb_query_box *box =
        PB_NEW(query_box, .center = VEC2(&center), .width = size.x, .height = size.y, .angle = angle);
    return send_query(client, world, PB_NEW(query, .shape_case = PB_QUERY_SHAPE_BOX, .box = box), options);
}

static pb_vec2 **build_vertices(const detent_shape *shape, arena *memory) {
    pb_vec2 **list = (pb_vec2 **)arena_alloc(memory, shape->vertex_count * sizeof(pb_vec2 *));
    for (size_t i = 0; i < shape->vertex_count; i++)
        list[i] = build_vec2(arena_alloc(memory, sizeof(pb_vec2)), &shape->vertices[i]);
    return list;
}

#define GEOMETRY(CASE, name, ...)                                                                            \
    PB_NEW(shape, .geometry_case = PB_SHAPE_GEOMETRY_##CASE, .name = PB_NEW(name, __VA_ARGS__))

// A segment goes as a chain of one edge. The server refuses a shape of any unknown kind.
detent_request detent_query_cast(detent_client *client, const char *world, const detent_shape *shape,
                                 detent_vec2 from, detent_vec2 to, double angle,
                                 const detent_query_options *options) {
    arena memory = {0};
    pb_vec2 *center = VEC2(&shape->center), **vertices = build_vertices(shape, &memory);
    pb_shape *chain = GEOMETRY(CHAIN, chain, .vertices = vertices, .n_vertices = shape->vertex_count,
                               .loop = shape->closed, .side = PB_CHAIN_SIDE_RIGHT);
    pb_shape *kinds[] = {
        [DETENT_SHAPE_BOX] = GEOMETRY(BOX, box, .center = center, .width = shape->width,
                                      .height = shape->height, .angle = shape->angle),
        [DETENT_SHAPE_CIRCLE] = GEOMETRY(CIRCLE, circle, .center = center, .radius = shape->radius),
        [DETENT_SHAPE_POLYGON] =
            GEOMETRY(POLYGON, polygon, .vertices = vertices, .n_vertices = shape->vertex_count),
        [DETENT_SHAPE_SEGMENT] = chain,
        [DETENT_SHAPE_CHAIN] = chain,
        [DETENT_SHAPE_CAPSULE] = GEOMETRY(CAPSULE, capsule, .center = center, .width = shape->width,
                                          .height = shape->height, .angle = shape->angle),
    };
    pb_shape_cast *cast =
        PB_NEW(shape_cast, .shape = shape->kind < COUNT_OF(kinds) ? kinds[shape->kind] : NULL,
               .from = VEC2(&from), .to = VEC2(&to), .angle = angle);
    detent_request request =
        send_query(client, world, PB_NEW(query, .shape_case = PB_QUERY_SHAPE_CAST, .cast = cast), options);
    arena_free(&memory);
    return request;
}

static detent_request send_find(detent_client *client, const char *world, pb_find_bodies *request) {
    PB_SET(request, max_hits, 10000);
    return raw_ask(client, IN_WORLD(world), request);
}

detent_request detent_find_taken_seats(detent_client *client, const char *world) {
    return send_find(client, world,
                     PB_NEW(find_bodies, .test_case = PB_FIND_BODIES_TEST_TAKEN_SEATS, .taken_seats = true));
}

detent_request detent_find_hidden(detent_client *client, const char *world, uint32_t team) {
    return send_find(
        client, world,
        PB_NEW(find_bodies, .test_case = PB_FIND_BODIES_TEST_HIDDEN_FROM_TEAM, .hidden_from_team = team));
}
