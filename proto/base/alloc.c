#include "alloc.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

static void *or_die(void *memory) {
    if (!memory) {
        fputs("detent: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *alloc(size_t size) {
    return or_die(calloc(1, size ? size : 1));
}

char *alloc_string(const char *text) {
    return or_die(strdup(text));
}

void *alloc_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity)
        return items;
    *capacity = needed > 2 * *capacity ? needed : 2 * *capacity;
    return or_die(*capacity <= SIZE_MAX / item_size ? realloc(items, *capacity * item_size) : NULL);
}
