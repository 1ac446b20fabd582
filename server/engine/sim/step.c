// One tick of a world.

#include "capacity.h"
#include "game.h"
#include "joints.h"
#include "journal.h"
#include "players.h"
#include "saving.h"
#include "spawn.h"

#include <stdio.h>

static void report_contact(sim *world, const physics_contact *contact) {
    if (contact->impulse < world_min_impulse(world))
        return;
    pb_contact *event = events_add(world, (command_origin){0}, PB_EVENT_KIND_CONTACT);
    event->body_a = contact->a;
    event->body_b = contact->b;
    PB_SET(event, shape_a, contact->shape_a);
    PB_SET(event, shape_b, contact->shape_b);
    event->point = vec2_in(events_memory(world), contact->point);
    event->normal = vec2_in(events_memory(world), contact->normal);
    event->impulse = contact->impulse;
}

static void report_parting(sim *world, const physics_contact *contact) {
    if (contact->impulse < world_min_impulse(world))
        return;
    pb_contact_ended *event = events_add(world, (command_origin){0}, PB_EVENT_KIND_CONTACT_ENDED);
    event->body_a = contact->a;
    event->body_b = contact->b;
    PB_SET(event, shape_a, contact->shape_a);
    PB_SET(event, shape_b, contact->shape_b);
    event->impulse = contact->impulse;
}

static void report_crossing(sim *world, const physics_crossing *crossing) {
    pb_sensor_touch *event =
        events_add(world, (command_origin){0},
                   crossing->entered ? PB_EVENT_KIND_SENSOR_ENTERED : PB_EVENT_KIND_SENSOR_EXITED);
    event->sensor = crossing->pair.sensor;
    event->body = crossing->pair.visitor;
    PB_SET(event, sensor_shape, crossing->pair.sensor_shape);
    PB_SET(event, shape, crossing->pair.visitor_shape);
    if (crossing->entered)
        lifetimes_note_entry(body_with_id(world, crossing->pair.sensor));
}

static void report_crush(sim *world, uint32_t id) {
    pb_crushed *event = events_add(world, (command_origin){0}, PB_EVENT_KIND_CRUSHED);
    event->body = id;
}

static void deal_with_stray(sim *world, uint32_t id) {
    body *self = body_with_id(world, id);
    if (!self)
        return;
    pb_out_of_bounds *event = events_add(world, (command_origin){0}, PB_EVENT_KIND_OUT_OF_BOUNDS);
    event->body = self->entity.id;
    event->position = vec2_in(events_memory(world), self->state->position);
    event->destroyed = world_config_of(world)->destroys_strays;
    if (event->destroyed)
        spawn_remove(world, self);
    else
        behaviours_notice(world, self, BODY_GIVEN_VELOCITY);
}

static void post_step(sim *world) {
    behaviours_after_step(world);
    physics_events events = physics_world_events(world_physics(world));
    for (size_t i = 0; i < events.contact_count; i++)
        report_contact(world, &events.contacts[i]);
    for (size_t i = 0; i < events.parting_count; i++)
        report_parting(world, &events.partings[i]);
    for (size_t i = 0; i < events.crossing_count; i++)
        report_crossing(world, &events.crossings[i]);
    for (size_t i = 0; i < events.crushed_count; i++)
        report_crush(world, events.crushed[i]);
    joints_break_overloaded(world);
    for (size_t i = 0; i < events.stray_count; i++)
        deal_with_stray(world, events.strays[i]);
}

static void report_breakdown(sim *world, physics_outcome outcome, const physics_culprits *culprits) {
    pb_world_faulted *event = events_add(world, (command_origin){0}, PB_EVENT_KIND_WORLD_FAULTED);
    const sim_limits *limits = &world_config_of(world)->limits;
    char message[96] = "the solver diverged, as it can when joints form a loop or contradict each other";
    if (outcome == PHYSICS_TOO_MANY_CONTACTS)
        snprintf(message, sizeof message,
                 "too many shapes overlap: a world holds at most %u contacts (--max-contacts)",
                 limits->contacts);
    if (outcome == PHYSICS_TOO_MANY_PAIRS)
        snprintf(message, sizeof message, TOO_MANY_PAIRS, limits->pairs);
    event->message = arena_copy(events_memory(world), message, sizeof message);
    event->n_bodies = culprits->count;
    event->bodies = arena_copy(events_memory(world), culprits->tags, sizeof culprits->tags);
}

void sim_halt(sim *world, const char *message) {
    pb_world_faulted *event = events_add(world, (command_origin){0}, PB_EVENT_KIND_WORLD_FAULTED);
    event->message = arena_copy(events_memory(world), message, strlen(message) + 1);
    sim_set_paused(world, true);
    JOURNAL_NOTE(world, HALTED, .halted = event->message);
}

bool sim_step(sim *world) {
    sim_apply_due(world);
    lifetimes_expire(world);
    players_forget_destroyed(world);
    bodies_of(world)->totals.spawns = 0;
    behaviours_before_step(world);

    physics_culprits culprits;
    physics_outcome outcome = physics_world_step(world_physics(world), &culprits);
    if (outcome != PHYSICS_STEPPED) {
        behaviours_roll_back(world);
        report_breakdown(world, outcome, &culprits);
        sim_set_paused(world, true);
        JOURNAL_NOTE(world, FAULTED, .faulted = true);
        return false;
    }
    post_step(world);
    world_set_tick(world, sim_tick(world) + 1);
    bodies_of(world)->totals.passing_pairs = 0;
    players_forget_destroyed(world);
    JOURNAL_NOTE(world, STEPPED, .stepped = journal_is_observed(world) ? hash_step_digest(world) : 0);
    sim_tell_listener(world);
    return true;
}
