// Work on an ARRAY whose order matters.

#pragma once

#include "alloc.h"

#include <stdbool.h>
#include <string.h>

// Negative, zero or positive, for a comparator.
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))

// qsort must not be given the null `items` of an empty array.
#define ARRAY_SORT(array, compare)                                                                           \
    ((array)->count > 1 ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare) : (void)0)

// Evaluates to whether an item matches `key`, which `compare` is given first, as by bsearch. Either way,
// `*place` is the index where it belongs.
#define ARRAY_SEARCH(array, key, compare, place)                                                             \
    sorted_search(key, (array)->items, (array)->count, sizeof *(array)->items, compare, place)

// Adds an uninitialised item at an index and evaluates to its address.
#define ARRAY_INSERT(array, index)                                                                           \
    (ARRAY_RESERVE(array, (array)->count + 1),                                                               \
     sorted_open_gap((array)->items, ++(array)->count, sizeof *(array)->items, index),                       \
     &(array)->items[index])

#define ARRAY_REMOVE(array, index)                                                                           \
    sorted_close_gap((array)->items, --(array)->count, sizeof *(array)->items, index)

static inline bool sorted_search(const void *key, const void *items, size_t count, size_t size,
                                 int (*compare)(const void *key, const void *item), size_t *place) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (compare(key, (const char *)items + middle * size) > 0)
            low = middle + 1;
        else
            high = middle;
    }
    *place = low;
    return low < count && compare(key, (const char *)items + low * size) == 0;
}

// For both, `count` is the array's new one.
static inline void sorted_open_gap(void *items, size_t count, size_t size, size_t index) {
    char *gap = (char *)items + index * size;
    memmove(gap + size, gap, (count - 1 - index) * size);
}

static inline void sorted_close_gap(void *items, size_t count, size_t size, size_t index) {
    char *gap = (char *)items + index * size;
    memmove(gap, gap + size, (count - index) * size);
}
