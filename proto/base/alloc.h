// Allocation that cannot fail. Input is bounded before it is stored, so running out of memory is
// a fault of the machine, and ends the process with a message. Release with free().

#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

// Returns zeroed memory.
void *alloc(size_t size) __attribute__((returns_nonnull));
char *alloc_string(const char *text) __attribute__((returns_nonnull));

// Returns `items`, moved if need be, with room for at least `needed` of them.
void *alloc_grow(void *items, size_t *capacity, size_t needed, size_t item_size);

// A growable array. Zero is an empty one; free `items` when done.
#define ARRAY(type)                                                                                          \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

#define ARRAY_RESERVE(array, needed)                                                                         \
    ((array)->items = alloc_grow((array)->items, &(array)->capacity, needed, sizeof *(array)->items))

// Adds an uninitialised item and evaluates to its address.
#define ARRAY_PUSH(array) (ARRAY_RESERVE(array, (array)->count + 1), &(array)->items[(array)->count++])
