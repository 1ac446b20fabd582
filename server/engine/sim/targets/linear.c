// Linear targets: a velocity or a position.

#include "steering.h"

#include "velocity.h"

#include <float.h>

#define POSITION_TOLERANCE 1e-3 // m
#define REST_TOLERANCE 0.01     // m/s; Box2D takes anything slower for rest

// For both messages, whose fields have the same names.
#define READ_COMMON(world, request, out, why)                                                                \
    (READ_EXPIRY(request, &(out)->base, why) &&                                                              \
     READ_LIMIT(request, max_speed, &(out)->base.limits.speed, "maxSpeed", why) &&                           \
     READ_LIMIT(request, max_acceleration, &(out)->base.limits.acceleration, "maxAcceleration", why) &&      \
     READ_LIMIT(request, max_force, &(out)->base.limits.effort, "maxForce", why) &&                          \
     check_speed((out)->base.limits.speed, sim_settings_of(world)->tick_rate, "maxSpeed", why))

static void read_value(const pb_vec2 *value, pb_axes which, linear_target *out) {
    out->along = (axes){which == PB_AXES_BOTH ? 2 : 1, {which == PB_AXES_X, which == PB_AXES_Y}};
    out->value = axes_project(out->along, vec2_from(value));
}

bool linear_read_velocity(const sim *world, const pb_set_target_velocity *request, linear_target *out,
                          fault *why) {
    if (request->target_case == PB_SET_TARGET_VELOCITY_TARGET_NOT_SET)
        return fault_invalid(why, "velocity", "is required");
    read_value(request->velocity, request->axes, out);
    out->local = request->local;
    out->method = request->method;
    out->base.unaccelerated = out->method != PB_VELOCITY_METHOD_IMPULSE;
    return check_speed(vec2_length(out->value), sim_settings_of(world)->tick_rate, "velocity", why) &&
           player_rules_check_linear(out, why) &&
           (!request->relative_to || check_ref(request->relative_to, "relativeTo", why)) &&
           READ_COMMON(world, request, out, why);
}

bool linear_read_position(const sim *world, const pb_set_target_position *request, linear_target *out,
                          fault *why) {
    if (!request->position)
        return fault_invalid(why, "position", "is required");
    read_value(request->position, request->axes, out);
    out->is_position = true;
    return check_vec2(request->position, MAX_COORDINATE, "position", why) &&
           READ_COMMON(world, request, out, why);
}

// How far apart the floats are in which the engine keeps a position near the target.
static double position_spacing(const linear_target *goal) {
    return 2 * FLT_EPSILON * greater(greater(fabs(goal->value.x), fabs(goal->value.y)), 4);
}

static vec2 position_error(const body *self, const linear_target *goal) {
    return axes_project(goal->driven,
                        axes_project(goal->along, vec2_sub(goal->value, self->state->position)));
}

// The velocity that keeps a point in its place on the carrier through this tick. On a carrier that
// turns, that is along the chord: the tangent would spiral outwards.
static vec2 carried_velocity(sim *world, const body *self, linear_target *goal, vec2 point,
                             physics_drive *drive) {
    const body *carrier = body_with_id(world, goal->base.reference);
    vec2 velocity = target_predict(&goal->base, carrier->state->velocity);
    // A rider that stands on a dynamic body pushes off from it. Otherwise the two would drag each
    // other along, ever faster.
    if (self->type == PHYSICS_DYNAMIC && carrier->type == PHYSICS_DYNAMIC &&
        physics_body_touches(world_physics(world), self->handle, carrier->handle)) {
        velocity = carrier->state->velocity;
        drive->carrier = carrier->handle;
        drive->carrier_velocity = body_velocity_at(carrier, point);
    }
    vec2 arm = vec2_sub(point, body_to_world(carrier, carrier->mass->center));
    vec2 chord = vec2_sub(vec2_rotate(arm, carrier->state->angular_velocity * world_dt(world)), arm);
    return vec2_add_scaled(velocity, chord, 1 / world_dt(world));
}

static void add_carrier(sim *world, const body *self, linear_target *goal, const physics_load *load,
                        physics_drive *drive) {
    ride how = goal->base.restricted ? player_rules_ride(world, self, goal) : RIDE_CARRIED;
    goal->riding = how != RIDE_NONE;
    goal->base.reference_seen &= goal->riding;
    goal->carrier_velocity =
        goal->riding ? carried_velocity(world, self, goal, load->center, drive) : vec2_of(0, 0);
    goal->carried = axes_project(goal->driven, goal->carrier_velocity);
    double most = how == RIDE_COASTING ? greater(goal->base.limits.speed,
                                                 vec2_length(axes_project(goal->driven, load->velocity)))
                                       : PHYSICS_MAX_TRANSLATION / world_dt(world);
    goal->wanted = vec2_limit(vec2_add(goal->wanted, goal->carried), most);
    drive->needs_carrier = goal->base.restricted && drive->carrier.slot;
}

// Sets `driven`, and for a target velocity `wanted`.
static void resolve(sim *world, const body *self, linear_target *goal, const physics_load *load,
                    physics_drive *drive) {
    // The body's axes as they will be after the step.
    double angle = self->state->angle +
                   (drive->turn ? drive->angular_velocity : self->state->angular_velocity) * world_dt(world);
    goal->driven = goal->along;
    goal->wanted = vec2_limit(goal->value, goal->base.limits.speed);
    if (goal->local) {
        goal->wanted = vec2_rotate(goal->wanted, angle);
        goal->driven.direction = vec2_rotate(goal->along.direction, angle);
    }
    player_rules_confine(self, goal, angle);
    if (goal->base.reference)
        add_carrier(world, self, goal, load, drive);
}

static velocity_limits limits_under(const linear_target *goal, const physics_load *load) {
    const motion_limits *given = &goal->base.limits;
    return (velocity_limits){given->acceleration,
                             isinf(given->effort) ? INFINITY : given->effort / load->mass,
                             load->linear_damping, axes_project(goal->driven, load->gravity),
                             load->extra_mass > 0 ? load->extra_mass / load->mass : 0};
}

// Sets `before`, and `intent` to a change of at most `most` towards `wanted`.
static void intend(linear_target *goal, const physics_load *load, double most) {
    goal->base.before = axes_project(goal->driven, load->velocity);
    goal->base.intent = vec2_limit(vec2_sub(goal->wanted, goal->base.before), most);
}

static void drive_as_intended(const linear_target *goal, const velocity_limits *limits, double dt,
                              physics_drive *drive) {
    const target *base = &goal->base;
    drive->move = goal->driven;
    drive->velocity = isinf(base->limits.effort)
                          ? vec2_add(base->before, base->intent)
                          : velocity_control_step(limits, goal->wanted, base->before, dt);
    drive->force = target_strength(base, fabs(base->intent.x) + fabs(base->intent.y), dt);
}

void linear_plan(sim *world, const body *self, linear_target *goal, const physics_load *load,
                 physics_drive *drive) {
    double dt = world_dt(world);
    resolve(world, self, goal, load, drive);
    velocity_limits limits = limits_under(goal, load);
    if (goal->is_position) {
        vec2 error = position_error(self, goal);
        double distance = vec2_length(error), spacing = position_spacing(goal);
        goal->wanted = distance < spacing ? vec2_of(0, 0)
                                          : velocity_to_arrive(&limits, error, goal->base.limits.speed, dt);
        drive->keep_awake |= distance > POSITION_TOLERANCE / 2 + spacing;
    } else {
        drive->keep_awake |= goal->wanted.x != 0 || goal->wanted.y != 0;
    }

    bool too_fast = player_rules_limit_speed(world, self, goal, load);
    double most = goal->method == PB_VELOCITY_METHOD_SET ? INFINITY
                                                         : lesser(limits.max_acceleration, limits.max_effort);
    intend(goal, load, most * dt);
    if (too_fast) {
        drive->keep_awake = true;
        player_rules_brake(world, self, goal, load);
        return;
    }
    if (goal->method == PB_VELOCITY_METHOD_IMPULSE) {
        drive_as_intended(goal, &limits, dt, drive);
        return;
    }
    if (drive->keep_awake)
        physics_body_wake(world_physics(world), self->handle);
    physics_body_push(world_physics(world), self->handle, goal->base.intent, 0);
}

bool linear_is_routine(const body *self, const linear_target *goal) {
    return !goal->is_position && !goal->local && goal->along.count == 2 && !goal->base.reference &&
           goal->method == PB_VELOCITY_METHOD_IMPULSE && !player_rules_watch_linear(self, goal);
}

void linear_plan_routine(linear_target *goal, const physics_load *load, double dt, physics_drive *drive) {
    if (!goal->base.planned) // Not sooner, as a stopped body's target can be reviewed without a plan.
        goal->wanted = vec2_limit(goal->value, goal->base.limits.speed);
    goal->driven.count = 2;
    drive->keep_awake |= goal->wanted.x != 0 || goal->wanted.y != 0;
    velocity_limits limits = limits_under(goal, load);
    intend(goal, load, lesser(limits.max_acceleration, limits.max_effort) * dt);
    drive_as_intended(goal, &limits, dt, drive);
}

target_error linear_error(sim *world, const body *self, const linear_target *goal) {
    physics_load load;
    physics_body_load(world_physics(world), self->handle, &load);
    vec2 velocity = axes_project(goal->driven, load.velocity);
    if (goal->is_position)
        return (target_error){vec2_length(position_error(self, goal)),
                              POSITION_TOLERANCE + position_spacing(goal),
                              vec2_length(velocity) <= REST_TOLERANCE, velocity};

    double speed = vec2_length(goal->wanted), tolerance = target_tolerance(speed);
    double shortfall = vec2_distance(velocity, goal->wanted);
    const body *carrier = goal->riding ? body_with_id(world, goal->base.reference) : NULL;
    if (carrier) { // It may not have done as predicted, and is what counts.
        vec2 moved = vec2_sub(body_velocity_at(carrier, load.center), goal->carried);
        shortfall = lesser(
            shortfall, vec2_distance(velocity, vec2_add(goal->wanted, axes_project(goal->driven, moved))));
    }
    // Gravity, damping and friction leave a classic recipe short. It has done what it can once it
    // asks for the whole target, unless something is stopping the body.
    bool did_its_best =
        goal->method != PB_VELOCITY_METHOD_IMPULSE && (speed == 0 || shortfall < speed / 2) &&
        vec2_distance(vec2_add(goal->base.before, goal->base.intent), goal->wanted) <= tolerance;
    return (target_error){did_its_best ? 0 : shortfall, tolerance, true, velocity};
}
