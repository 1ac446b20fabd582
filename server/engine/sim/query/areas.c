// Areas of interest, and the bodies in them.

#include "body.h"
#include "checks.h"

bool sim_read_area(const sim *world, const pb_area *source, sim_area *area, fault *why) {
    *area = (sim_area){0};
    if (!source)
        return true;
    area->kind = SIM_AREA_FOLLOWS_SEAT;
    area->reach = vec2_of(source->width / 2, source->height / 2);
    area->margin = PB_GET(source, margin, greater(source->width, source->height) / 10);
    if (!check_range(source->width, MIN_AREA_SIDE, MAX_AREA_SIDE, "width", why) ||
        !check_range(source->height, MIN_AREA_SIDE, MAX_AREA_SIDE, "height", why) ||
        !check_range(area->margin, 0, MAX_AREA_SIDE, "margin", why))
        return false;

    if (source->anchor_case == PB_AREA_ANCHOR_CENTER) {
        area->kind = SIM_AREA_FIXED;
        area->center = vec2_from(source->center);
        return check_vec2(source->center, MAX_COORDINATE, "center", why);
    }
    if (source->anchor_case == PB_AREA_ANCHOR_FOLLOW) {
        const body *followed = body_find(world, source->follow, "follow", why);
        if (!followed)
            return false;
        area->kind = SIM_AREA_FOLLOWS_BODY;
        area->followed = followed->entity.id;
        area->center = followed->state->position;
    }
    return true;
}

void sim_search_area(const sim *world, box2 inner, box2 outer,
                     void (*visit)(void *context, uint32_t id, bool inside), void *context) {
    physics_world_search_area(world_physics(world), &(physics_area_search){inner, outer, visit, context});
}
