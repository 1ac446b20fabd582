// Runs Lua within limits on its work and its memory.

#include "sandbox.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    HOOK_PERIOD = 1000, // instructions
    BYTES_PER_INSTRUCTION = 32,
    DEEP_STACK = 5000, // calls
    MAX_SECONDS = 2,
};

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    sandbox *self = context;
    size_t others = self->memory - (block ? old_size : 0);
    if (size == 0) {
        self->memory = others;
        free(block);
        return NULL;
    }
    if (self->max_memory && size > self->memory - others) {
        if (size > self->max_memory || others + size > self->max_memory) {
            self->left -= TICK_BUDGET / 8; // Lua now collects all its garbage, and asks again.
            return NULL;
        }
        self->left -= (int64_t)(size / BYTES_PER_INSTRUCTION);
    }
    block = realloc(block, size);
    if (block)
        self->memory = others + size;
    return block;
}

void interpreter_open(sandbox *self) {
    self->lua = lua_newstate(allocate, self);
    if (!self->lua)
        abort();
    *(sandbox **)lua_getextraspace(self->lua) = self;
    lua_gc(self->lua, LUA_GCGEN, 0, 0); // Most garbage is the last event's tables.
}

source_place interpreter_where(lua_State *lua) {
    source_place place;
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++) {
        if (lua_getinfo(lua, "Sl", &frame) && frame.currentline > 0) {
            snprintf(place.text, sizeof place.text, "%s:%d", frame.short_src, frame.currentline);
            return place;
        }
    }
    snprintf(place.text, sizeof place.text, "%s", sandbox_in(lua)->file);
    return place;
}

void interpreter_charge(lua_State *lua, double work) {
    sandbox *self = sandbox_in(lua);
    self->left = work <= (double)self->left ? self->left - (work > 0 ? (int64_t)work : 0) : -1;
    if (self->left >= 0)
        return;
    lua_pushfstring(lua, "%s: the %s have spent their budget of %I instructions; is there an endless loop?",
                    interpreter_where(lua).text, self->dialect->noun, (lua_Integer)self->budget);
    lua_error(lua);
}

// One instruction can take long, as when it compares two huge strings. The clock is only for that.
static void on_count(lua_State *lua, lua_Debug *frame) {
    (void)frame;
    sandbox *self = sandbox_in(lua);
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    double now = (double)used.tv_sec + (double)used.tv_nsec / 1e9;
    self->began = self->began > 0 ? self->began : now;
    interpreter_charge(lua, now - self->began > MAX_SECONDS ? INFINITY : HOOK_PERIOD);
}

bool interpreter_try(lua_State *lua, int arguments) {
    sandbox *self = sandbox_in(lua);
    int status = lua_pcall(lua, arguments, LUA_MULTRET, 0);
    self->out_of_memory |= status == LUA_ERRMEM;
    if (status != LUA_OK && (self->out_of_memory || self->left < 0))
        lua_error(lua);
    return status == LUA_OK;
}

// As in "rules.lua:12: ...".
static bool names_its_line(const char *message, const char *file) {
    size_t length = strlen(file);
    return strncmp(message, file, length) == 0 && message[length] == ':';
}

static bool describe_failure(const sandbox *self, int status, fault *why) {
    lua_State *lua = self->thread;
    source_place place = interpreter_where(lua);
    if (lua_getstack(lua, DEEP_STACK, &(lua_Debug){0}))
        return fault_invalid(why, "", "%s: stack overflow; is there an endless recursion?", place.text);
    if (status == LUA_ERRMEM || self->out_of_memory)
        return fault_invalid(why, "", "%s: the %s need more than their %d MiB of memory", place.text,
                             self->dialect->noun, MAX_MEMORY >> 20);
    if (!lua_isstring(lua, -1))
        return fault_invalid(why, "", "%s: an error was raised with a %s", place.text,
                             luaL_typename(lua, -1));
    const char *message = lua_tostring(lua, -1);
    return names_its_line(message, self->file) ? fault_invalid(why, "", "%s", message)
                                               : fault_invalid(why, "", "%s: %s", place.text, message);
}

// In a coroutine, as that keeps its stack after an error. A message handler is not called for lack of memory.
bool interpreter_run(sandbox *self, lua_CFunction body, int64_t budget, fault *why) {
    if (!self->thread) {
        self->thread = lua_newthread(self->lua);
        lua_rawseti(self->lua, LUA_REGISTRYINDEX, THREAD);
    }
    self->budget = self->left = budget;
    self->began = 0;
    self->out_of_memory = false;
    lua_sethook(self->thread, on_count, LUA_MASKCOUNT, HOOK_PERIOD);
    lua_pushcfunction(self->thread, body);
    // A world must come back however much it had in `state`, and loading makes a copy of that table.
    self->max_memory = MAX_MEMORY + (self->loaded ? 0 : 3 * self->memory);
    int results, status = lua_resume(self->thread, NULL, 0, &results);
    self->max_memory = 0;
    if (status == LUA_OK)
        return true;

    describe_failure(self, status, why);
    self->thread = NULL;
    lua_pushboolean(self->lua, false);
    lua_rawseti(self->lua, LUA_REGISTRYINDEX, THREAD);
    lua_gc(self->lua, LUA_GCCOLLECT);
    return false;
}
