// Asking what is where. The reply has the `hits`. A `world` of NULL means the one joined.

#pragma once

#include "mirror.h"

DETENT_BEGIN

typedef struct {
    uint32_t mask;            // Finds only shapes whose category has a bit in this. Default: all.
    bool sensors;             // Finds sensors too.
    const detent_ref *ignore; // Up to 16 bodies, such as the one that is shooting.
    size_t ignore_count;
    uint32_t max_hits; // Default: 1 for a ray or a cast, and otherwise 1,000.

    // These two are for backends.
    const double *tick; // Finds bodies where they were at this tick, up to 500 ms ago. Default: now.
    uint64_t player;    // Finds only bodies that this player sees.
} detent_query_options;

detent_request detent_query_ray(detent_client *client, const char *world, detent_vec2 from, detent_vec2 to,
                                const detent_query_options *options);
detent_request detent_query_point(detent_client *client, const char *world, detent_vec2 point,
                                  const detent_query_options *options);
detent_request detent_query_circle(detent_client *client, const char *world, detent_vec2 center,
                                   double radius, const detent_query_options *options);
// `size` is the width and the height.
detent_request detent_query_box(detent_client *client, const char *world, detent_vec2 center,
                                detent_vec2 size, double angle, const detent_query_options *options);

// Slides a shape as if its body's origin went from `from` to `to`, at a fixed angle. It may be a mirrored
// body's, or as little as &(detent_shape){DETENT_SHAPE_CIRCLE, .radius = 1}. A box needs no `vertices`, nor
// does a capsule.
detent_request detent_query_cast(detent_client *client, const char *world, const detent_shape *shape,
                                 detent_vec2 from, detent_vec2 to, double angle,
                                 const detent_query_options *options);

// These two find up to 10,000 bodies, wherever they are. The second is for backends.
detent_request detent_find_taken_seats(detent_client *client, const char *world);
detent_request detent_find_hidden(detent_client *client, const char *world, uint32_t team);

DETENT_END
