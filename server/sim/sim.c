// A world's life: from a scene, tick by tick, to its end.

#include "world.h"

#include "checks.h"
#include "message.h"
#include "spelling.h"
#include "steer.h"

#include <stdio.h>

enum {
    DEFAULT_TICK_RATE = 60,
    DEFAULT_SNAPSHOT_RATE = 20,
    DEFAULT_VELOCITY_ITERATIONS = 8,
    DEFAULT_POSITION_ITERATIONS = 3,
};

const sim_limits sim_default_limits = {.bodies = MAX_BODIES,
                                       .joints = MAX_JOINTS,
                                       .contacts = MAX_CONTACTS,
                                       .spawns_per_tick = 2500,
                                       .scheduled = 200000,
                                       .query_work = 50000};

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

static sim *allocate(const sim_settings *settings, const sim_limits *limits, const physics_world_def *def) {
    sim *world = alloc(sizeof *world);
    world->settings = *settings;
    world->limits = *limits;
    world->dt = def->dt;
    world->physics_def = *def;
    world->physics = physics_world_create(def);
    world->bodies = (registry){.noun = "body",
                               .unknown = PB_ERROR_CODE_UNKNOWN_BODY,
                               .limit = limits->bodies,
                               .flag = "--max-bodies"};
    world->joints = (registry){.noun = "joint",
                               .unknown = PB_ERROR_CODE_UNKNOWN_JOINT,
                               .limit = limits->joints,
                               .flag = "--max-joints"};
    world->pendulums = (registry){.noun = "pendulum", .limit = limits->bodies, .flag = "--max-bodies"};
    return world;
}

sim *sim_create_like(const sim *model) {
    return allocate(&model->settings, &model->limits, &model->physics_def);
}

static sim *create_empty(const pb_scene *scene, const sim_limits *limits, fault *why) {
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
    sim *world = allocate(&settings, limits, &def);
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
    sim *world = create_empty(scene, limits, why);
    if (world && !populate(world, scene, why)) {
        sim_destroy(world);
        return NULL;
    }
    if (world)
        journal_note_start(world, scene, NULL);
    return world;
}

void sim_destroy(sim *world) {
    buffer_free(&world->start);
    physics_world_destroy(world->physics);
    for (size_t i = 0; i < world->cars.count; i++)
        free(world->cars.items[i]->car);
    free(world->cars.items);
    for (size_t i = 0; i < sim_body_count(world); i++)
        free(body_at(world, i)->attached.items);
    registry_free_all(&world->bodies);
    registry_free_all(&world->joints);
    registry_free_all(&world->pendulums);
    schedule_free(&world->scheduled);
    shapes_free(&world->shapes);
    arena_free(&world->event_memory);
    arena_free(&world->command_memory);
    free(world->events.items);
    free(world->to_review.items);
    free(world->steered.items);
    free(world->breakable.items);
    free(world->saved_cars.items);
    free(world->saved_pendulums.items);
    free(world->batch_ids.items);
    free(world->copied.items);
    free(world);
}

const sim_settings *sim_settings_of(const sim *world) {
    return &world->settings;
}

uint64_t sim_tick(const sim *world) {
    return world->tick;
}

bool sim_is_paused(const sim *world) {
    return world->paused;
}

void sim_set_paused(sim *world, bool paused) {
    world->paused = paused;
}

// The physics goes back by itself after a breakdown. Vehicles and pendulums have state of their own.
static void save_models(sim *world) {
    world->saved_cars.count = world->saved_pendulums.count = 0;
    for (size_t i = 0; i < world->cars.count; i++)
        *ARRAY_PUSH(&world->saved_cars) = *world->cars.items[i]->car;
    for (size_t i = 0; i < world->pendulums.by_id.count; i++)
        *ARRAY_PUSH(&world->saved_pendulums) = *(pendulum *)world->pendulums.by_id.items[i];
}

static void restore_models(sim *world) {
    for (size_t i = 0; i < world->cars.count; i++)
        *world->cars.items[i]->car = world->saved_cars.items[i];
    for (size_t i = 0; i < world->pendulums.by_id.count; i++)
        *(pendulum *)world->pendulums.by_id.items[i] = world->saved_pendulums.items[i];
}

static void report_breakdown(sim *world, physics_outcome outcome, const physics_culprits *culprits) {
    pb_world_faulted *event = events_add(world, (sim_origin){0}, PB_EVENT_KIND_WORLD_FAULTED);
    char crowded[96];
    snprintf(crowded, sizeof crowded,
             "too many shapes overlap: a world holds at most %u contacts (--max-contacts)",
             world->limits.contacts);
    event->message = outcome == PHYSICS_DIVERGED
                         ? "the solver diverged, as it can when joints form a loop or contradict each other"
                         : events_keep(world, crowded, sizeof crowded);
    event->n_bodies = culprits->count;
    event->bodies = events_keep(world, culprits->tags, sizeof culprits->tags);
}

void sim_prefetch(const sim *world) {
    const size_t most_bodies = 64;
    for (size_t i = 0; i < world->steered.count && i < most_bodies; i++)
        prefetch(world->steered.items[i], sizeof(body));
    physics_world_prefetch(world->physics);
}

void sim_prefetch_for_input(const sim *world, const sim_entity *seat) {
    prefetch(world, sizeof *world);
    prefetch(seat, sizeof(body));
}

bool sim_step(sim *world) {
    sim_apply_due(world);
    world->spawns = 0;
    save_models(world);
    steer_before_step(world);
    pendulums_before_step(world);
    driving_before_step(world);

    physics_culprits culprits;
    physics_outcome outcome = physics_world_step(world->physics, &culprits);
    if (outcome != PHYSICS_STEPPED) {
        restore_models(world);
        report_breakdown(world, outcome, &culprits);
        world->paused = true;
        journal_note_step(world, false);
        return false;
    }
    steer_after_step(world);
    aftermath_of_step(world);
    world->tick++;
    journal_note_step(world, true);
    return true;
}
