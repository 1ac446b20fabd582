// Builds a world from a scene.

#include "world.h"

#include "checks.h"
#include "message.h"
#include "spelling.h"

enum {
    DEFAULT_TICK_RATE = 60,
    DEFAULT_SNAPSHOT_RATE = 20,
    DEFAULT_VELOCITY_ITERATIONS = 8,
    DEFAULT_POSITION_ITERATIONS = 3,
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

static sim *create_with_settings(const pb_scene *scene, const sim_limits *limits, fault *why) {
    uint32_t tick_rate = PB_GET(scene, tick_rate, DEFAULT_TICK_RATE);
    uint32_t snapshot_rate = PB_GET(scene, snapshot_rate, (uint32_t)lesser(DEFAULT_SNAPSHOT_RATE, tick_rate));
    uint32_t velocity_iterations = PB_GET(scene, velocity_iterations, DEFAULT_VELOCITY_ITERATIONS);
    uint32_t position_iterations = PB_GET(scene, position_iterations, DEFAULT_POSITION_ITERATIONS);
    compact_steps precision;
    if (!check_range(tick_rate, MIN_TICK_RATE, MAX_TICK_RATE, "tickRate", why) ||
        !check_range(snapshot_rate, 1, tick_rate, "snapshotRate", why) ||
        !check_range(velocity_iterations, 1, MAX_ITERATIONS, "velocityIterations", why) ||
        !check_range(position_iterations, 1, MAX_ITERATIONS, "positionIterations", why) ||
        !check_vec2(scene->gravity, MAX_GRAVITY, "gravity", why) ||
        !read_precision(scene->precision, &precision, why))
        return NULL;

    physics_world_def def = {.gravity = vec2_from(scene->gravity),
                             .dt = 1.0 / tick_rate,
                             .velocity_iterations = (int)velocity_iterations,
                             .position_iterations = (int)position_iterations,
                             .max_contacts = (int)lesser(limits->contacts, INT32_MAX),
                             .history = query_history(tick_rate)};
    sim_settings settings = {.tick_rate = tick_rate,
                             .snapshot_rate = snapshot_rate,
                             .gravity_x = def.gravity.x,
                             .gravity_y = def.gravity.y,
                             .precision = precision};
    if (!read_bounds(scene->bounds, &def.bounds, why))
        return NULL;
    sim *world = sim_create_empty(&settings, limits, &def);
    world->destroys_strays = scene->bounds && scene->bounds->action == PB_BOUNDS_ACTION_DESTROY;
    return world;
}

// Each thing in a scene is made by the command that would make it in a live world, in this order.
static const struct {
    const char *field;
    command_handler *make;
} contents[] = {
    {"bodies", bodies_spawn},
    {"vehicles", vehicles_spawn},
    {"joints", joints_create},
    {"pendulums", pendulums_create},
    {"drives", vehicles_drive},
    {"target_angles", targets_set_angle},
    {"target_velocities", targets_set_velocity},
    {"target_positions", targets_set_position},
};

static bool populate(sim *world, const pb_scene *scene, fault *why) {
    world->paused = true; // The limit on spawns is for a running world.
    for (size_t kind = 0; kind < COUNT_OF(contents); kind++) {
        const ProtobufCFieldDescriptor *field =
            protobuf_c_message_descriptor_get_field_by_name(&pb_scene_descriptor, contents[kind].field);
        field_values list = field_values_of(&scene->base, field);
        for (size_t i = 0; i < list.count; i++) {
            pb_reply unsent = PB_REPLY_INIT;
            if (!contents[kind].make(world, &(command){.request = ((void **)list.first)[i], .reply = &unsent},
                                     why))
                return fault_within(why, "%s[%zu]", spelling_of_field(field).text, i);
        }
    }
    world->paused = false;
    return sim_read_area(world, scene->player_area, &world->settings.player_area, why) ||
           fault_within(why, "playerArea");
}

sim *sim_create(const pb_scene *scene, const sim_limits *limits, fault *why) {
    sim *world = create_with_settings(scene, limits, why);
    if (world && !populate(world, scene, why)) {
        sim_destroy(world);
        return NULL;
    }
    if (world)
        journal_note_start(world, scene, NULL);
    return world;
}
