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
    world->events.count = 0;
    arena_reset(&world->event_memory);
}
