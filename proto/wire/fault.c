#include "fault.h"

#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append(char *text, size_t capacity, const char *more) {
    size_t length = strlen(text), added = strnlen(more, capacity - length - 1);
    memcpy(text + length, more, added);
    text[length + added] = '\0';
}

bool fault_set(fault *why, pb_error_code code, const char *path, const char *format, ...) {
    fault result = {.code = code}; // The arguments may point into `why`.
    append(result.path, sizeof result.path, path);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.message, sizeof result.message, format, arguments);
    va_end(arguments);
    text_make_printable(result.path);
    text_make_printable(result.message);
    *why = result;
    return false;
}

bool fault_within(fault *why, const char *format, ...) {
    char path[sizeof why->path];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    if (why->path[0] && why->path[0] != '[')
        append(path, sizeof path, ".");
    append(path, sizeof path, why->path);
    return fault_set(why, why->code, path, "%s", why->message);
}

pb_error fault_to_error(fault *why) {
    pb_error error = PB_ERROR_INIT;
    error.code = why->code;
    error.path = why->path;
    error.message = why->message;
    return error;
}

void fault_from_error(fault *why, const pb_error *error) {
    fault_set(why, error->code, error->path, "%s", error->message);
}

fault_text fault_describe(const fault *why) {
    fault_text result;
    snprintf(result.text, sizeof result.text, "%s%s%s", why->path, why->path[0] ? ": " : "", why->message);
    return result;
}
