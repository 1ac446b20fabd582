// A lift is the bob of a driven pendulum, whose arm is so long that its path is nearly straight.

#include "lift.h"

#include "bounds.h"
#include "keys.h"

#include <string.h>

#define ARM_RATIO 25.0  // of the travel. The path then bows by 0.5% of its length.
#define USUAL_SPEED 2.0 // m/s, on average
#define MIN_PERIOD 1.0  // s
#define MAX_PERIOD 600.0
#define MIN_TRAVEL 0.1 // m
#define MAX_TRAVEL 200.0

static bool read_number(draft *scene, const subject *it, const char *name, double *number) {
    json_t *value = subject_property(it, name, false);
    if (json_is_number(value))
        *number = json_number_value(value);
    return !value || json_is_number(value) ||
           report_error(scene->said, it, "property %s: must be a float or an int", name);
}

bool lift_add(draft *scene, const subject *it, json_t *body, point position) {
    point travel = {0};
    if (!read_number(scene, it, "liftX", &travel.x) || !read_number(scene, it, "liftY", &travel.y))
        return false;
    double length = point_length(travel), period = fmax(2 * length / USUAL_SPEED, MIN_PERIOD);
    if (length == 0)
        return true;
    if (strcmp(json_string_value(json_object_get(body, "type")), "kinematic") != 0)
        return report_error(scene->said, it, "a lift's bodyType must be kinematic");
    if (length < MIN_TRAVEL || length > MAX_TRAVEL)
        return report_error(scene->said, it, "a lift must travel %g to %g m, got %g", MIN_TRAVEL, MAX_TRAVEL,
                            length);
    if (!read_number(scene, it, "liftPeriod", &period))
        return false;
    double arm = ARM_RATIO * length, shortest = fmax(MIN_PERIOD, 2 * M_PI * sqrt(1.01 * arm / MAX_GRAVITY));
    if (period < shortest || period > MAX_PERIOD)
        return report_error(scene->said, it, "property liftPeriod: must be %.2g to %g s, got %g", shortest,
                            MAX_PERIOD, period);

    point down = point_scale((point){travel.y, -travel.x}, 1 / length);
    point anchor = point_sub(point_add(position, point_scale(travel, 0.5)), point_scale(down, arm));
    json_object_set_new(body, "fixedRotation", json_true());
    json_array_append_new(scene->pendulums,
                          json_pack("{sOsssososo}", "body", draft_refer_to(scene, body, "lift"), "mode",
                                    "driven", "anchor", keys_vector(anchor), "down", keys_vector(down), "g",
                                    keys_number(arm * (2 * M_PI / period) * (2 * M_PI / period))));
    return draft_check_reach(scene, it, extent_reach((extent){anchor, anchor}));
}
