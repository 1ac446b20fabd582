// Random changes to any message, led by its descriptor, so that a new field is covered from the day that it
// is in the schema. Most values are ordinary, and the rest are at the edge of what a world accepts.

#pragma once

#include "arena.h"
#include "schema.h"

typedef struct {
    uint64_t random;
    arena *memory; // for the new parts
} mutation;

// Gives a field a new value. If that is a message, about half of its own fields have one.
void mutation_invent(mutation *self, ProtobufCMessage *message, const ProtobufCFieldDescriptor *field);

// Sets, changes or clears one field, at any depth.
void mutation_tweak(mutation *self, ProtobufCMessage *message);
