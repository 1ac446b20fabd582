#include "id_table.h"

#include "alloc.h"

#include <string.h>

static void *item_at(const roster *list, size_t index) {
    return (char *)list->items + index * list->item_size;
}

static void release(const roster *list, const void *item) {
    if (list->release)
        list->release(item);
}

static uint32_t id_of(const void *item) {
    return *(const uint32_t *)item;
}

static int compare_ids(const void *a, const void *b) {
    return (id_of(a) > id_of(b)) - (id_of(a) < id_of(b));
}

void *roster_find(const roster *list, uint32_t id) {
    if (list->count == 0)
        return NULL;
    // Until something is removed, ids count up from 1.
    if (id - 1 < list->count && id_of(item_at(list, id - 1)) == id)
        return item_at(list, id - 1);
    return bsearch(&id, list->items, list->count, list->item_size, compare_ids);
}

void *roster_add(roster *list) {
    list->items = alloc_grow(list->items, &list->capacity, list->count + 1, list->item_size);
    return item_at(list, list->count++);
}

static bool is_rising(const roster *list) {
    for (size_t i = 1; i < list->count; i++) {
        if (id_of(item_at(list, i - 1)) >= id_of(item_at(list, i)))
            return false;
    }
    return true;
}

bool roster_sort(roster *list) {
    if (is_rising(list))
        return true;
    qsort(list->items, list->count, list->item_size, compare_ids);
    return is_rising(list);
}

bool roster_remove(roster *list, uint32_t *ids, size_t count) {
    if (count == 0)
        return true;
    qsort(ids, count, sizeof *ids, compare_ids);
    size_t removed = 0;
    for (size_t i = 0; i < list->count; i++) {
        void *item = item_at(list, i);
        if (removed < count && id_of(item) == ids[removed]) {
            release(list, item);
            removed++;
        } else if (removed > 0) {
            memcpy(item_at(list, i - removed), item, list->item_size);
        }
    }
    list->count -= removed;
    return removed == count;
}

void roster_clear(roster *list) {
    for (size_t i = 0; i < list->count; i++)
        release(list, item_at(list, i));
    free(list->items);
    *list = (roster){.item_size = list->item_size, .release = list->release};
}
