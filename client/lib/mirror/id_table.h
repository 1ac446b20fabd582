// An array of structs that each start with a uint32_t id, kept by rising id.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t item_size;
    void (*release)(const void *item); // NULL if an item owns nothing
    void *items;
    size_t count, capacity;
} roster;

// Returns NULL if no item has the id.
void *roster_find(const roster *list, uint32_t id);

// Returns room for one more item. Sort before the next search.
void *roster_add(roster *list);

// Returns false if two items share an id.
bool roster_sort(roster *list);

// Sorts `ids`. Returns false if one is missing or repeated.
bool roster_remove(roster *list, uint32_t *ids, size_t count);

// Leaves the roster empty and usable.
void roster_clear(roster *list);
