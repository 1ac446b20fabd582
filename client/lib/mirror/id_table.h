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
} id_table;

// Returns NULL if no item has the id.
void *id_table_find(const id_table *table, uint32_t id);

// Returns room for one more item. Sort before the next search.
void *id_table_add(id_table *table);

// Returns false if two items share an id.
bool id_table_sort(id_table *table);

// Sorts `ids`. Returns false if one is missing or repeated.
bool id_table_remove(id_table *table, uint32_t *ids, size_t count);

void id_table_remove_if(id_table *table, bool (*test)(const void *item, const void *context),
                        const void *context);

// Leaves the table empty and usable.
void id_table_clear(id_table *table);
