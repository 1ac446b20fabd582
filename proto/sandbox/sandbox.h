// Lua within limits, with the schema's messages as tables. A world's rules and a bot's script each have one.
//
// An error in Lua is a longjmp. So a function that takes a lua_State holds nothing that needs freeing across
// a call that can raise one.

#pragma once

#include "arena.h"
#include "fault.h"

#include <jansson.h>
#include <lauxlib.h>

// Work is counted in Lua's instructions. What C does for Lua is charged at about the same rate.
enum {
    TICK_BUDGET = 2000000,
    START_BUDGET = 10000000, // for loading the file, and again for `on.start`
    MAX_MEMORY = 16 << 20,   // bytes
    MAX_PRINTED = 500,       // bytes of a line
};

// Where Lua's registry keeps these tables.
enum {
    GLOBALS = LUA_RIDX_GLOBALS,
    HANDLERS = LUA_RIDX_LAST + 8, // by their kind of event. The gap is for lauxlib's own.
    THREAD,
    OWNERS_TABLE, // for the sandbox's owner
};

// Handlers that are not for an event have numbers that no field can have.
enum { ON_START = -1, ON_STEP = -2 };

// What differs between rules and bots.
typedef struct {
    const char *noun;                                    // a plural, for messages
    const char *default_file;                            // likewise
    const char *step;                                    // the name of the handler ON_STEP
    bool (*hears)(const ProtobufCFieldDescriptor *kind); // of Event
    void (*print)(lua_State *lua, const char *line);
} sandbox_dialect;

typedef struct {
    const sandbox_dialect *dialect;
    char *file;      // as messages name it
    bool loaded;     // The owner sets this once the file's top level has run.
    uint64_t random; // the generator's state, which the owner seeds

    lua_State *lua, *thread;
    size_t memory, max_memory; // bytes. There is a limit only during a run.
    bool out_of_memory;
    int64_t budget, left;
    double began; // s of processor time, once a run has gone on for a while

    uint64_t kinds; // a bit for each kind of event that has a handler
    bool has_on_step;

    // These hold what one conversion needs, until the next.
    arena scratch;
    json_t *json;
} sandbox;

static inline sandbox *sandbox_in(lua_State *lua) {
    return *(sandbox **)lua_getextraspace(lua);
}

// sandbox.c

// Has the library and an empty `on`. It must not move until it is closed.
void sandbox_open(sandbox *self, const sandbox_dialect *dialect, const char *path);
void sandbox_close(sandbox *self);

// For use in a run: runs the file's top level, after which only `state` can be set.
void sandbox_load(lua_State *lua, const char *source);

// Raises an error while the file is loading.
void sandbox_require_loaded(lua_State *lua);

// interpreter.c

void interpreter_open(sandbox *self);

// Calls `body` within the limits. A fault's message has the file and the line.
bool interpreter_run(sandbox *self, lua_CFunction body, int64_t budget, fault *why);

// Raises an error if that spends the budget.
void interpreter_charge(lua_State *lua, double work);

// As lua_pcall, but a spent budget is raised again.
bool interpreter_try(lua_State *lua, int arguments);

typedef struct {
    char text[LUA_IDSIZE + 16];
} source_place;

// "rules.lua:12", for the innermost function that is in Lua.
source_place interpreter_where(lua_State *lua);

// library.c and ordering.c: the part of Lua's own library that is allowed.

void library_open(lua_State *lua);
int library_random(lua_State *lua);
int ordering_pairs(lua_State *lua);
int ordering_next(lua_State *lua);
int ordering_sort(lua_State *lua);

// Makes the table at the top of the stack read-only, but for `state`, and replaces it with its contents.
void library_freeze(lua_State *lua);

// patterns.c

typedef enum { PATTERN_FINDS_ONE, PATTERN_ITERATES, PATTERN_REPLACES } pattern_use;

// For matching the second argument against the first, from a position as Lua counts them.
void patterns_charge(lua_State *lua, lua_Integer first, pattern_use use);

// values.c: the JSON mapping, but with bytes as they are.

bool values_are_bare(const void *type); // Such a message is not a table.
void values_push_field(lua_State *lua, const ProtobufCMessage *message,
                       const ProtobufCFieldDescriptor *field);
void values_push_json(lua_State *lua, json_t *json); // takes the reference

// Returns a message that lives in `scratch`, or NULL and the fault. It raises no error.
void *values_read(lua_State *lua, int index, const ProtobufCMessageDescriptor *type, fault *why);

// handlers.c: the functions in `on`.

void handlers_read(lua_State *lua);
bool handlers_push(lua_State *lua, int kind);              // or pushes nothing, and returns false
void handlers_call(lua_State *lua, const pb_event *event); // which must have one

static inline bool handlers_want(const sandbox *self, unsigned kind) {
    return self->kinds >> kind & 1;
}
