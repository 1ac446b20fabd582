// Saves and restores `state` and the timers' values. Tables and strings are numbered as they are found, and
// referred to by number. So shared ones stay shared, cycles do no harm, and nothing here recurses.
//
// No code of the rules runs here and no limit applies, so no call raises an error.

#include "internal.h"

#include <string.h>

enum { ROOTS = 2 }; // `state`, then the timers' values

typedef struct {
    pb_saved_kind kind; // unspecified for what cannot be saved
    uint64_t bits;
} saved_value;

typedef struct {
    size_t table;
    saved_value key;
} table_place;

typedef struct {
    rules *owner;
    arena *memory;
    int numbers; // on the stack: from each table and string to its number, and from a table's number to it
    ARRAY(table_place) tables; // where each was first found
    ARRAY(ProtobufCBinaryData) texts;
    ARRAY(uint32_t) sizes;
    ARRAY(pb_saved_kind) kinds;
    ARRAY(uint64_t) values;
} saver;

static void write_path(const saver *self, buffer *path, table_place place, int depth) {
    const int deepest = 8;
    if (place.table < ROOTS || depth == deepest)
        buffer_append_text(path, place.table == 0      ? "state"
                                 : place.table < ROOTS ? "the value of timer "
                                                       : "...");
    else
        write_path(self, path, self->tables.items[place.table], depth + 1);
    if (place.key.kind == PB_SAVED_KIND_TEXT) {
        ProtobufCBinaryData name = self->texts.items[place.key.bits];
        buffer_print(path, ".%.*s", (int)lesser((double)name.len, 40), name.data);
    } else if (place.key.kind == PB_SAVED_KIND_INTEGER) {
        buffer_print(path, "[%jd]", (intmax_t)place.key.bits);
    } else if (place.key.kind) {
        buffer_append_text(path, "[?]");
    }
}

static void warn(saver *self, table_place place, const char *problem) {
    if (self->owner->warned_of_saving)
        return;
    self->owner->warned_of_saving = true;
    buffer path = {0};
    write_path(self, &path, place, 0);
    output_warn(self->owner, "%s: %.*s %s, which cannot be saved and will not survive a restart",
                self->owner->box.file, (int)path.size, path.data, problem);
    buffer_free(&path);
}

// For a table or a string.
static uint64_t number(saver *self, int index, table_place place) {
    lua_State *lua = self->owner->box.lua;
    lua_pushvalue(lua, index);
    bool known = lua_rawget(lua, self->numbers) != LUA_TNIL, is_table = lua_istable(lua, index);
    lua_Integer given =
        known ? lua_tointeger(lua, -1) : (lua_Integer)(is_table ? self->tables.count : self->texts.count);
    lua_pop(lua, 1);
    if (known)
        return (uint64_t)given;
    lua_pushvalue(lua, index);
    lua_pushinteger(lua, given);
    lua_rawset(lua, self->numbers);
    if (is_table) {
        *ARRAY_PUSH(&self->tables) = place;
        lua_pushvalue(lua, index);
        lua_rawseti(lua, self->numbers, given);
    } else {
        size_t length;
        const char *text = lua_tolstring(lua, index, &length);
        *ARRAY_PUSH(&self->texts) = (ProtobufCBinaryData){length, arena_copy(self->memory, text, length + 1)};
    }
    return (uint64_t)given;
}

static saved_value read_value(saver *self, int index, table_place place) {
    lua_State *lua = self->owner->box.lua;
    saved_value real = {.kind = PB_SAVED_KIND_FLOAT};
    switch (lua_type(lua, index)) {
    case LUA_TNUMBER:
        if (lua_isinteger(lua, index))
            return (saved_value){PB_SAVED_KIND_INTEGER, (uint64_t)lua_tointeger(lua, index)};
        memcpy(&real.bits, &(double){lua_tonumber(lua, index)}, sizeof real.bits);
        return real;
    case LUA_TBOOLEAN:
        return (saved_value){PB_SAVED_KIND_BOOLEAN, (uint64_t)lua_toboolean(lua, index)};
    case LUA_TSTRING:
        return (saved_value){PB_SAVED_KIND_TEXT, number(self, index, place)};
    case LUA_TTABLE:
        return (saved_value){PB_SAVED_KIND_TABLE, number(self, index, place)};
    default:
        warn(self, place, "holds a function");
        return (saved_value){0};
    }
}

static void add_value(saver *self, saved_value value) {
    *ARRAY_PUSH(&self->kinds) = value.kind;
    *ARRAY_PUSH(&self->values) = value.bits;
}

static void save_table(saver *self, size_t which) {
    lua_State *lua = self->owner->box.lua;
    lua_rawgeti(lua, self->numbers, (lua_Integer)which);
    int table = lua_gettop(lua);
    if (lua_getmetatable(lua, table))
        warn(self, (table_place){.table = which}, "has a metatable");
    uint32_t size = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        saved_value key = read_value(self, lua_gettop(lua) - 1, (table_place){.table = which});
        saved_value value = key.kind ? read_value(self, lua_gettop(lua), (table_place){which, key}) : key;
        if (value.kind) {
            add_value(self, key);
            add_value(self, value);
            size++;
        }
    }
    *ARRAY_PUSH(&self->sizes) = size;
    lua_settop(lua, table - 1);
}

// Makes an ARRAY a message's list.
#define HAND_OVER(array, message, field, memory)                                                             \
    ((message)->n_##field = (array).count,                                                                   \
     (message)->field = arena_copy(memory, (array).items, (array).count * sizeof *(array).items),            \
     free((array).items))

void tables_save(rules *self, pb_saved_rules *out, arena *memory) {
    lua_State *lua = self->box.lua;
    lua_newtable(lua);
    saver saving = {.owner = self, .memory = memory, .numbers = lua_gettop(lua)};
    if (lua_getglobal(lua, "state") != LUA_TTABLE)
        lua_newtable(lua);
    number(&saving, lua_gettop(lua), (table_place){0});
    lua_rawgeti(lua, LUA_REGISTRYINDEX, TIMER_VALUES);
    number(&saving, lua_gettop(lua), (table_place){0});
    for (size_t i = 0; i < saving.tables.count; i++)
        save_table(&saving, i);
    lua_settop(lua, 0);
    free(saving.tables.items);
    HAND_OVER(saving.sizes, out, table_sizes, memory);
    HAND_OVER(saving.kinds, out, kinds, memory);
    HAND_OVER(saving.values, out, values, memory);
    HAND_OVER(saving.texts, out, texts, memory);
}

enum { TABLES = 1, TEXTS }; // on the stack, by number

// Pushes nil for what is not there.
static void push_value(lua_State *lua, const pb_saved_rules *saved, size_t index) {
    uint64_t bits = saved->values[index];
    double real;
    switch (saved->kinds[index]) {
    case PB_SAVED_KIND_INTEGER:
        lua_pushinteger(lua, (lua_Integer)bits);
        break;
    case PB_SAVED_KIND_FLOAT:
        memcpy(&real, &bits, sizeof real);
        lua_pushnumber(lua, real);
        break;
    case PB_SAVED_KIND_BOOLEAN:
        lua_pushboolean(lua, bits != 0);
        break;
    case PB_SAVED_KIND_TEXT:
        lua_rawgeti(lua, TEXTS, (lua_Integer)bits);
        break;
    case PB_SAVED_KIND_TABLE:
        lua_rawgeti(lua, TABLES, (lua_Integer)bits);
        break;
    default:
        lua_pushnil(lua);
    }
}

static bool fill_tables(lua_State *lua, const pb_saved_rules *saved, fault *why) {
    size_t next = 0;
    for (size_t table = 0; table < saved->n_table_sizes; table++) {
        lua_rawgeti(lua, TABLES, (lua_Integer)table);
        for (uint32_t i = 0; i < saved->table_sizes[table]; i++, next += 2) {
            if (next + 2 > saved->n_kinds || next + 2 > saved->n_values)
                return fault_invalid(why, "values", "are too few for the tables");
            push_value(lua, saved, next);
            if (lua_isnil(lua, -1) || !lua_rawequal(lua, -1, -1))
                return fault_invalid(why, "values", "have a key that is nil or not a number");
            push_value(lua, saved, next + 1);
            lua_rawset(lua, -3);
        }
        lua_pop(lua, 1);
    }
    return true;
}

bool tables_restore(rules *self, const pb_saved_rules *saved, fault *why) {
    const size_t least_table = 32; // bytes
    if (saved->n_table_sizes > MAX_MEMORY / least_table)
        return fault_invalid(why, "tableSizes", "are more than the rules' memory could hold");
    lua_State *lua = self->box.lua;
    lua_newtable(lua);
    lua_newtable(lua);
    for (size_t i = 0; i < ROOTS || i < saved->n_table_sizes; i++) {
        lua_newtable(lua);
        lua_rawseti(lua, TABLES, (lua_Integer)i);
    }
    for (size_t i = 0; i < saved->n_texts; i++) {
        lua_pushlstring(lua, (const char *)saved->texts[i].data, saved->texts[i].len);
        lua_rawseti(lua, TEXTS, (lua_Integer)i);
    }
    if (!fill_tables(lua, saved, why))
        return false;
    lua_rawgeti(lua, TABLES, 0);
    lua_setglobal(lua, "state");
    lua_rawgeti(lua, TABLES, 1);
    lua_rawseti(lua, LUA_REGISTRYINDEX, TIMER_VALUES);
    lua_settop(lua, 0);
    return true;
}
