// The events that a world has raised and its owner has not yet collected.

#include "world.h"

#include "message.h"

void *events_keep(sim *world, const void *data, size_t size) {
    return arena_copy(&world->event_memory, data, size);
}

void *events_add(sim *world, sim_origin origin, pb_event_kind kind) {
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

void events_add_failure(sim *world, sim_origin origin, const fault *why) {
    pb_error *error = events_add(world, origin, PB_EVENT_KIND_COMMAND_FAILED);
    *error = fault_to_error(events_keep(world, why, sizeof *why));
}

size_t sim_event_count(const sim *world) {
    return world->events.count;
}

pb_event *sim_event_at(sim *world, size_t index) {
    return world->events.items[index];
}

void sim_clear_events(sim *world) {
    world->events.count = 0;
    arena_reset(&world->event_memory);
}
