// Describes the state in a struct, once, as a table of fields. The table saves it, restores it and hashes it.
//
// Restoring trusts nothing, as a checkpoint may come from anywhere. Definitions pass the checks that
// they passed when they were made. What has changed since is clamped to a safe range instead, which is
// wider than any that matters, so that no state that a world can reach is refused.

#pragma once

#include "checks.h"

#define FARTHEST (10 * MAX_COORDINATE) // m
#define FASTEST 1e6                    // m/s, rad/s or m/s²
#define STRONGEST 1e12                 // N or N·m

// Ranges.
#define STATE_FLAG 0, 1
#define STATE_SPEED -FASTEST, FASTEST
#define STATE_EFFORT -STRONGEST, STRONGEST
#define STATE_PLACE -FARTHEST, FARTHEST
#define STATE_ANGLE -MAX_ANGLE, MAX_ANGLE

// A table ends with a row of zeros.
typedef struct state_field {
    enum { STATE_END, STATE_BOOL, STATE_INT, STATE_DOUBLE, STATE_VEC2, STATE_GROUP, STATE_GATE } type;
    size_t member; // its offset in the struct
    size_t field;  // its offset in the message, or 0 if it is saved in another way
    double lowest, highest;
    size_t stride; // in a group of several: how far apart the members are

    // A group is a table of its own, saved as a message, or as `count` of them.
    const struct state_field *group;
    const ProtobufCMessageDescriptor *message;
    size_t count, counter; // the offset of a repeated field's length
} state_field;

#define STATE_MEMBER(record, name)                                                                           \
    .type = _Generic(((record *)0)->name, bool                                                               \
                     : STATE_BOOL, int                                                                       \
                     : STATE_INT, unsigned                                                                   \
                     : STATE_INT, double                                                                     \
                     : STATE_DOUBLE, vec2                                                                    \
                     : STATE_VEC2),                                                                          \
    .member = offsetof(record, name)

// In a row, this is followed by a range.
#define STATE_SAVED(record, name, message, saved)                                                            \
    STATE_MEMBER(record, name), .field = offsetof(message, saved)

// For what is part of a definition, and so is saved as the command that would make it again.
#define STATE_DEFINED(record, name)                                                                          \
    { STATE_MEMBER(record, name), .lowest = -MAX_LIMIT, .highest = MAX_LIMIT }

// For a member that has a table of its own.
#define STATE_PART(record, name, table)                                                                      \
    { STATE_GROUP, .member = offsetof(record, name), .group = (table), .count = 1 }

// The rest of the table counts only while this flag is set.
#define STATE_ONLY_IF(record, name)                                                                          \
    { STATE_GATE, .member = offsetof(record, name) }

void state_save(const state_field *table, const void *record, void *message, arena *memory);
void state_restore(const state_field *table, void *record, const void *message);

// Of the values as they would be saved, rounded to floats as bodies' are.
uint64_t state_hash(const state_field *table, const void *record, uint64_t hash);
uint64_t state_hash_word(uint64_t hash, uint32_t word);

// Limits a value that has changed since it was checked. It may be anything, even NaN.
double state_clamp(double value, double bound);

// Decodes and sanitizes a message that a checkpoint holds as bytes. The result lives in `memory`.
void *state_unpack(const ProtobufCMessageDescriptor *type, ProtobufCBinaryData bytes, arena *memory,
                   fault *why);
