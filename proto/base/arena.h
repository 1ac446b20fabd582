// Memory that is released all at once, up to a limit. Zero is an empty arena with no limit.
//
// Messages are decoded into one because protobuf-c can allocate 64 times what it reads, and
// because an arena that is reset and reused stops allocating.

#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t limit;   // bytes, or 0 for none
    size_t used;    // bytes handed out since the last reset
    bool exhausted; // the limit has refused an allocation since the last reset
    struct arena_block *blocks;
} arena;

// Returns uninitialised memory, or NULL at the limit.
void *arena_alloc(arena *memory, size_t size);

// For an arena that has no limit. `data` may be null if `size` is zero.
void *arena_copy(arena *memory, const void *data, size_t size);

// Ends the life of everything allocated, and keeps a little memory for reuse.
void arena_reset(arena *memory);

void arena_free(arena *memory);
