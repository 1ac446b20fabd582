#include "registry.h"

#include "checks.h"
#include "sorted.h"
#include "spelling.h"

#include <search.h>
#include <string.h>

static int compare_names(const void *a, const void *b) {
    return strcmp(((const sim_entity *)a)->name, ((const sim_entity *)b)->name);
}

// It may be a pointer to a body or a joint, which C lets only memcpy read as another type.
static uint32_t id_behind(const void *pointer) {
    const sim_entity *entity;
    memcpy(&entity, pointer, sizeof(const sim_entity *));
    return entity->id;
}

int sim_entity_order(const void *a, const void *b) {
    return ORDER_OF(id_behind(a), id_behind(b));
}

sim_entity *registry_named(const registry *list, const char *name) {
    sim_entity key = {.name = (char *)name};
    sim_entity **node = tfind(&key, &list->by_name, compare_names);
    return node ? *node : NULL;
}

// Returns the index of the first entity whose id is not below `id`. That is `id - 1`, less no more than
// the number that have been removed.
static size_t position(const registry *list, uint32_t id) {
    size_t count = list->by_id.count, removed = list->last_id - count;
    size_t high = id == 0 ? 0 : id - 1 < count ? id - 1 : count, low = high > removed ? high - removed : 0;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (list->by_id.items[middle]->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool registry_has_ids(const registry *list, fault *why) {
    return list->last_id < UINT32_MAX ||
           fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "", "the world has used every id that a %s can have",
                     list->noun);
}

bool registry_can_add(const registry *list, const char *name, fault *why) {
    if (list->by_id.count + list->elsewhere >= list->limit)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "",
                         "the world has no room for another %s (the limit is %zu, from %s)", list->noun,
                         list->limit, list->flag);
    if (registry_named(list, name))
        return fault_set(why, PB_ERROR_CODE_NAME_TAKEN, "name", "there is already a %s named \"%s\"",
                         list->noun, name);
    return registry_has_ids(list, why);
}

void registry_add(registry *list, sim_entity *entity, const char *name) {
    entity->id = ++list->last_id;
    entity->name = alloc_string(name);
    *ARRAY_PUSH(&list->by_id) = entity;
    if (name[0] && !tsearch(entity, &list->by_name, compare_names))
        abort(); // out of memory
}

bool registry_skip_to(registry *list, uint32_t id, fault *why) {
    if (id <= list->last_id)
        return fault_invalid(why, "id", "must be above %u, got %u", list->last_id, id);
    list->last_id = id - 1;
    return true;
}

void registry_add_copy(registry *list, sim_entity *entity, const sim_entity *original) {
    list->last_id = original->id - 1;
    registry_add(list, entity, original->name);
}

void registry_stand_in(registry *list, const registry *original) {
    list->last_id = original->last_id;
    list->elsewhere = original->by_id.count - list->by_id.count;
}

static void release(registry *list, sim_entity *entity) {
    tdelete(entity, &list->by_name, compare_names);
    free(entity->name);
    buffer_free(&entity->description);
}

void registry_remove(registry *list, sim_entity *entity) {
    size_t index = position(list, entity->id);
    ARRAY_REMOVE(&list->by_id, index);
    release(list, entity);
}

sim_entity *registry_get(const registry *list, uint32_t id) {
    if (list->last_id == list->by_id.count) // None has been removed.
        return id - 1 < list->last_id ? list->by_id.items[id - 1] : NULL;
    size_t index = position(list, id);
    return index < list->by_id.count && list->by_id.items[index]->id == id ? list->by_id.items[index] : NULL;
}

static void explain_unknown_name(const registry *list, const char *name, const char *path, fault *why) {
    const size_t most_to_compare = 256; // A refusal must stay cheap.
    spelling_guess guess = {.typed = name};
    for (size_t i = 0; i < list->by_id.count && i < most_to_compare; i++) {
        if (list->by_id.items[i]->name[0])
            spelling_consider(&guess, list->by_id.items[i]->name);
    }
    spelling_refuse(&guess, list->unknown, path, list->noun, why);
}

sim_entity *registry_find(const registry *list, const pb_ref *ref, const char *path, fault *why) {
    if (!check_ref(ref, path, why))
        return NULL;
    bool by_id = ref->by_case == PB_REF_BY_ID;
    sim_entity *entity = by_id ? registry_get(list, ref->id) : registry_named(list, ref->name);
    if (!entity && by_id)
        fault_set(why, list->unknown, path, "there is no %s with id %u", list->noun, ref->id);
    else if (!entity)
        explain_unknown_name(list, ref->name, path, why);
    return entity;
}

void registry_free_all(registry *list) {
    for (size_t i = 0; i < list->by_id.count; i++) {
        release(list, list->by_id.items[i]);
        free(list->by_id.items[i]);
    }
    free(list->by_id.items);
}
