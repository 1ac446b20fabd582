// `pairs`, `next` and `table.sort`, with an order that is the same in every run. Lua's own depend on a hash
// seed and on the clock.

#include "sandbox.h"

#include "sorted.h"

#include <string.h>

enum { WORK_PER_KEY = 20 };

typedef struct {
    int type;
    bool whole;
    lua_Integer integer; // also a boolean
    lua_Number number;
    const char *text; // which its table keeps alive
    size_t length;
} table_key;

static table_key read_key(lua_State *lua, int index) {
    table_key key = {.type = lua_type(lua, index), .whole = lua_isinteger(lua, index)};
    if (key.type == LUA_TSTRING) {
        key.text = lua_tolstring(lua, index, &key.length);
    } else if (key.type == LUA_TNUMBER) {
        key.integer = lua_tointeger(lua, index);
        key.number = lua_tonumber(lua, index);
    } else if (key.type == LUA_TBOOLEAN) {
        key.integer = lua_toboolean(lua, index);
    } else {
        luaL_error(lua, "a table with a %s as a key has no order; use numbers or strings as keys",
                   luaL_typename(lua, index));
    }
    return key;
}

static void push_key(lua_State *lua, const table_key *key) {
    if (key->type == LUA_TSTRING)
        lua_pushlstring(lua, key->text, key->length);
    else if (key->type == LUA_TBOOLEAN)
        lua_pushboolean(lua, (int)key->integer);
    else if (key->whole)
        lua_pushinteger(lua, key->integer);
    else
        lua_pushnumber(lua, key->number);
}

// Booleans, then numbers, then strings.
static int compare_keys(const void *left, const void *right) {
    const table_key *a = left, *b = right;
    if (a->type != b->type)
        return ORDER_OF(a->type, b->type);
    if (a->type != LUA_TSTRING)
        return a->number != b->number ? ORDER_OF(a->number, b->number) : ORDER_OF(a->integer, b->integer);
    int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return order ? order : ORDER_OF(a->length, b->length);
}

// Its upvalues are the table, its keys in order, and how many of those have been passed.
static int step_pairs(lua_State *lua) {
    lua_Integer passed = lua_tointeger(lua, lua_upvalueindex(3));
    while (lua_rawgeti(lua, lua_upvalueindex(2), ++passed) != LUA_TNIL) {
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) {
            lua_pushinteger(lua, passed);
            lua_replace(lua, lua_upvalueindex(3));
            return 2;
        }
        lua_pop(lua, 2);
    }
    return 1;
}

int ordering_pairs(lua_State *lua) {
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    size_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1))
        count++;
    interpreter_charge(lua, WORK_PER_KEY * (double)count);

    table_key *keys = lua_newuserdatauv(lua, count * sizeof *keys, 0), *end = keys;
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1))
        *end++ = read_key(lua, -2);
    qsort(keys, count, sizeof *keys, compare_keys);

    lua_pushvalue(lua, 1);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_key(lua, &keys[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, step_pairs, 3);
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

int ordering_next(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    table_key after = lua_isnil(lua, 2) ? (table_key){.type = LUA_TNIL} : read_key(lua, 2), least = {0};
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1)) {
        interpreter_charge(lua, WORK_PER_KEY / 2.0);
        table_key key = read_key(lua, -2);
        if (compare_keys(&key, &after) > 0 && (least.type == LUA_TNIL || compare_keys(&key, &least) < 0))
            least = key;
    }
    if (least.type == LUA_TNIL) {
        lua_pushnil(lua);
        return 1;
    }
    push_key(lua, &least);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, 1);
    return 2;
}

enum { LIST = 1, COMPARISON, SPARE }; // on the stack of `sort`

// Whether the value at the top of the stack goes before the one under it.
static bool top_goes_first(lua_State *lua) {
    if (lua_isnil(lua, COMPARISON))
        return lua_compare(lua, -1, -2, LUA_OPLT);
    lua_pushvalue(lua, COMPARISON);
    lua_pushvalue(lua, -2);
    lua_pushvalue(lua, -4);
    lua_call(lua, 2, 1);
    bool first = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return first;
}

static void merge_sort(lua_State *lua, lua_Integer first, lua_Integer end) {
    if (end - first < 2)
        return;
    lua_Integer middle = first + (end - first) / 2;
    interpreter_charge(lua, WORK_PER_KEY / 2.0 * (double)(end - first));
    merge_sort(lua, first, middle);
    merge_sort(lua, middle, end);
    for (lua_Integer i = first; i < middle; i++) {
        lua_geti(lua, LIST, i);
        lua_rawseti(lua, SPARE, i);
    }
    for (lua_Integer left = first, right = middle, out = first; left < middle; out++) {
        lua_rawgeti(lua, SPARE, left);
        bool from_right = false;
        if (right < end) {
            lua_geti(lua, LIST, right);
            from_right = top_goes_first(lua);
            lua_remove(lua, from_right ? -2 : -1);
        }
        lua_seti(lua, LIST, out);
        right += from_right;
        left += !from_right;
    }
}

int ordering_sort(lua_State *lua) {
    luaL_checktype(lua, LIST, LUA_TTABLE);
    if (!lua_isnoneornil(lua, COMPARISON))
        luaL_checktype(lua, COMPARISON, LUA_TFUNCTION);
    lua_settop(lua, COMPARISON);
    lua_Integer count = luaL_len(lua, LIST);
    luaL_argcheck(lua, count >= 0 && count < INT32_MAX, LIST, "array too big");
    lua_newtable(lua);
    merge_sort(lua, 1, count + 1);
    return 0;
}
