// The part of Lua's library that is allowed: nothing that reaches outside the world, varies between runs or
// escapes the budget.

#include "sandbox.h"

#include "alloc.h"
#include "splitmix.h"

#include <lualib.h>
#include <string.h>

// Each function here has Lua's own of that name as its upvalue. That one needs none itself.
static int call_original(lua_State *lua) {
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

static int call_charged(lua_State *lua, double work) {
    interpreter_charge(lua, work);
    return call_original(lua);
}

static const char *noun_of(lua_State *lua) {
    return sandbox_in(lua)->dialect->noun;
}

// Base

static int protected_call(lua_State *lua) {
    luaL_checkany(lua, 1);
    bool succeeded = interpreter_try(lua, lua_gettop(lua) - 1);
    luaL_checkstack(lua, 1, NULL);
    lua_pushboolean(lua, succeeded);
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

// The handler runs once the stack has unwound. Lua would run it inside the hook, where nothing is counted.
static int handled_call(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_insert(lua, 1);
    lua_remove(lua, 3);
    bool succeeded = interpreter_try(lua, lua_gettop(lua) - 2);
    luaL_checkstack(lua, 2, NULL);
    if (!succeeded) {
        lua_pushvalue(lua, 1);
        lua_insert(lua, 2);
        lua_call(lua, 1, 1);
    }
    lua_pushboolean(lua, succeeded);
    lua_replace(lua, 1);
    return lua_gettop(lua);
}

static int set_metatable(lua_State *lua) {
    static const char *const refused[] = {"__gc", "__mode"};
    for (size_t i = 0; i < COUNT_OF(refused) && lua_istable(lua, 2); i++) {
        lua_pushstring(lua, refused[i]);
        if (lua_rawget(lua, 2) != LUA_TNIL)
            return luaL_error(lua, "%s cannot use %s, as garbage is not collected at set times", noun_of(lua),
                              refused[i]);
        lua_pop(lua, 1);
    }
    return call_original(lua);
}

// Replaces a value that would be shown by its address with the name of its type.
static void hide_address(lua_State *lua, int index) {
    if (!lua_istable(lua, index) && !lua_isfunction(lua, index))
        return;
    if (luaL_getmetafield(lua, index, "__tostring") != LUA_TNIL) {
        lua_pop(lua, 1);
        return;
    }
    lua_pushstring(lua, luaL_typename(lua, index));
    lua_replace(lua, index);
}

static int to_string(lua_State *lua) {
    hide_address(lua, 1);
    return call_original(lua);
}

static int print(lua_State *lua) {
    const double work = 50;
    int count = lua_gettop(lua);
    interpreter_charge(lua, work);
    luaL_Buffer line;
    luaL_buffinit(lua, &line);
    luaL_addstring(&line, interpreter_where(lua).text);
    luaL_addchar(&line, ':');
    for (int i = 1; i <= count; i++) {
        luaL_addchar(&line, ' ');
        hide_address(lua, i);
        luaL_tolstring(lua, i, NULL);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    sandbox_in(lua)->dialect->print(lua, lua_tostring(lua, -1));
    return 0;
}

// Strings

static int format(lua_State *lua) {
    for (const char *at = luaL_checkstring(lua, 1); (at = strchr(at, '%')); at += *at != '\0') {
        at += 1 + strspn(at + 1, "-+ #0123456789.");
        if (*at == 'p')
            return luaL_argerror(lua, 1,
                                 lua_pushfstring(lua, "%s cannot use %%p, as addresses vary", noun_of(lua)));
    }
    for (int i = 2; i <= lua_gettop(lua); i++)
        hide_address(lua, i);
    return call_original(lua);
}

// Of an empty string, it would loop without allocating.
static int repeat(lua_State *lua) {
    bool empty = lua_rawlen(lua, 1) == 0 && lua_type(lua, 1) == LUA_TSTRING;
    return call_charged(lua, empty ? (double)luaL_checkinteger(lua, 2) : 0);
}

static int match(lua_State *lua) {
    patterns_charge(lua, luaL_optinteger(lua, 3, 1), PATTERN_FINDS_ONE);
    return call_original(lua);
}

static int find(lua_State *lua) {
    const double bytes_per_instruction = 32;
    if (!lua_toboolean(lua, 4))
        return match(lua);
    return call_charged(lua, (double)lua_rawlen(lua, 1) / bytes_per_instruction *
                                 (1 + (double)lua_rawlen(lua, 2) / bytes_per_instruction));
}

static int match_each(lua_State *lua) {
    patterns_charge(lua, luaL_optinteger(lua, 3, 1), PATTERN_ITERATES);
    return call_original(lua);
}

static int replace(lua_State *lua) {
    patterns_charge(lua, 1, PATTERN_REPLACES);
    return call_original(lua);
}

// Tables

static double length_of_list(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    return (double)luaL_len(lua, 1);
}

static int insert(lua_State *lua) {
    return call_charged(lua, lua_gettop(lua) > 2 ? length_of_list(lua) - lua_tonumber(lua, 2) : 0);
}

static int take_out(lua_State *lua) {
    return call_charged(lua, lua_isnoneornil(lua, 2) ? 0 : length_of_list(lua) - lua_tonumber(lua, 2));
}

static int move(lua_State *lua) {
    return call_charged(lua, lua_tonumber(lua, 3) - lua_tonumber(lua, 2));
}

static int concatenate(lua_State *lua) {
    double last = lua_isnoneornil(lua, 4) ? length_of_list(lua) : lua_tonumber(lua, 4);
    return call_charged(lua, last - lua_tonumber(lua, 3));
}

static int unpack(lua_State *lua) {
    int count = call_original(lua);
    sandbox_in(lua)->left -= count;
    return count;
}

// Mathematics

// The arguments are those of Lua's math.random.
int library_random(lua_State *lua) {
    sandbox_require_loaded(lua);
    uint64_t bits = splitmix_bits(&sandbox_in(lua)->random);
    int count = lua_gettop(lua);
    if (count == 0) {
        lua_pushnumber(lua, (double)(bits >> 11) * 0x1p-53);
        return 1;
    }
    lua_Integer least = count > 1 ? luaL_checkinteger(lua, 1) : 1,
                most = luaL_checkinteger(lua, count > 1 ? 2 : 1);
    luaL_argcheck(lua, least <= most, count, "interval is empty");
    uint64_t choices = (uint64_t)most - (uint64_t)least + 1;
    uint64_t chosen = (uint64_t)least + (choices ? bits % choices : bits);
    lua_pushinteger(lua, (lua_Integer)chosen);
    return 1;
}

static const struct {
    const char *name;
    lua_CFunction open;
    const char *kept; // as they are
    luaL_Reg replaced[9];
} libraries[] = {
    {LUA_GNAME,
     luaopen_base,
     " _G _VERSION assert error getmetatable ipairs rawequal rawget rawlen rawset select tonumber type ",
     {{"next", ordering_next},
      {"pairs", ordering_pairs},
      {"pcall", protected_call},
      {"xpcall", handled_call},
      {"print", print},
      {"setmetatable", set_metatable},
      {"tostring", to_string}}},
    {LUA_STRLIBNAME,
     luaopen_string,
     " byte char len lower pack packsize reverse sub unpack upper ",
     {{"format", format},
      {"rep", repeat},
      {"find", find},
      {"match", match},
      {"gmatch", match_each},
      {"gsub", replace}}},
    {LUA_TABLIBNAME,
     luaopen_table,
     " pack ",
     {{"insert", insert},
      {"remove", take_out},
      {"move", move},
      {"concat", concatenate},
      {"unpack", unpack},
      {"sort", ordering_sort}}},
    {LUA_MATHLIBNAME,
     luaopen_math,
     " abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger modf pi rad sin "
     "sqrt tan tointeger type ult ",
     {{"random", library_random}}},
    {LUA_UTF8LIBNAME, luaopen_utf8, " char charpattern codepoint codes len offset ", {{0}}},
};

static void restrict_library(lua_State *lua, const char *kept, const luaL_Reg *replaced) {
    int library = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, library);) {
        const char *name = lua_tostring(lua, -2);
        const luaL_Reg *own = replaced;
        while (own->name && strcmp(own->name, name) != 0)
            own++;
        char word[32];
        snprintf(word, sizeof word, " %s ", name);
        if (own->name) {
            lua_pushcclosure(lua, own->func, 1);
        } else if (!strstr(kept, word)) {
            lua_pop(lua, 1);
            lua_pushnil(lua);
        }
        lua_setfield(lua, library, name);
    }
}

void library_open(lua_State *lua) {
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        luaL_requiref(lua, libraries[i].name, libraries[i].open, true);
        restrict_library(lua, libraries[i].kept, libraries[i].replaced);
        lua_pop(lua, 1);
    }
}

// Its upvalue is the frozen table's contents.
static int assign_frozen(lua_State *lua) {
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "?";
    lua_rawgeti(lua, LUA_REGISTRYINDEX, GLOBALS);
    if (!lua_rawequal(lua, 1, -1))
        return luaL_error(lua, "on.%s cannot be set once the %s have loaded", name, noun_of(lua));
    if (strcmp(name, "state") != 0)
        return luaL_error(lua,
                          "the global \"%s\" cannot be set once the %s have loaded; use a local, or state.%s",
                          name, noun_of(lua), name);
    if (!lua_istable(lua, 3))
        return luaL_error(lua, "state must be a table");
    lua_settop(lua, 3);
    lua_rawset(lua, lua_upvalueindex(1));
    return 0;
}

void library_freeze(lua_State *lua) {
    int table = lua_gettop(lua), contents = table + 1;
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, table);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, contents);
        lua_pushvalue(lua, -1);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
    lua_createtable(lua, 0, 3);
    lua_pushvalue(lua, contents);
    lua_setfield(lua, -2, "__index");
    lua_pushvalue(lua, contents);
    lua_pushcclosure(lua, assign_frozen, 1);
    lua_setfield(lua, -2, "__newindex");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, table);
    lua_replace(lua, table);
}
