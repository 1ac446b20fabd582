// How the schema's names are written in JSON, and how near a typed name comes to one.

#pragma once

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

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
