#include "checks.h"

#include "physics.h"
#include "sim.h"
#include "text.h"

#include <string.h>

bool check_range(double value, double lowest, double highest, const char *path, fault *why) {
    return (value >= lowest && value <= highest) ||
           fault_invalid(why, path, "must be %g to %g, got %.9g", lowest, highest, value);
}

bool check_vec2(const pb_vec2 *v, double bound, const char *path, fault *why) {
    return !v || (check_range(v->x, -bound, bound, "x", why) && check_range(v->y, -bound, bound, "y", why)) ||
           fault_within(why, "%s", path);
}

bool check_direction(const pb_vec2 *given, vec2 fallback, vec2 *unit, const char *path, fault *why) {
    if (!check_vec2(given, MAX_LIMIT, path, why))
        return false;
    double length = vec2_length(vec2_from(given));
    if (given && length < MIN_LIMIT)
        return fault_invalid(why, path, "must not be zero");
    *unit = given ? vec2_scale(vec2_from(given), 1 / length) : fallback;
    return true;
}

bool check_angle(double angle, const char *path, fault *why) {
    return check_range(angle, -MAX_ANGLE, MAX_ANGLE, path, why);
}

bool check_limit(double value, const char *path, fault *why) {
    if (value <= 0)
        return fault_invalid(why, path, "must be above zero, got %g", value);
    return check_range(value, MIN_LIMIT, MAX_LIMIT, path, why);
}

static bool check_per_tick(double speed, double per_tick, const char *unit, uint32_t tick_rate,
                           const char *path, fault *why) {
    double most = per_tick * tick_rate;
    return fabs(speed) <= most * (1 + 1e-6) || // A speed read back from a float may be a shade over.
           fault_invalid(why, path, "a speed of %g %s is beyond the %g %s that %u ticks a second allow",
                         fabs(speed), unit, most, unit, tick_rate);
}

bool check_speed(double speed, uint32_t tick_rate, const char *path, fault *why) {
    return check_per_tick(speed, PHYSICS_MAX_TRANSLATION, "m/s", tick_rate, path, why);
}

bool check_angular_speed(double speed, uint32_t tick_rate, const char *path, fault *why) {
    return check_per_tick(speed, PHYSICS_MAX_ROTATION, "rad/s", tick_rate, path, why);
}

bool check_fits_input(const pb_ref *body, fault *why) {
    return !body || fault_invalid(why, "body", "must be left out: an input is for the sender's own body");
}

bool check_ref(const pb_ref *ref, const char *path, fault *why) {
    return (ref && ref->by_case != PB_REF_BY_NOT_SET) ||
           fault_invalid(why, path, "is required: give a name or an id");
}

bool sim_check_name(const char *name, const char *path, fault *why) {
    if (strlen(name) > MAX_NAME)
        return fault_invalid(why, path, "must be at most %d bytes long, got %zu", MAX_NAME, strlen(name));
    return text_is_printable(name) ||
           fault_invalid(why, path, "must be UTF-8 text with no control characters");
}
