// `on`: a function for each kind of event, and two more.

#include "sandbox.h"

#include "spelling.h"

#include <string.h>

// Returns 0 if there is none of that name.
static int kind_named(const sandbox_dialect *dialect, const char *name, spelling_guess *guess) {
    spelling_consider(guess, "start");
    spelling_consider(guess, dialect->step);
    for (unsigned i = 0; i < pb_event_descriptor.n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &pb_event_descriptor.fields[i];
        if (!dialect->hears(field))
            continue;
        if (strcmp(name, spelling_of_field(field).text) == 0)
            return (int)field->id;
        spelling_consider(guess, spelling_of_field(field).text);
    }
    return strcmp(name, "start") == 0 ? ON_START : strcmp(name, dialect->step) == 0 ? ON_STEP : 0;
}

// Takes a handler from the top of the stack, where its name is under it.
static int check_handler(lua_State *lua) {
    const char *name = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "?";
    if (!lua_isfunction(lua, -1))
        return luaL_error(lua, "on.%s must be a function", name);
    spelling_guess guess = {.typed = name};
    int kind = kind_named(sandbox_in(lua)->dialect, name, &guess);
    if (kind)
        return kind;
    lua_Debug function;
    fault why;
    lua_getinfo(lua, ">S", &function);
    spelling_refuse(&guess, PB_ERROR_CODE_INVALID_ARGUMENT, "", "event", &why);
    return luaL_error(lua, "%s:%d: %s", sandbox_in(lua)->file, function.linedefined, why.message);
}

void handlers_read(lua_State *lua) {
    lua_newtable(lua);
    int handlers = lua_gettop(lua);
    if (lua_getglobal(lua, "on") != LUA_TTABLE)
        luaL_error(lua, "on must be a table");
    library_freeze(lua);
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        int kind = check_handler(lua);
        lua_rawseti(lua, handlers, kind);
        sandbox_in(lua)->has_on_step |= kind == ON_STEP;
        sandbox_in(lua)->kinds |= kind > 0 ? UINT64_C(1) << kind : 0;
    }
    lua_settop(lua, handlers);
    lua_rawseti(lua, LUA_REGISTRYINDEX, HANDLERS);
}

bool handlers_push(lua_State *lua, int kind) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, HANDLERS);
    bool exists = lua_rawgeti(lua, -1, kind) != LUA_TNIL;
    lua_remove(lua, -2);
    lua_pop(lua, !exists);
    return exists;
}

void handlers_call(lua_State *lua, const pb_event *event) {
    handlers_push(lua, (int)event->kind_case);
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
