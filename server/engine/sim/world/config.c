#include "config.h"

#include "checks.h"
#include "message.h"

const sim_limits sim_default_limits = {.bodies = MAX_BODIES,
                                       .joints = MAX_JOINTS,
                                       .contacts = MAX_CONTACTS,
                                       .pairs = MAX_PAIRS,
                                       .spawns_per_tick = 2500,
                                       .scheduled = 200000,
                                       .query_work = 50000};

enum {
    DEFAULT_TICK_RATE = 60,
    DEFAULT_SNAPSHOT_RATE = 20,
    DEFAULT_VELOCITY_ITERATIONS = 8,
    DEFAULT_POSITION_ITERATIONS = 3,
    DEFAULT_RESTITUTION_THRESHOLD = 1, // m/s
};

static bool read_precision(const pb_precision *given, compact_steps *steps, fault *why) {
    static const pb_precision defaults = PB_PRECISION_INIT;
    given = given ? given : &defaults;
    *steps = (compact_steps){.position = PB_GET(given, position_steps, 512),
                             .angle = PB_GET(given, angle_steps, 4096),
                             .velocity = PB_GET(given, velocity_steps, 64),
                             .angular_velocity = PB_GET(given, angular_velocity_steps, 64)};
    return (check_range(steps->position, 1, COMPACT_MAX_STEPS, "positionSteps", why) &&
            check_range(steps->angle, COMPACT_MIN_ANGLE_STEPS, COMPACT_MAX_STEPS, "angleSteps", why) &&
            check_range(steps->velocity, 1, COMPACT_MAX_STEPS, "velocitySteps", why) &&
            check_range(steps->angular_velocity, 1, COMPACT_MAX_STEPS, "angularVelocitySteps", why)) ||
           fault_within(why, "precision");
}

static bool read_bounds(const pb_bounds *given, box2 *bounds, fault *why) {
    *bounds = box2_around(vec2_of(0, 0), vec2_of(MAX_COORDINATE, MAX_COORDINATE));
    if (!given)
        return true;
    *bounds = (box2){given->lower ? vec2_from(given->lower) : bounds->lower,
                     given->upper ? vec2_from(given->upper) : bounds->upper};
    return check_vec2(given->lower, MAX_COORDINATE, "bounds.lower", why) &&
           check_vec2(given->upper, MAX_COORDINATE, "bounds.upper", why) &&
           ((bounds->lower.x < bounds->upper.x && bounds->lower.y < bounds->upper.y) ||
            fault_invalid(why, "bounds.upper", "must be above lower, (%g, %g), in both x and y",
                          bounds->lower.x, bounds->lower.y));
}

bool config_read(world_config *config, const pb_scene *scene, const sim_limits *limits, uint32_t revision,
                 fault *why) {
    uint32_t tick_rate = PB_GET(scene, tick_rate, DEFAULT_TICK_RATE);
    uint32_t snapshot_rate = PB_GET(scene, snapshot_rate, (uint32_t)lesser(DEFAULT_SNAPSHOT_RATE, tick_rate));
    uint32_t velocity_iterations = PB_GET(scene, velocity_iterations, DEFAULT_VELOCITY_ITERATIONS);
    uint32_t position_iterations = PB_GET(scene, position_iterations, DEFAULT_POSITION_ITERATIONS);
    double restitution_threshold = PB_GET(scene, restitution_threshold, DEFAULT_RESTITUTION_THRESHOLD);
    compact_steps precision;
    if (!check_range(tick_rate, MIN_TICK_RATE, MAX_TICK_RATE, "tickRate", why) ||
        !check_range(snapshot_rate, 1, tick_rate, "snapshotRate", why) ||
        !check_range(velocity_iterations, 1, MAX_ITERATIONS, "velocityIterations", why) ||
        !check_range(position_iterations, 1, MAX_ITERATIONS, "positionIterations", why) ||
        !check_vec2(scene->gravity, MAX_GRAVITY, "gravity", why) ||
        !check_range(restitution_threshold, 0, MAX_RESTITUTION_THRESHOLD, "restitutionThreshold", why) ||
        !read_precision(scene->precision, &precision, why))
        return false;

    vec2 gravity = vec2_from(scene->gravity);
    *config =
        (world_config){.physics = {.gravity = gravity,
                                   .dt = 1.0 / tick_rate,
                                   .velocity_iterations = (int)velocity_iterations,
                                   .position_iterations = (int)position_iterations,
                                   .max_contacts = (int)lesser(limits->contacts, INT32_MAX),
                                   .max_pairs = limits->pairs ? limits->pairs : UINT64_MAX,
                                   .history = (unsigned)ceil(MAX_QUERY_AGE * tick_rate),
                                   .restitution_threshold = restitution_threshold,
                                   .steady_kinematics = revision >= FIX_SLOW_KINEMATICS,
                                   .sensors_see_all = revision >= FIX_BLIND_SENSORS,
                                   .finds_crushes = revision >= FIX_SILENT_CRUSH,
                                   .holds_ropes = revision >= FIX_STRETCHED_ROPES},
                       .settings = {tick_rate, snapshot_rate, gravity.x, gravity.y, .precision = precision},
                       .limits = *limits,
                       .destroys_strays = scene->bounds && scene->bounds->action == PB_BOUNDS_ACTION_DESTROY,
                       .revision = revision};
    return read_bounds(scene->bounds, &config->physics.bounds, why);
}

pb_scene *config_describe(const world_config *config, arena *memory) {
    const physics_world_def *def = &config->physics;
    pb_scene *out = message_create(&pb_scene_descriptor, memory);
    PB_SET(out, tick_rate, config->settings.tick_rate);
    PB_SET(out, snapshot_rate, config->settings.snapshot_rate);
    PB_SET(out, velocity_iterations, (uint32_t)def->velocity_iterations);
    PB_SET(out, position_iterations, (uint32_t)def->position_iterations);
    PB_SET(out, restitution_threshold, def->restitution_threshold);
    out->gravity = vec2_in(memory, def->gravity);
    out->precision = arena_alloc(memory, sizeof *out->precision);
    *out->precision = compact_steps_describe(config->settings.precision);
    out->bounds = message_create(&pb_bounds_descriptor, memory);
    out->bounds->lower = vec2_in(memory, def->bounds.lower);
    out->bounds->upper = vec2_in(memory, def->bounds.upper);
    out->bounds->action = config->destroys_strays ? PB_BOUNDS_ACTION_DESTROY : PB_BOUNDS_ACTION_STOP;
    return out;
}
