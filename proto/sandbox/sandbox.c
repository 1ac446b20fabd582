#include "sandbox.h"

#include "alloc.h"

#include <string.h>

// Lua cuts a longer name short in its messages.
static char *name_for_messages(const char *path, const char *fallback) {
    const char *name = strlen(path) < LUA_IDSIZE ? path : basename(path);
    return alloc_string(name[0] && strlen(name) < LUA_IDSIZE ? name : fallback);
}

void sandbox_open(sandbox *self, const sandbox_dialect *dialect, const char *path) {
    *self = (sandbox){.dialect = dialect, .file = name_for_messages(path, dialect->default_file)};
    interpreter_open(self);
    library_open(self->lua);
    lua_newtable(self->lua);
    lua_setglobal(self->lua, "on");
}

void sandbox_close(sandbox *self) {
    lua_close(self->lua);
    json_decref(self->json);
    arena_free(&self->scratch);
    free(self->file);
}

void sandbox_load(lua_State *lua, const char *source) {
    int top = lua_gettop(lua);
    source += strncmp(source, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    if (source[0] == '#') // Lua itself skips such a first line in a file, for the sake of "#!".
        source += strcspn(source, "\n");
    const char *name = lua_pushfstring(lua, "=%s", sandbox_in(lua)->file);
    if (luaL_loadbufferx(lua, source, strlen(source), name, "t") != LUA_OK)
        lua_error(lua);
    lua_call(lua, 0, 0);

    lua_rawgeti(lua, LUA_REGISTRYINDEX, GLOBALS);
    library_freeze(lua);
    if (lua_getglobal(lua, "state") != LUA_TTABLE)
        luaL_error(lua, "state must be a table");
    lua_settop(lua, top);
}

void sandbox_require_loaded(lua_State *lua) {
    const sandbox *self = sandbox_in(lua);
    if (!self->loaded)
        luaL_error(lua, "the world cannot be used while the %s are loading; do this in on.start",
                   self->dialect->noun);
}
