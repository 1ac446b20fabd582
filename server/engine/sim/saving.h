// What the parts of saving and restoring a world share.
//
// Restoring trusts nothing, as a checkpoint may come from anywhere. Definitions pass the checks that
// they passed when they were made. What has changed since is clamped to a safe range instead, which is
// wider than any that matters, so that no state that a world can reach is refused.

#pragma once

#include "world.h"

#include "bounds.h"

#define FARTHEST (10 * MAX_COORDINATE) // m
#define FASTEST 1e6                    // m/s, rad/s or m/s²
#define STRONGEST 1e12                 // N or N·m

typedef enum { BOUND_BOOL, BOUND_INT, BOUND_DOUBLE, BOUND_VEC2 } binding_type;

// Ties a field of a message to a member of a struct, so that one table serves both directions.
typedef struct {
    binding_type type;
    size_t field, member; // offsets
    double lowest, highest;
} binding;

#define BINDING_TYPE(value)                                                                                  \
    _Generic((value), bool : BOUND_BOOL, int : BOUND_INT, double : BOUND_DOUBLE, vec2 : BOUND_VEC2)

#define BIND(message, field, record, member, lowest, highest)                                                \
    {                                                                                                        \
        BINDING_TYPE(((record *)0)->member), offsetof(message, field), offsetof(record, member), lowest,     \
            highest                                                                                          \
    }

void bindings_save(const binding *table, size_t count, const void *record, void *message, arena *memory);
void bindings_restore(const binding *table, size_t count, const void *message, void *record);

// Limits a value that has changed since it was checked. It may be anything, even NaN.
double saving_clamp(double value, double bound);

// Decodes and sanitizes a message that a checkpoint holds as bytes. The result lives in `memory`.
void *saving_unpack(const ProtobufCMessageDescriptor *type, ProtobufCBinaryData bytes, arena *memory,
                    fault *why);

// Returns NULL and the fault if the world has no such body.
body *saving_body(const sim *world, uint32_t id, const char *path, fault *why);

// save_models.c

pb_saved_vehicle *vehicle_save(const car *self, arena *memory);
bool vehicle_restore(car *self, const pb_saved_vehicle *saved, fault *why);

pb_saved_pendulum *pendulum_save(const pendulum *self, arena *memory);
bool pendulum_restore(sim *world, const pb_saved_pendulum *saved, fault *why);
