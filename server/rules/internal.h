// What the files of this folder share. The engine never calls Lua, as an error there is a longjmp.

#pragma once

#include "log.h"
#include "rules.h"
#include "sandbox.h"

enum { TIMER_VALUES = OWNERS_TABLE }; // in Lua's registry, by id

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
    sandbox box;
    sim *world;
    const rules_host *host; // for the present call
    char *source;
    bool started;
    bool warned_of_saving;
    bool stopped_world; // A fault paused it, and it has not run since.
    uint64_t ticked;    // the last tick that `on.tick` has had

    // events.c
    event_queue waiting;
    event_queue put_off; // older than those, and left for a later run

    // timers.c
    ARRAY(timer) timers; // the next one last
    uint64_t last_timer;

    // output.c
    double log_debt;    // lines
    uint64_t logged_at; // ms
    uint64_t unlogged;
} rules;

static inline rules *rules_in(lua_State *lua) {
    return CONTAINER_OF(sandbox_in(lua), rules, box);
}

// trigonometry.c

void trigonometry_open(lua_State *lua);

// world_table.c

bool world_table_has(const ProtobufCFieldDescriptor *field); // of ClientMessage
void world_table_open(lua_State *lua);

// Raises an error while the file is loading, as that happens again at every restart.
rules *world_table_require(lua_State *lua);

// events.c

bool events_can_be_handled(const ProtobufCFieldDescriptor *field); // of Event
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

void output_print(lua_State *lua, const char *line);
void output_log(rules *self, log_level level, const char *format, ...) __attribute__((format(printf, 3, 4)));
#define output_warn(self, ...) output_log(self, LOG_LEVEL_WARNING, __VA_ARGS__)
