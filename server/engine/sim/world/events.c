#include "events.h"

#include "message.h"
#include "private.h"

arena *events_memory(sim *world) {
    return &world->event_memory;
}

void *events_add(sim *world, command_origin origin, pb_event_kind kind) {
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(&pb_event_descriptor, kind);
    pb_event *event = message_create(&pb_event_descriptor, &world->event_memory);
    event->tick = world->tick + 1;
    event->client = origin.client;
    event->seq = origin.seq;
    event->kind_case = kind;
    *ARRAY_PUSH(&world->events) = event;

    void **detail = (void **)field_values_of(&event->base, field).first;
    *detail = message_create(field->descriptor, &world->event_memory);
    return *detail;
}

void events_add_failure(sim *world, command_origin origin, const fault *why) {
    pb_error *error = events_add(world, origin, PB_EVENT_KIND_COMMAND_FAILED);
    *error = fault_to_error(arena_copy(&world->event_memory, why, sizeof *why));
}

size_t sim_event_count(const sim *world) {
    return world->events.count;
}

pb_event *sim_event_at(sim *world, size_t index) {
    return world->events.items[index];
}

void sim_clear_events(sim *world) {
    sim_tell_listener(world);
    world->events.count = world->events_told = 0;
    arena_reset(&world->event_memory);
}

void sim_listen(sim *world, sim_listener listener) {
    if (world->listener.destroy)
        world->listener.destroy(world->listener.context);
    world->listener = listener;
    world->changes++;
    sim_report_contacts(world, world->min_impulse);
}

void *sim_listener_context(const sim *world) {
    return world->listener.context;
}

static bool is_for_listener_alone(const sim *world, const pb_event *event) {
    if (event->kind_case == PB_EVENT_KIND_CONTACT)
        return event->contact->impulse < world->min_impulse;
    return event->kind_case == PB_EVENT_KIND_CONTACT_ENDED &&
           event->contact_ended->impulse < world->min_impulse;
}

void sim_tell_listener(sim *world) {
    if (!world->listener.hear)
        return;
    size_t kept = world->events_told;
    for (size_t i = kept; i < world->events.count; i++) {
        pb_event *event = world->events.items[i];
        world->listener.hear(world->listener.context, event);
        if (!is_for_listener_alone(world, event))
            world->events.items[kept++] = event;
    }
    world->events.count = world->events_told = kept;
}
