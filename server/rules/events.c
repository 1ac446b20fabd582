// `on`, and the events that wait for its handlers. They wait encoded, each after its size.

#include "internal.h"

#include "message.h"
#include "spelling.h"

#include <string.h>

enum { MAX_WAITING = 16 << 20 }; // bytes

bool events_can_be_handled(const ProtobufCFieldDescriptor *field) {
    return field->quantifier_offset == offsetof(pb_event, kind_case) &&
           field->id != PB_EVENT_KIND_WORLD_DESTROYED && field->id != PB_EVENT_KIND_WORLD_FAULTED;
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

void events_keep(void *context, const pb_event *event) {
    rules *self = context;
    if (!(self->kinds >> event->kind_case & 1))
        return;
    if (self->waiting.size > MAX_WAITING) {
        output_warn(self, "%s: an event is lost, as %d MiB of them wait", self->file, MAX_WAITING >> 20);
        return;
    }
    size_t size = protobuf_c_message_get_packed_size(&event->base);
    buffer_append(&self->waiting, &size, sizeof size);
    message_encode(&self->waiting, &event->base);
}

static ProtobufCBinaryData take(const rules *self, size_t *offset) {
    ProtobufCBinaryData bytes = {.data = self->waiting.data + *offset + sizeof bytes.len};
    memcpy(&bytes.len, self->waiting.data + *offset, sizeof bytes.len);
    *offset += sizeof bytes.len + bytes.len;
    return bytes;
}

// Also those that the handlers themselves cause.
void events_deliver(lua_State *lua) {
    rules *self = rules_in(lua);
    for (sim_tell_listener(self->world); self->next_waiting < self->waiting.size;
         sim_tell_listener(self->world)) {
        ProtobufCBinaryData bytes = take(self, &self->next_waiting);
        arena_reset(&self->scratch);
        const pb_event *event = message_decode(&pb_event_descriptor, bytes.data, bytes.len, &self->scratch);
        buffer_compact(&self->waiting, &self->next_waiting);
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
}

void events_save(const rules *self, pb_saved_rules *out, arena *memory) {
    size_t count = 0;
    for (size_t offset = self->next_waiting; offset < self->waiting.size; count++)
        take(self, &offset);
    out->events = arena_alloc(memory, count * sizeof *out->events);
    for (size_t offset = self->next_waiting; out->n_events < count;) {
        ProtobufCBinaryData bytes = take(self, &offset);
        out->events[out->n_events++] =
            (ProtobufCBinaryData){bytes.len, arena_copy(memory, bytes.data, bytes.len)};
    }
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
