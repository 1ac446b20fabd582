// Reports what a step did to the world.

#include "world.h"

#include "checks.h"

void sim_report_contacts(sim *world, double min_impulse) {
    world->min_impulse = min_impulse;
    physics_world_report_contacts(world->physics, isfinite(min_impulse));
}

static void report_contact(sim *world, const physics_contact *contact) {
    if (contact->impulse < world->min_impulse)
        return;
    pb_contact *event = events_add(world, (sim_origin){0}, PB_EVENT_KIND_CONTACT);
    event->body_a = contact->a;
    event->body_b = contact->b;
    event->point = vec2_in(&world->event_memory, contact->point);
    event->normal = vec2_in(&world->event_memory, contact->normal);
    event->impulse = contact->impulse;
}

static void report_crossing(sim *world, const physics_crossing *crossing) {
    pb_sensor_touch *event =
        events_add(world, (sim_origin){0},
                   crossing->entered ? PB_EVENT_KIND_SENSOR_ENTERED : PB_EVENT_KIND_SENSOR_EXITED);
    event->sensor = crossing->sensor;
    event->body = crossing->visitor;
}

static void deal_with_stray(sim *world, body *self) {
    pb_out_of_bounds *event = events_add(world, (sim_origin){0}, PB_EVENT_KIND_OUT_OF_BOUNDS);
    event->body = self->entity.id;
    event->position = vec2_in(&world->event_memory, self->state->position);
    event->destroyed = world->destroys_strays;
    if (world->destroys_strays)
        bodies_remove(world, self);
    else
        vehicles_notice_jump(self, true);
}

void aftermath_of_step(sim *world) {
    physics_events events = physics_world_events(world->physics);
    for (size_t i = 0; i < events.contact_count; i++)
        report_contact(world, &events.contacts[i]);
    for (size_t i = 0; i < events.crossing_count; i++)
        report_crossing(world, &events.crossings[i]);
    joints_break_overloaded(world);
    for (size_t i = 0; i < events.stray_count; i++)
        deal_with_stray(world, body_with_id(world, events.strays[i]));
}
