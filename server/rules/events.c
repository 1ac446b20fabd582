// The events that wait for their handlers. They wait encoded, each after its size.

#include "internal.h"

#include "message.h"

#include <string.h>

enum {
    MAX_WAITING = 16 << 20, // bytes
    PLAYERS_SHARE = TICK_BUDGET / 4,
};

bool events_can_be_handled(const ProtobufCFieldDescriptor *field) {
    return field->quantifier_offset == offsetof(pb_event, kind_case) &&
           field->id != PB_EVENT_KIND_WORLD_RESET && field->id != PB_EVENT_KIND_WORLD_DESTROYED &&
           field->id != PB_EVENT_KIND_WORLD_FAULTED && field->id != PB_EVENT_KIND_TURN;
}

static void enqueue(rules *self, event_queue *queue, const pb_event *event) {
    if (queue->bytes.size > MAX_WAITING) {
        output_warn(self, "%s: an event is lost, as %d MiB of them wait", self->box.file, MAX_WAITING >> 20);
        return;
    }
    size_t size = protobuf_c_message_get_packed_size(&event->base);
    buffer_append(&queue->bytes, &size, sizeof size);
    queue->bytes.size += protobuf_c_message_pack(&event->base, buffer_reserve(&queue->bytes, size));
}

void events_keep(void *context, const pb_event *event) {
    rules *self = context;
    if (handlers_want(&self->box, event->kind_case))
        enqueue(self, &self->waiting, event);
}

static size_t size_of(const event_queue *queue) {
    return queue->bytes.size - queue->next;
}

size_t events_waiting(const rules *self) {
    return size_of(&self->put_off) + size_of(&self->waiting);
}

static ProtobufCBinaryData take(const event_queue *queue, size_t *offset) {
    ProtobufCBinaryData bytes = {.data = queue->bytes.data + *offset + sizeof bytes.len};
    memcpy(&bytes.len, queue->bytes.data + *offset, sizeof bytes.len);
    *offset += sizeof bytes.len + bytes.len;
    return bytes;
}

// The event lives in `scratch`.
static const pb_event *dequeue(rules *self, event_queue *queue) {
    ProtobufCBinaryData bytes = take(queue, &queue->next);
    arena_reset(&self->box.scratch);
    const pb_event *event = message_decode(&pb_event_descriptor, bytes.data, bytes.len, &self->box.scratch);
    buffer_compact(&queue->bytes, &queue->next);
    return event;
}

static bool has_time_for_players(const rules *self) {
    return self->box.budget - self->box.left <= PLAYERS_SHARE;
}

// Players decide how many events they raise, so theirs get only a share of the budget. Whatever must stay in
// order with those waits behind them. The rest cannot wait, as a contact's bullet would be gone.
static bool must_put_off(const rules *self, const pb_event *event) {
    bool behind = size_of(&self->put_off) > 0, busy = !has_time_for_players(self);
    switch (event->kind_case) {
    case PB_EVENT_KIND_BUTTON_PRESSED:
        return behind || (busy && event->button_pressed->player);
    case PB_EVENT_KIND_BUTTON_RELEASED:
        return behind || (busy && event->button_released->player);
    case PB_EVENT_KIND_MESSAGE:
        return behind || (busy && event->message->player);
    case PB_EVENT_KIND_PLAYER_JOINED:
    case PB_EVENT_KIND_PLAYER_DROPPED:
    case PB_EVENT_KIND_PLAYER_RESUMED:
    case PB_EVENT_KIND_PLAYER_CHANGED:
    case PB_EVENT_KIND_PLAYER_LEFT:
        return behind;
    default:
        return false;
    }
}

// Also those that the handlers themselves cause.
void events_deliver(lua_State *lua) {
    rules *self = rules_in(lua);
    while (size_of(&self->put_off) > 0 && has_time_for_players(self))
        handlers_call(lua, dequeue(self, &self->put_off));
    for (sim_tell_listener(self->world); size_of(&self->waiting) > 0; sim_tell_listener(self->world)) {
        const pb_event *event = dequeue(self, &self->waiting);
        if (must_put_off(self, event))
            enqueue(self, &self->put_off, event);
        else
            handlers_call(lua, event);
    }
}

static size_t count_of(const event_queue *queue) {
    size_t count = 0;
    for (size_t offset = queue->next; offset < queue->bytes.size; count++)
        take(queue, &offset);
    return count;
}

static void save_queue(const event_queue *queue, pb_saved_rules *out, arena *memory) {
    for (size_t offset = queue->next; offset < queue->bytes.size;) {
        ProtobufCBinaryData bytes = take(queue, &offset);
        out->events[out->n_events++] =
            (ProtobufCBinaryData){bytes.len, arena_copy(memory, bytes.data, bytes.len)};
    }
}

void events_save(const rules *self, pb_saved_rules *out, arena *memory) {
    size_t count = count_of(&self->put_off) + count_of(&self->waiting);
    out->events = arena_alloc(memory, count * sizeof *out->events);
    save_queue(&self->put_off, out, memory);
    save_queue(&self->waiting, out, memory);
}

bool events_restore(rules *self, const pb_saved_rules *saved, fault *why) {
    for (size_t i = 0; i < saved->n_events; i++) {
        arena_reset(&self->box.scratch);
        pb_event *event = message_decode_stored(&pb_event_descriptor, saved->events[i].data,
                                                saved->events[i].len, &self->box.scratch, why);
        if (!event || !message_sanitize(&event->base, why))
            return fault_within(why, "events[%zu]", i);
        events_keep(self, event);
    }
    return true;
}
