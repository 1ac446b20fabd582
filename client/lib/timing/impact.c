#include "impact.h"

#include "ray.h"

double impact_time(const mirror *world, const detent_body *body) {
    const body_extras *extras = world->extras.items;
    double time = INFINITY;
    for (size_t i = 0; i < world->view.body_count; i++) {
        const detent_body *other = &world->view.bodies[i];
        if (extras[i].is_fragile) // It would have gone too.
            continue;
        ray path = ray_as_seen_from((ray){body->position, body->velocity}, other->position, other->angle);
        for (size_t k = 0; k < other->shape_count; k++) {
            if (!other->shapes[k].sensor)
                time = fmin(time, ray_meet_shape(path, &other->shapes[k], false));
        }
    }
    return time;
}
