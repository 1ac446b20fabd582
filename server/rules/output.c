// What rules write to the log, at a limited rate.

#include "internal.h"

#include "log.h"

#include <stdarg.h>

enum { BURST = 100, LINES_PER_SECOND = 10, MAX_LINE = 500 };

static void write_line(const rules *self, log_level level, const char *text) {
    if (self->host)
        log_write(level, "world \"%s\": %s", self->host->world_name, text);
    else
        log_write(level, "%s", text);
}

// With no server, time is the world's.
static bool admit(rules *self) {
    uint64_t now =
        self->host ? self->host->now : sim_tick(self->world) * 1000 / sim_settings_of(self->world)->tick_rate;
    self->log_debt = greater(self->log_debt - (double)(now - self->logged_at) * LINES_PER_SECOND / 1e3, 0);
    self->logged_at = now;
    if (self->log_debt + 1 > BURST) {
        self->unlogged++;
        return false;
    }
    self->log_debt++;
    return true;
}

static void emit(rules *self, log_level level, const char *text) {
    char line[MAX_LINE + 64];
    if (self->unlogged)
        snprintf(line, sizeof line, "%.*s (%ju earlier lines were left out)", MAX_LINE, text,
                 (uintmax_t)self->unlogged);
    else
        snprintf(line, sizeof line, "%.*s", MAX_LINE, text);
    self->unlogged = 0;
    write_line(self, level, line);
}

int output_print(lua_State *lua) {
    const double work = 50;
    int count = lua_gettop(lua);
    interpreter_charge(lua, work);
    luaL_Buffer line;
    luaL_buffinit(lua, &line);
    luaL_addstring(&line, interpreter_where(lua).text);
    luaL_addchar(&line, ':');
    for (int i = 1; i <= count; i++) {
        luaL_addchar(&line, ' ');
        luaL_tolstring(lua, i, NULL);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    if (admit(rules_in(lua)))
        emit(rules_in(lua), LOG_LEVEL_INFO, lua_tostring(lua, -1));
    return 0;
}

void output_warn(rules *self, const char *format, ...) {
    if (!admit(self))
        return;
    char text[MAX_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    emit(self, LOG_LEVEL_WARNING, text);
}
