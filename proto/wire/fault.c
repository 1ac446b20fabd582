#include "fault.h"

#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool fault_set(fault *why, pb_error_code code, const char *path, const char *format, ...) {
    fault result = {.code = code}; // The arguments may point into `why`.
    snprintf(result.path, sizeof result.path, "%s", path);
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
    char outer[sizeof why->path], path[2 * sizeof why->path];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(outer, sizeof outer, format, arguments);
    va_end(arguments);
    snprintf(path, sizeof path, "%s%s%s", outer, why->path[0] && why->path[0] != '[' ? "." : "", why->path);
    path[sizeof why->path - 1] = '\0';
    text_make_printable(path);
    memcpy(why->path, path, strlen(path) + 1);
    return false;
}

pb_error fault_to_error(fault *why) {
    return (pb_error){.base = PROTOBUF_C_MESSAGE_INIT(&pb_error_descriptor),
                      .code = why->code,
                      .path = why->path,
                      .message = why->message};
}

void fault_from_error(fault *why, const pb_error *error) {
    fault_set(why, error->code, error->path, "%s", error->message);
}

fault_text fault_describe(const fault *why) {
    fault_text result;
    snprintf(result.text, sizeof result.text, "%s%s%s", why->path, why->path[0] ? ": " : "", why->message);
    return result;
}
