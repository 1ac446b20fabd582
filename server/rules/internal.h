// What the files of this folder share.
//
// An error in Lua is a longjmp. So a function that takes a lua_State holds nothing that needs freeing across
// a call that can raise one, and the engine never calls Lua.

#pragma once

#include "log.h"
#include "rules.h"

#include <jansson.h>
#include <lauxlib.h>

// Work is counted in Lua's instructions. What C does for the rules is charged at about the same rate.
enum {
    TICK_BUDGET = 2000000,
    START_BUDGET = 10000000, // for loading the file, and again for `on.start`
    MAX_MEMORY = 16 << 20,   // bytes
};

// Where Lua's registry keeps these tables.
enum {
    GLOBALS = LUA_RIDX_GLOBALS,
    HANDLERS = LUA_RIDX_LAST + 8, // by their kind of event. The gap is for lauxlib's own.
    TIMER_VALUES,                 // by id
    THREAD,
};

// Handlers that are not for an event have numbers that no field can have.
enum { ON_START = -1, ON_TICK = -2 };

typedef struct {
    uint64_t id, due;
    uint32_t period; // ticks, or 0 for once
    char name[64];
} timer;

typedef struct {
    buffer bytes;
    size_t next;
} event_queue;

typedef struct {
    sim *world;
    const rules_host *host; // for the present call
    char *source, *file;
    bool loaded, started;
    bool warned_of_saving;
    bool stopped_world; // A fault paused it, and it has not run since.
    uint64_t ticked;    // the last tick that `on.tick` has had
    uint64_t random;    // the generator's state

    // interpreter.c
    lua_State *lua, *thread;
    size_t memory, max_memory; // bytes. There is a limit only during a run.
    bool out_of_memory;
    int64_t budget, left;
    double began; // s of processor time, once a run has gone on for a while

    // events.c
    uint64_t kinds; // a bit for each that has a handler
    bool has_on_tick;
    event_queue waiting;
    event_queue put_off; // older than those, and left for a later run

    // timers.c
    ARRAY(timer) timers; // the next one last
    uint64_t last_timer;

    // output.c
    double log_debt;    // lines
    uint64_t logged_at; // ms
    uint64_t unlogged;

    // These hold what one call of `world` needs, until the next.
    arena scratch;
    json_t *json;
} rules;

static inline rules *rules_in(lua_State *lua) {
    return *(rules **)lua_getextraspace(lua);
}

// interpreter.c

void interpreter_open(rules *self);
void interpreter_close(rules *self);

// Calls `body` within the limits. A fault's message has the file and the line.
bool interpreter_run(rules *self, lua_CFunction body, int64_t budget, fault *why);

// Raises an error if that spends the budget.
void interpreter_charge(lua_State *lua, double work);

// As lua_pcall, but a spent budget is raised again.
bool interpreter_try(lua_State *lua, int arguments);

typedef struct {
    char text[LUA_IDSIZE + 16];
} source_place;

// "rules.lua:12", for the innermost function that is in Lua.
source_place interpreter_where(lua_State *lua);

// library.c and ordering.c: the part of Lua's own library that rules have.

void library_open(lua_State *lua);
int ordering_pairs(lua_State *lua);
int ordering_next(lua_State *lua);
int ordering_sort(lua_State *lua);

// Makes the table at the top of the stack read-only, but for `state`, and replaces it with its contents.
void library_freeze(lua_State *lua);

// patterns.c

typedef enum { PATTERN_FINDS_ONE, PATTERN_ITERATES, PATTERN_REPLACES } pattern_use;

// For matching the second argument against the first, from a position as Lua counts them.
void patterns_charge(lua_State *lua, lua_Integer first, pattern_use use);

// world_table.c

bool world_table_has(const ProtobufCFieldDescriptor *field); // of ClientMessage
void world_table_open(lua_State *lua);
int world_table_random(lua_State *lua);

// Raises an error while the file is loading, as that happens again at every restart.
rules *world_table_require(lua_State *lua);

// values.c: the JSON mapping, but with bytes as they are.

bool values_are_bare(const void *type); // Such a message is not a table.
void values_push_field(lua_State *lua, const ProtobufCMessage *message,
                       const ProtobufCFieldDescriptor *field);
void values_push_json(lua_State *lua, json_t *json); // takes the reference

// Returns a message that lives in `scratch`, or NULL and the fault. It raises no error.
void *values_read(lua_State *lua, int index, const ProtobufCMessageDescriptor *type, fault *why);

// events.c

bool events_can_be_handled(const ProtobufCFieldDescriptor *field); // of Event
void events_read_handlers(lua_State *lua);
bool events_push_handler(lua_State *lua, int kind); // or pushes nothing, and returns false
void events_keep(void *context, const pb_event *event);
size_t events_waiting(const rules *self); // bytes
void events_deliver(lua_State *lua);
void events_save(const rules *self, pb_saved_rules *out, arena *memory);
bool events_restore(rules *self, const pb_saved_rules *saved, fault *why);

// timers.c

int timers_after(lua_State *lua);
int timers_every(lua_State *lua);
int timers_cancel(lua_State *lua);
bool timers_are_due(const rules *self);
void timers_fire(lua_State *lua);
void timers_save(const rules *self, pb_saved_rules *out, arena *memory);
bool timers_restore(rules *self, const pb_saved_rules *saved, fault *why);

// tables.c: `state`, the timers' values and all that they hold.

void tables_save(rules *self, pb_saved_rules *out, arena *memory);
bool tables_restore(rules *self, const pb_saved_rules *saved, fault *why);

// output.c

int output_print(lua_State *lua);
void output_log(rules *self, log_level level, const char *format, ...) __attribute__((format(printf, 3, 4)));
#define output_warn(self, ...) output_log(self, LOG_LEVEL_WARNING, __VA_ARGS__)
