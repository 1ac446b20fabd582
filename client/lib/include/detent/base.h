// What the other headers share. Include <detent.h>, not these.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What lies between these two has C linkage and is exported.
#ifdef __cplusplus
#define DETENT_BEGIN _Pragma("GCC visibility push(default)") extern "C" {
#define DETENT_END                                                                                           \
    }                                                                                                        \
    _Pragma("GCC visibility pop")
#else
#define DETENT_BEGIN _Pragma("GCC visibility push(default)")
#define DETENT_END _Pragma("GCC visibility pop")
#endif

typedef struct detent_client detent_client;

// The number that a request's answer and events carry. Zero is a request that could not be made.
typedef uint32_t detent_request;

typedef struct {
    double x, y;
} detent_vec2;

// A body or a joint: give either the name or the id.
typedef struct {
    const char *name;
    uint32_t id;
} detent_ref;

typedef struct {
    const uint32_t *ids;
    size_t count;
} detent_ids;

typedef struct {
    const void *data;
    size_t size;
} detent_bytes;

// Where and when a command applies.
typedef struct {
    const char *world; // Default: the one joined.
    uint64_t at_tick;  // Just before the step that produces this tick. Default: the next step.
} detent_route;
