// How the schema's names are written in JSON, and how near a typed name comes to one.

#pragma once

#include "fault.h"

typedef struct {
    char text[64];
} spelling;

// "max_speed" is "maxSpeed".
spelling spelling_of_field(const ProtobufCFieldDescriptor *field);

// "ERROR_CODE_UNKNOWN_BODY" is "unknownBody".
spelling spelling_of_value(const ProtobufCEnumDescriptor *type, const ProtobufCEnumValue *value);

// Compares without regard to letter case, underscores or hyphens.
bool spelling_matches(const char *typed, const char *name);

// Of the names shown to it, remembers the one that `typed` is most likely a slip for.
typedef struct {
    const char *typed;
    spelling best; // empty while nothing is near
    unsigned distance;
} spelling_guess;

void spelling_consider(spelling_guess *guess, const char *name);

// Sets the fault `there is no NOUN named "typed"`, with the guess if there is one. Returns false.
bool spelling_refuse(const spelling_guess *guess, pb_error_code code, const char *path, const char *noun,
                     fault *why);
