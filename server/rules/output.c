// What rules write to the log, at a limited rate.

#include "internal.h"

#include <stdarg.h>

enum { BURST = 100, LINES_PER_SECOND = 10 };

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

void output_log(rules *self, log_level level, const char *format, ...) {
    if (!admit(self))
        return;
    char text[MAX_PRINTED], gap[64] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (self->unlogged)
        snprintf(gap, sizeof gap, " (%ju earlier lines were left out)", (uintmax_t)self->unlogged);
    self->unlogged = 0;
    if (self->host)
        log_write(level, "world \"%s\": %s%s", self->host->world_name, text, gap);
    else
        log_write(level, "%s%s", text, gap);
}

void output_print(lua_State *lua, const char *line) {
    output_log(rules_in(lua), LOG_LEVEL_INFO, "%.*s", MAX_PRINTED, line);
}
