// The requests that ask what is where.

#include "client.h"

#include "build.h"
#include "raw.h"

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
    detent_request request = client_send_to(client, world, RAW_REQUEST(QUERY, .query = query));
    free((void *)query->ignore);
    free(refs);
    return request;
}

detent_request detent_query_ray(detent_client *client, const char *world, detent_vec2 from, detent_vec2 to,
                                const detent_query_options *options) {
    pb_query *query = NEW(query);
    query->shape_case = PB_QUERY_SHAPE_RAY;
    query->ray = NEW(ray);
    query->ray->from = build_vec2(NEW(vec2), &from);
    query->ray->to = build_vec2(NEW(vec2), &to);
    return send_query(client, world, query, options);
}

detent_request detent_query_point(detent_client *client, const char *world, detent_vec2 point,
                                  const detent_query_options *options) {
    pb_query *query = NEW(query);
    query->shape_case = PB_QUERY_SHAPE_POINT;
    query->point = build_vec2(NEW(vec2), &point);
    return send_query(client, world, query, options);
}

detent_request detent_query_circle(detent_client *client, const char *world, detent_vec2 center,
                                   double radius, const detent_query_options *options) {
    pb_query *query = NEW(query);
    query->shape_case = PB_QUERY_SHAPE_CIRCLE;
    query->circle = NEW(query_circle);
    query->circle->center = build_vec2(NEW(vec2), &center);
    query->circle->radius = radius;
    return send_query(client, world, query, options);
}

detent_request detent_query_box(detent_client *client, const char *world, detent_vec2 center,
                                detent_vec2 size, double angle, const detent_query_options *options) {
    pb_query *query = NEW(query);
    query->shape_case = PB_QUERY_SHAPE_BOX;
    query->box = NEW(query_box);
    query->box->center = build_vec2(NEW(vec2), &center);
    query->box->width = size.x;
    query->box->height = size.y;
    query->box->angle = angle;
    return send_query(client, world, query, options);
}
