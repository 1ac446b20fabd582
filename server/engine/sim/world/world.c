#include "world.h"

#include "private.h"
#include "surface.h"

sim *world_create(const world_config *config, world_parts parts) {
    sim *world = alloc(sizeof *world);
    world->config = *config;
    world->parts = parts;
    world->min_impulse = INFINITY;
    world->physics = physics_world_create(&config->physics);
    if (world_has(world, FIX_SEAMS))
        physics_world_refine_contacts(world->physics);
    for (int series = 0; series < SIM_ID_SERIES; series++)
        world->reserved_ids.of[series] = UINT64_MAX;
    return world;
}

void world_destroy(sim *world) {
    if (world->listener.destroy)
        world->listener.destroy(world->listener.context);
    physics_world_destroy(world->physics);
    schedule_free(&world->scheduled);
    arena_free(&world->scratch);
    free(world->events.items);
    arena_free(&world->event_memory);
    buffer_free(&world->start);
    buffer_free(&world->scene);
    free(world);
}

static void take_bodies(sim *world, const sim *from) {
    world->config = from->config;
    world->physics = from->physics;
    world->parts.bodies = from->parts.bodies;
    world->parts.behaviours = from->parts.behaviours;
}

void world_swap_bodies(sim *world, sim *fresh) {
    sim old = *world;
    take_bodies(world, fresh);
    take_bodies(fresh, &old);
    sim_report_contacts(world, world->min_impulse);
    world->rebuilds++;
}

uint32_t sim_rebuilds(const sim *world) {
    return world->rebuilds;
}

const world_config *world_config_of(const sim *world) {
    return &world->config;
}

const sim_settings *sim_settings_of(const sim *world) {
    return &world->config.settings;
}

const world_parts *world_parts_of(const sim *world) {
    return &world->parts;
}

physics_world *world_physics(const sim *world) {
    return world->physics;
}

double world_dt(const sim *world) {
    return world->config.physics.dt;
}

bool world_has(const sim *world, engine_fix fix) {
    return world->config.revision >= fix;
}

schedule *world_schedule(const sim *world) {
    return (schedule *)&world->scheduled;
}

buffer *world_scene(const sim *world) {
    return (buffer *)&world->scene;
}

arena *world_scratch(sim *world) {
    return &world->scratch;
}

double world_min_impulse(const sim *world) {
    return world->listener.wants_contacts ? 0 : world->min_impulse;
}

void sim_report_contacts(sim *world, double min_impulse) {
    world->min_impulse = min_impulse;
    physics_world_report_contacts(world->physics, isfinite(world_min_impulse(world)));
}

void sim_reserve_ids(sim *world, sim_ids highest) {
    world->reserved_ids = highest;
}

sim_ids world_reserved_ids(const sim *world) {
    return world->reserved_ids;
}

bool world_check_id(const sim *world, sim_id_series series, uint64_t id, fault *why) {
    static const char *const nouns[SIM_ID_SERIES] = {"body", "joint", "pendulum", "player"};
    if (series != SIM_PLAYER_IDS && id > UINT32_MAX)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "",
                         "the world has used every id that a %s can have", nouns[series]);
    return id <= world->reserved_ids.of[series] ||
           fault_set(why, PB_ERROR_CODE_STORAGE_FAILED, "",
                     "the disk is behind: there is no id for another %s until the world has been saved",
                     nouns[series]);
}

uint64_t sim_tick(const sim *world) {
    return world->tick;
}

void world_set_tick(sim *world, uint64_t tick) {
    world->tick = tick;
}

bool sim_is_paused(const sim *world) {
    return world->paused;
}

void sim_set_paused(sim *world, bool paused) {
    world->paused = paused;
}

void world_set_player_area(sim *world, sim_area area) {
    world->config.settings.player_area = area;
}
