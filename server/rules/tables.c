// Saves and restores `state` and the timers' values. Tables are numbered as they are found, and refer to each
// other by number. So shared ones stay shared, cycles do no harm, and nothing here recurses.
//
// No code of the rules runs here and no limit applies, so no call raises an error.

#include "internal.h"

#include "message.h"

#include <string.h>

enum { ROOTS = 2 }; // `state`, then the timers' values

typedef struct {
    pb_saved_table *saved;
    size_t parent;             // where it was first found,
    const pb_saved_value *key; // and under what
} found_table;

typedef struct {
    rules *owner;
    arena *memory;
    ARRAY(found_table) found;
    int numbers; // on the stack: from each table to its number, and back
    size_t size; // bytes of text. Lua holds one copy of a string, and a save one for each use.
    bool warned;
} saver;

static void write_path(const saver *self, buffer *path, size_t table, const pb_saved_value *key, int depth) {
    const int deepest = 8, longest = 40;
    if (table < ROOTS || depth == deepest)
        buffer_append_text(path, table == 0 ? "state" : table < ROOTS ? "the value of timer " : "...");
    else
        write_path(self, path, self->found.items[table].parent, self->found.items[table].key, depth + 1);
    if (key && key->kind_case == PB_SAVED_VALUE_KIND_TEXT)
        buffer_print(path, ".%.*s", key->text.len < (size_t)longest ? (int)key->text.len : longest,
                     key->text.data);
    else if (key && key->kind_case == PB_SAVED_VALUE_KIND_INTEGER)
        buffer_print(path, "[%jd]", (intmax_t)key->integer);
    else if (key)
        buffer_append_text(path, "[?]");
}

static void warn(saver *self, size_t table, const pb_saved_value *key, const char *problem) {
    if (self->warned)
        return;
    self->warned = true;
    buffer path = {0};
    write_path(self, &path, table, key, 0);
    output_warn(self->owner, "%s: %.*s %s, which cannot be saved and will not survive a restart",
                self->owner->file, (int)path.size, path.data, problem);
    buffer_free(&path);
}

static uint32_t number_table(saver *self, int index, size_t parent, const pb_saved_value *key) {
    lua_State *lua = self->owner->lua;
    lua_pushvalue(lua, index);
    bool known = lua_rawget(lua, self->numbers) != LUA_TNIL;
    lua_Integer number = known ? lua_tointeger(lua, -1) : (lua_Integer)self->found.count;
    lua_pop(lua, 1);
    if (!known) {
        *ARRAY_PUSH(&self->found) =
            (found_table){message_create(&pb_saved_table_descriptor, self->memory), parent, key};
        lua_pushvalue(lua, index);
        lua_pushinteger(lua, number);
        lua_rawset(lua, self->numbers);
        lua_pushvalue(lua, index);
        lua_rawseti(lua, self->numbers, number);
    }
    return (uint32_t)number;
}

// Returns NULL for a function.
static pb_saved_value *save_value(saver *self, int index, size_t table, const pb_saved_value *key) {
    lua_State *lua = self->owner->lua;
    pb_saved_value *out = message_create(&pb_saved_value_descriptor, self->memory);
    if (lua_isinteger(lua, index)) {
        out->kind_case = PB_SAVED_VALUE_KIND_INTEGER;
        out->integer = (uint64_t)lua_tointeger(lua, index);
    } else if (lua_type(lua, index) == LUA_TNUMBER) {
        out->kind_case = PB_SAVED_VALUE_KIND_FLOAT_BITS;
        memcpy(&out->float_bits, &(double){lua_tonumber(lua, index)}, sizeof(double));
    } else if (lua_isboolean(lua, index)) {
        out->kind_case = PB_SAVED_VALUE_KIND_BOOLEAN;
        out->boolean = lua_toboolean(lua, index);
    } else if (lua_isstring(lua, index)) {
        out->kind_case = PB_SAVED_VALUE_KIND_TEXT;
        const char *text = lua_tolstring(lua, index, &out->text.len);
        if ((self->size += out->text.len) <= MAX_MEMORY)
            out->text.data = arena_copy(self->memory, text, out->text.len);
        else
            out = NULL;
    } else if (lua_istable(lua, index)) {
        out->kind_case = PB_SAVED_VALUE_KIND_TABLE;
        out->table = number_table(self, index, table, key);
    } else {
        out = NULL;
    }
    if (!out)
        warn(self, table, key,
             lua_isfunction(lua, index) ? "holds a function" : "holds text beyond 16 MiB in all");
    return out;
}

static void save_table(saver *self, size_t number) {
    lua_State *lua = self->owner->lua;
    pb_saved_table *out = self->found.items[number].saved;
    lua_rawgeti(lua, self->numbers, (lua_Integer)number);
    int table = lua_gettop(lua);
    if (lua_getmetatable(lua, table))
        warn(self, number, NULL, "has a metatable");
    size_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1))
        count++;
    out->entries = arena_alloc(self->memory, 2 * count * sizeof(void *));
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        pb_saved_value *key = save_value(self, lua_gettop(lua) - 1, number, NULL);
        pb_saved_value *value = key ? save_value(self, lua_gettop(lua), number, key) : NULL;
        if (value) {
            out->entries[out->n_entries++] = key;
            out->entries[out->n_entries++] = value;
        }
    }
    lua_settop(lua, table - 1);
}

void tables_save(rules *self, pb_saved_rules *out, arena *memory) {
    lua_State *lua = self->lua;
    lua_newtable(lua);
    saver saving = {.owner = self, .memory = memory, .numbers = lua_gettop(lua)};
    if (lua_getglobal(lua, "state") != LUA_TTABLE)
        lua_newtable(lua);
    number_table(&saving, lua_gettop(lua), 0, NULL);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, TIMER_VALUES);
    number_table(&saving, lua_gettop(lua), 0, NULL);
    for (size_t i = 0; i < saving.found.count; i++)
        save_table(&saving, i);
    lua_settop(lua, 0);

    out->tables = arena_alloc(memory, saving.found.count * sizeof(void *));
    for (size_t i = 0; i < saving.found.count; i++)
        out->tables[out->n_tables++] = saving.found.items[i].saved;
    free(saving.found.items);
}

// The tables are at the bottom of the stack. One that is not there is nil.
static void push_value(lua_State *lua, const pb_saved_value *value) {
    double number;
    switch (value->kind_case) {
    case PB_SAVED_VALUE_KIND_INTEGER:
        lua_pushinteger(lua, (lua_Integer)value->integer);
        break;
    case PB_SAVED_VALUE_KIND_FLOAT_BITS:
        memcpy(&number, &value->float_bits, sizeof number);
        lua_pushnumber(lua, number);
        break;
    case PB_SAVED_VALUE_KIND_BOOLEAN:
        lua_pushboolean(lua, value->boolean);
        break;
    case PB_SAVED_VALUE_KIND_TEXT:
        lua_pushlstring(lua, (const char *)value->text.data, value->text.len);
        break;
    case PB_SAVED_VALUE_KIND_TABLE:
        lua_rawgeti(lua, 1, value->table);
        break;
    default:
        lua_pushnil(lua);
    }
}

static bool restore_table(lua_State *lua, const pb_saved_table *saved, fault *why) {
    for (size_t i = 0; i + 1 < saved->n_entries; i += 2) {
        push_value(lua, saved->entries[i]);
        if (lua_isnil(lua, -1) || !lua_rawequal(lua, -1, -1))
            return fault_invalid(why, "", "has a key that is nil or not a number");
        push_value(lua, saved->entries[i + 1]);
        lua_rawset(lua, -3);
    }
    return true;
}

bool tables_restore(rules *self, const pb_saved_rules *saved, fault *why) {
    lua_State *lua = self->lua;
    lua_newtable(lua);
    for (size_t i = 0; i < ROOTS || i < saved->n_tables; i++) {
        lua_newtable(lua);
        lua_rawseti(lua, 1, (lua_Integer)i);
    }
    for (size_t i = 0; i < saved->n_tables; i++) {
        lua_rawgeti(lua, 1, (lua_Integer)i);
        if (!restore_table(lua, saved->tables[i], why))
            return fault_within(why, "tables[%zu]", i);
        lua_pop(lua, 1);
    }
    lua_rawgeti(lua, 1, 0);
    lua_setglobal(lua, "state");
    lua_rawgeti(lua, 1, 1);
    lua_rawseti(lua, LUA_REGISTRYINDEX, TIMER_VALUES);
    lua_settop(lua, 0);
    return true;
}
