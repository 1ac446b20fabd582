#include "id_table.h"

#include "sorted.h"

static void *item_at(const id_table *table, size_t index) {
    return (char *)table->items + index * table->item_size;
}

static void release(const id_table *table, const void *item) {
    if (table->release)
        table->release(item);
}

static uint32_t id_of(const void *item) {
    return *(const uint32_t *)item;
}

static int compare_ids(const void *a, const void *b) {
    return ORDER_OF(id_of(a), id_of(b));
}

void *id_table_find(const id_table *table, uint32_t id) {
    if (table->count == 0)
        return NULL;
    // Until something is removed, ids count up from 1.
    if (id - 1 < table->count && id_of(item_at(table, id - 1)) == id)
        return item_at(table, id - 1);
    return bsearch(&id, table->items, table->count, table->item_size, compare_ids);
}

void *id_table_add(id_table *table) {
    table->items = alloc_grow(table->items, &table->capacity, table->count + 1, table->item_size);
    return item_at(table, table->count++);
}

static bool is_rising(const id_table *table) {
    for (size_t i = 1; i < table->count; i++) {
        if (id_of(item_at(table, i - 1)) >= id_of(item_at(table, i)))
            return false;
    }
    return true;
}

bool id_table_sort(id_table *table) {
    if (is_rising(table))
        return true;
    qsort(table->items, table->count, table->item_size, compare_ids);
    return is_rising(table);
}

bool id_table_remove(id_table *table, uint32_t *ids, size_t count) {
    if (count == 0)
        return true;
    qsort(ids, count, sizeof *ids, compare_ids);
    size_t removed = 0;
    for (size_t i = 0; i < table->count; i++) {
        void *item = item_at(table, i);
        if (removed < count && id_of(item) == ids[removed]) {
            release(table, item);
            removed++;
        } else if (removed > 0) {
            memcpy(item_at(table, i - removed), item, table->item_size);
        }
    }
    table->count -= removed;
    return removed == count;
}

void id_table_remove_if(id_table *table, bool (*test)(const void *item, const void *context),
                        const void *context) {
    size_t kept = 0;
    for (size_t i = 0; i < table->count; i++) {
        void *item = item_at(table, i);
        if (test(item, context))
            release(table, item);
        else if (kept++ < i)
            memcpy(item_at(table, kept - 1), item, table->item_size);
    }
    table->count = kept;
}

void id_table_clear(id_table *table) {
    for (size_t i = 0; i < table->count; i++)
        release(table, item_at(table, i));
    free(table->items);
    *table = (id_table){.item_size = table->item_size, .release = table->release};
}
