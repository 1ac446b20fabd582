// Timers. One names a function in the table `timers`, as a function itself could not be saved.

#include "internal.h"

#include "message.h"
#include "sorted.h"
#include "text.h"

#include <string.h>

enum { MAX_TIMERS = 10000, TIMERS_PER_INSTRUCTION = 4 };

static int compare_timers(const void *left, const void *right) {
    const timer *a = left, *b = right;
    return a->due != b->due ? ORDER_OF(b->due, a->due) : ORDER_OF(b->id, a->id);
}

static void add(rules *self, timer added) {
    size_t index;
    ARRAY_SEARCH(&self->timers, &added, compare_timers, &index);
    self->box.left -= (int64_t)((self->timers.count - index) / TIMERS_PER_INSTRUCTION);
    *ARRAY_INSERT(&self->timers, index) = added;
}

// Takes the value from the top of the stack.
static void set_value(lua_State *lua, uint64_t id) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, TIMER_VALUES);
    lua_insert(lua, -2);
    lua_rawseti(lua, -2, (lua_Integer)id);
    lua_pop(lua, 1);
}

// Or pushes nothing, and returns false.
static bool push_function(lua_State *lua, const char *name) {
    int top = lua_gettop(lua);
    bool exists = lua_getglobal(lua, "timers") == LUA_TTABLE && lua_getfield(lua, -1, name) == LUA_TFUNCTION;
    lua_copy(lua, -1, top + 1);
    lua_settop(lua, top + exists);
    return exists;
}

static int start(lua_State *lua, bool repeats) {
    rules *self = world_table_require(lua);
    double ticks = ceil(luaL_checknumber(lua, 1));
    luaL_argcheck(lua, ticks >= 1 && ticks <= UINT32_MAX, 1, "must be at least 1 tick, and under 2^32");
    luaL_argexpected(lua, lua_type(lua, 2) == LUA_TSTRING, 2, "the name of a function in `timers`");
    timer added = {.due = sim_tick(self->world) + (uint32_t)ticks, .period = repeats ? (uint32_t)ticks : 0};
    const char *name = lua_tostring(lua, 2);
    luaL_argcheck(lua, strlen(name) < sizeof added.name && text_is_printable(name), 2,
                  "must be at most 63 bytes of text");
    if (self->timers.count == MAX_TIMERS)
        return luaL_error(lua, "a world has at most %d timers", MAX_TIMERS);
    lua_settop(lua, 3);
    if (!push_function(lua, name))
        return luaL_error(lua, "a timer needs the function timers.%s, and there is none", name);
    lua_pop(lua, 1);

    memcpy(added.name, name, strlen(name));
    added.id = ++self->last_timer;
    set_value(lua, added.id);
    add(self, added);
    lua_pushinteger(lua, (lua_Integer)added.id);
    return 1;
}

int timers_after(lua_State *lua) {
    return start(lua, false);
}

int timers_every(lua_State *lua) {
    return start(lua, true);
}

int timers_cancel(lua_State *lua) {
    rules *self = world_table_require(lua);
    uint64_t id = (uint64_t)luaL_optinteger(lua, 1, 0);
    interpreter_charge(lua, (double)self->timers.count / TIMERS_PER_INSTRUCTION);
    size_t index = 0;
    while (index < self->timers.count && self->timers.items[index].id != id)
        index++;
    lua_pushboolean(lua, index < self->timers.count);
    if (index < self->timers.count) {
        ARRAY_REMOVE(&self->timers, index);
        lua_pushnil(lua);
        set_value(lua, id);
    }
    return 1;
}

bool timers_are_due(const rules *self) {
    return self->timers.count > 0 && self->timers.items[self->timers.count - 1].due <= sim_tick(self->world);
}

void timers_fire(lua_State *lua) {
    rules *self = rules_in(lua);
    while (timers_are_due(self)) {
        timer due = self->timers.items[--self->timers.count];
        bool exists = push_function(lua, due.name); // New rules may have dropped it.
        if (exists) {
            lua_rawgeti(lua, LUA_REGISTRYINDEX, TIMER_VALUES);
            lua_rawgeti(lua, -1, (lua_Integer)due.id);
            lua_remove(lua, -2);
        }
        if (exists && due.period) {
            due.due = sim_tick(self->world) + due.period;
            add(self, due);
        } else {
            lua_pushnil(lua);
            set_value(lua, due.id);
        }
        if (exists)
            lua_call(lua, 1, 0);
        else
            output_warn(self, "%s: a timer has ended, as there is no function timers.%s", self->box.file,
                        due.name);
    }
}

void timers_save(const rules *self, pb_saved_rules *out, arena *memory) {
    out->last_timer = self->last_timer;
    out->timers = arena_alloc(memory, self->timers.count * sizeof(void *));
    for (size_t i = 0; i < self->timers.count; i++) {
        const timer *each = &self->timers.items[i];
        pb_saved_timer *saved = PB_NEW(saved_timer, .id = each->id, .due = each->due, .period = each->period,
                                       .name = arena_copy(memory, each->name, strlen(each->name) + 1));
        out->timers[out->n_timers++] = arena_copy(memory, saved, sizeof *saved);
    }
}

bool timers_restore(rules *self, const pb_saved_rules *saved, fault *why) {
    if (saved->n_timers > MAX_TIMERS)
        return fault_invalid(why, "timers", "must be at most %d", MAX_TIMERS);
    self->last_timer = saved->last_timer;
    for (size_t i = 0; i < saved->n_timers; i++) {
        const pb_saved_timer *each = saved->timers[i];
        timer added = {.id = each->id, .due = each->due, .period = each->period};
        snprintf(added.name, sizeof added.name, "%s", each->name);
        add(self, added);
    }
    return true;
}
