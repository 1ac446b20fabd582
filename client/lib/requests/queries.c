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

    pb_ref *refs = alloc(given.ignore_count * sizeof *refs);
    query->ignore = (pb_ref **)alloc(given.ignore_count * sizeof(pb_ref *));
    for (size_t i = 0; i < given.ignore_count; i++) {
        if (build_ref(&refs[i], given.ignore[i]))
            query->ignore[query->n_ignore++] = &refs[i];
    }
    detent_request request = raw_ask(client, IN_WORLD(world), query);
    free((void *)query->ignore);
    free(refs);
    return request;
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
