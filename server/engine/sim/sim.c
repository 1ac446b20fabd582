// A world's life: from nothing, tick by tick, to its end.

#include "world.h"

#include "bounds.h"
#include "prefetch.h"
#include "steer.h"

#include <stdio.h>

const sim_limits sim_default_limits = {.bodies = MAX_BODIES,
                                       .joints = MAX_JOINTS,
                                       .contacts = MAX_CONTACTS,
                                       .spawns_per_tick = 2500,
                                       .scheduled = 200000,
                                       .query_work = 50000};

sim *sim_create_empty(const sim_settings *settings, const sim_limits *limits, const physics_world_def *def) {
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
static void remember_models(sim *world) {
    world->saved_cars.count = world->saved_pendulums.count = 0;
    for (size_t i = 0; i < world->cars.count; i++)
        *ARRAY_PUSH(&world->saved_cars) = *world->cars.items[i]->car;
    for (size_t i = 0; i < world->pendulums.by_id.count; i++)
        *ARRAY_PUSH(&world->saved_pendulums) = *(pendulum *)world->pendulums.by_id.items[i];
}

static void roll_back_models(sim *world) {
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
    remember_models(world);
    steer_before_step(world);
    pendulums_before_step(world);
    driving_before_step(world);

    physics_culprits culprits;
    physics_outcome outcome = physics_world_step(world->physics, &culprits);
    if (outcome != PHYSICS_STEPPED) {
        roll_back_models(world);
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
