#include "build.h"

pb_ref *build_ref(pb_ref *out, detent_ref ref) {
    *out = *PB_NEW(ref);
    if (ref.name) {
        out->by_case = PB_REF_BY_NAME;
        out->name = (char *)ref.name;
    } else if (ref.id) {
        out->by_case = PB_REF_BY_ID;
        out->id = ref.id;
    }
    return out->by_case ? out : NULL;
}

pb_vec2 *build_vec2(pb_vec2 *out, const detent_vec2 *vector) {
    if (!vector)
        return NULL;
    *out = *PB_NEW(vec2, .x = vector->x, .y = vector->y);
    return out;
}

pb_vec2 *build_direction(pb_vec2 *out, detent_vec2 direction) {
    return direction.x != 0 || direction.y != 0 ? build_vec2(out, &direction) : NULL;
}

pb_drive *build_drive(pb_drive *out, pb_ref *body, const detent_controls *controls) {
    if (!controls)
        return NULL;
    out->body = build_ref(body, controls->body);
    out->throttle = controls->throttle;
    out->brake = controls->brake;
    out->handbrake = controls->handbrake;
    out->steer = controls->steer;
    return out;
}

pb_shift_gear *build_shift(pb_shift_gear *out, pb_ref *body, const detent_shift *shift) {
    if (!shift)
        return NULL;
    out->body = build_ref(body, shift->body);
    PB_SET(out, gear, shift->gear);
    out->immediate = shift->immediate;
    return out;
}

pb_limits *build_limits(pb_limits *out, const detent_limits *limits) {
    if (!limits)
        return NULL;
    SET_IF_NONZERO(out, max_speed, limits->max_speed);
    SET_IF_NONZERO(out, max_acceleration, limits->max_acceleration);
    SET_IF_NONZERO(out, max_force, limits->max_force);
    SET_IF_NONZERO(out, max_angular_speed, limits->max_angular_speed);
    SET_IF_NONZERO(out, max_angular_acceleration, limits->max_angular_acceleration);
    SET_IF_NONZERO(out, max_torque, limits->max_torque);
    return out;
}

pb_filter *build_filter(pb_filter *out, const detent_filter *filter) {
    if (!filter)
        return NULL;
    SET_IF_GIVEN(out, category, filter->category);
    SET_IF_GIVEN(out, mask, filter->mask);
    out->group = filter->group;
    return out;
}
