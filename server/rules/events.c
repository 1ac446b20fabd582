// `on`, and the events that wait for its handlers. They wait encoded, each after its size.

#include "internal.h"

#include "message.h"
#include "spelling.h"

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

// Returns 0 if there is none of that name.
static int kind_named(const char *name, spelling_guess *guess) {
    spelling_consider(guess, "start");
    spelling_consider(guess, "tick");
    for (unsigned i = 0; i < pb_event_descriptor.n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &pb_event_descriptor.fields[i];
        if (!events_can_be_handled(field))
            continue;
        if (strcmp(name, spelling_of_field(field).text) == 0)
            return (int)field->id;
        spelling_consider(guess, spelling_of_field(field).text);
    }
    return strcmp(name, "start") == 0 ? ON_START : strcmp(name, "tick") == 0 ? ON_TICK : 0;
}

// Takes a handler from the top of the stack, where its name is under it.
static int check_handler(lua_State *lua) {
    const char *name = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "?";
    if (!lua_isfunction(lua, -1))
        return luaL_error(lua, "on.%s must be a function", name);
    spelling_guess guess = {.typed = name};
    int kind = kind_named(name, &guess);
    if (kind)
        return kind;
    lua_Debug function;
    fault why;
    lua_getinfo(lua, ">S", &function);
    spelling_refuse(&guess, PB_ERROR_CODE_INVALID_ARGUMENT, "", "event", &why);
    return luaL_error(lua, "%s:%d: %s", rules_in(lua)->file, function.linedefined, why.message);
}

void events_read_handlers(lua_State *lua) {
    lua_newtable(lua);
    int handlers = lua_gettop(lua);
    if (lua_getglobal(lua, "on") != LUA_TTABLE)
        luaL_error(lua, "on must be a table");
    library_freeze(lua);
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        int kind = check_handler(lua);
        lua_rawseti(lua, handlers, kind);
        rules_in(lua)->has_on_tick |= kind == ON_TICK;
        rules_in(lua)->kinds |= kind > 0 ? UINT64_C(1) << kind : 0;
    }
    lua_settop(lua, handlers);
    lua_rawseti(lua, LUA_REGISTRYINDEX, HANDLERS);
}

bool events_push_handler(lua_State *lua, int kind) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, HANDLERS);
    bool exists = lua_rawgeti(lua, -1, kind) != LUA_TNIL;
    lua_remove(lua, -2);
    lua_pop(lua, !exists);
    return exists;
}

static void enqueue(rules *self, event_queue *queue, const pb_event *event) {
    if (queue->bytes.size > MAX_WAITING) {
        output_warn(self, "%s: an event is lost, as %d MiB of them wait", self->file, MAX_WAITING >> 20);
        return;
    }
    size_t size = protobuf_c_message_get_packed_size(&event->base);
    buffer_append(&queue->bytes, &size, sizeof size);
    message_encode(&queue->bytes, &event->base);
}

void events_keep(void *context, const pb_event *event) {
    rules *self = context;
    if (self->kinds >> event->kind_case & 1)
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
    arena_reset(&self->scratch);
    const pb_event *event = message_decode(&pb_event_descriptor, bytes.data, bytes.len, &self->scratch);
    buffer_compact(&queue->bytes, &queue->next);
    return event;
}

static void call_handler(lua_State *lua, const pb_event *event) {
    events_push_handler(lua, (int)event->kind_case);
    values_push_field(lua, &event->base,
                      protobuf_c_message_descriptor_get_field(&pb_event_descriptor, event->kind_case));
    lua_pushinteger(lua, (lua_Integer)event->tick);
    lua_setfield(lua, -2, "tick");
    if (event->seq) {
        lua_pushinteger(lua, event->seq);
        lua_setfield(lua, -2, "seq");
    }
    lua_call(lua, 1, 0);
}

static bool has_time_for_players(const rules *self) {
    return self->budget - self->left <= PLAYERS_SHARE;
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
        call_handler(lua, dequeue(self, &self->put_off));
    for (sim_tell_listener(self->world); size_of(&self->waiting) > 0; sim_tell_listener(self->world)) {
        const pb_event *event = dequeue(self, &self->waiting);
        if (must_put_off(self, event))
            enqueue(self, &self->put_off, event);
        else
            call_handler(lua, event);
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
        arena_reset(&self->scratch);
        pb_event *event = message_decode_stored(&pb_event_descriptor, saved->events[i].data,
                                                saved->events[i].len, &self->scratch, why);
        if (!event || !message_sanitize(&event->base, why))
            return fault_within(why, "events[%zu]", i);
        events_keep(self, event);
    }
    return true;
}
