// What went wrong, and in which field.
//
// A check that fails sets the fault and returns false. Each caller on the way out adds its own
// part of the path, so the usual case, success, builds no strings:
//
//     if (!shape_check(body->shapes[i], why))
//         return fault_within(why, "shapes[%zu]", i);

#pragma once

#include "schema.h"

#include <stdbool.h>

// Both strings are always printable UTF-8, whatever went into them.
typedef struct {
    pb_error_code code;
    char path[160];    // as in "bodies[3].shapes[0].circle.radius"; may be empty
    char message[320]; // as in "must be 0.01 to 100, got -1"
} fault;

// These return false.
bool fault_set(fault *why, pb_error_code code, const char *path, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
bool fault_within(fault *why, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define fault_invalid(why, ...) fault_set(why, PB_ERROR_CODE_INVALID_ARGUMENT, __VA_ARGS__)
#define fault_deny(why, ...) fault_set(why, PB_ERROR_CODE_PERMISSION_DENIED, __VA_ARGS__)
// For a fault that arises in libdetent, with one of its own codes.
#define fault_local(why, code, ...) fault_set(why, (pb_error_code)(code), "", __VA_ARGS__)

// The result points into `why`.
pb_error fault_to_error(fault *why);
void fault_from_error(fault *why, const pb_error *error);

typedef struct {
    char text[sizeof(fault)];
} fault_text;

// Returns "path: message", or the message alone.
fault_text fault_describe(const fault *why);
