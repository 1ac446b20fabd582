#include "log.h"

#include "text.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MESSAGE_SIZE = 1024, ESCAPED_SIZE = 2 * MESSAGE_SIZE, LINE_SIZE = ESCAPED_SIZE + 128 };

_Static_assert(LINE_SIZE <= PIPE_BUF, "a pipe keeps the lines of two threads apart");

const char *const log_level_names[] = {"debug", "info", "warning", "error", NULL};
const char *const log_format_names[] = {"text", "json", NULL};

// Like standard error itself, these belong to the process. They do not change once it has threads.
static struct {
    log_level least;
    log_format format;
} chosen = {LOG_LEVEL_INFO, LOG_FORMAT_TEXT};

void log_configure(log_level least, log_format format) {
    chosen.least = least;
    chosen.format = format;
}

// In printable text, JSON has only two characters to escape.
static const char *escape(const char *message, char escaped[ESCAPED_SIZE]) {
    char *end = escaped;
    for (; *message; message++) {
        if (*message == '"' || *message == '\\')
            *end++ = '\\';
        *end++ = *message;
    }
    *end = '\0';
    return escaped;
}

static void emit(log_level level, const char *message) {
    char seconds[sizeof "2000-01-01T00:00:00"], escaped[ESCAPED_SIZE], line[LINE_SIZE];
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(seconds, sizeof seconds, "%FT%T", gmtime_r(&now.tv_sec, &parts));

    bool json = chosen.format == LOG_FORMAT_JSON;
    int size = snprintf(
        line, sizeof line,
        json ? "{\"time\":\"%s.%03ldZ\",\"level\":\"%s\",\"message\":\"%s\"}\n" : "%s.%03ldZ %s: %s\n",
        seconds, now.tv_nsec / 1000000, log_level_names[level], json ? escape(message, escaped) : message);
    while (write(STDERR_FILENO, line, (size_t)size) < 0 && errno == EINTR) {
    }
}

void log_write(log_level level, const char *format, ...) {
    if (level < chosen.least)
        return;
    char message[MESSAGE_SIZE] = "";
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(message, sizeof message, format, arguments) >= MESSAGE_SIZE)
        memcpy(message + sizeof message - sizeof "...", "...", sizeof "...");
    va_end(arguments);
    text_make_printable(message);
    emit(level, message);
}
