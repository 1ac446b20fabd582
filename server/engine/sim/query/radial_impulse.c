#include "radial_impulse.h"

#include "checks.h"
#include "ignored.h"

// Shapes for one command or batch. It is no setting, as a recording has to replay under any.
enum { MAX_WORK = 100000 };

static bool validate(sim *world, const command *order, fault *why) {
    (void)world;
    const pb_apply_radial_impulse *request = order->request;
    return check_vec2(request->center, MAX_COORDINATE, "center", why) &&
           check_range(request->radius, MIN_RADIUS, MAX_COORDINATE, "radius", why) &&
           check_range(request->impulse, -MAX_LIMIT, MAX_LIMIT, "impulse", why) &&
           check_range(PB_GET(request, mask, 0), 0, UINT16_MAX, "mask", why) &&
           ignored_check(request->ignore, request->n_ignore, why);
}

static physics_query area_of(const pb_apply_radial_impulse *request, size_t work) {
    return (physics_query){.shape = {{vec2_from(request->center)}, 1, request->radius},
                           .mask = (uint16_t)PB_GET(request, mask, UINT16_MAX),
                           .work = work};
}

// A trial world has only the bodies that have been looked up, so it looks up those that are there in the
// original.
static bool fetch_bodies(sim *trial, physics_query *area) {
    physics_hit *hits;
    size_t count;
    if (!physics_world_query(world_physics(bodies_of(trial)->original), area, &hits, &count))
        return false;
    for (size_t i = 0; i < count; i++)
        body_with_id(trial, hits[i].tag);
    return true;
}

static bool check(sim *world, const command *order, fault *why) {
    bodies *all = bodies_of(world);
    physics_query area = area_of(order->request, MAX_WORK - all->totals.struck_shapes), in_original = area;
    physics_hit *hits;
    size_t count;
    if ((all->original && !fetch_bodies(world, &in_original)) ||
        !physics_world_query(world_physics(world), &area, &hits, &count))
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "radius",
                         "takes in too much: one command or batch may test at most %d shapes", MAX_WORK);
    if (all->original)
        all->totals.struck_shapes = MAX_WORK - (area.work < in_original.work ? area.work : in_original.work);
    return true;
}

// A body that holds the centre has no nearest point, and is pushed through its centre of mass.
static void strike(sim *world, body *self, const pb_apply_radial_impulse *request, const physics_hit *hit) {
    const physics_mass *mass = self->mass;
    vec2 center = body_to_world(self, mass->center), point = hit->fraction > 0 ? hit->point : center;
    vec2 away = vec2_sub(point, vec2_from(request->center));
    double share = request->falloff == PB_FALLOFF_LINEAR ? greater(1 - hit->fraction, 0) : 1;
    double size = request->impulse * share * (request->ignore_mass ? mass->mass : 1);
    if (size == 0 || vec2_length(away) < 1e-9)
        return;
    vec2 impulse = vec2_scale(away, size / vec2_length(away));
    vec2 velocity = vec2_add_scaled(self->state->velocity, impulse, 1 / mass->mass);
    double spin = self->state->angular_velocity +
                  (mass->inertia > 0 ? vec2_cross(vec2_sub(point, center), impulse) / mass->inertia : 0);
    double rate = sim_settings_of(world)->tick_rate, most_spin = PHYSICS_MAX_ROTATION * rate;
    physics_body_set_velocity(world_physics(world), self->handle,
                              vec2_limit(velocity, PHYSICS_MAX_TRANSLATION * rate),
                              clamp(spin, -most_spin, most_spin));
    behaviours_notice(world, self, BODY_MOVED);
}

static void apply(sim *world, const command *order) {
    const pb_apply_radial_impulse *request = order->request;
    physics_query area = area_of(request, SIZE_MAX);
    physics_hit *found;
    size_t count;
    physics_world_query(world_physics(world), &area, &found, &count);
    for (size_t i = 0; i < count; i++) {
        body *self = body_with_id(world, found[i].tag);
        if (self->mass->mass > 0 && !ignored_includes(request->ignore, request->n_ignore, &self->entity))
            strike(world, self, request, &found[i]);
    }
}

const command_type radial_impulse_commands[] = {
    {COMMAND(APPLY_RADIAL_IMPULSE), validate, check, apply},
    {0},
};
