#include "registry.h"

#include "checks.h"
#include "sorted.h"
#include "spelling.h"

#include <search.h>
#include <string.h>

static int compare_names(const void *a, const void *b) {
    return strcmp(((const sim_entity *)a)->name, ((const sim_entity *)b)->name);
}

// It may be a pointer to a body, a joint or a behaviour, which C lets only memcpy read as another type.
static uint32_t id_behind(const void *pointer) {
    const sim_entity *entity;
    memcpy(&entity, pointer, sizeof(const sim_entity *));
    return entity->id;
}

int sim_id_order(const void *a, const void *b) {
    return ORDER_OF(*(const uint32_t *)a, *(const uint32_t *)b);
}

int sim_entity_order(const void *a, const void *b) {
    return ORDER_OF(id_behind(a), id_behind(b));
}

// That is `id - 1`, less no more than the number that have been removed.
static size_t locate(const registry *list, uint32_t id) {
    size_t count = list->by_id.count, removed = list->last_id - count;
    size_t high = id == 0 ? 0 : id - 1 < count ? id - 1 : count, low = high > removed ? high - removed : 0;
    // Where a scene's entity stays, while only later ones come and go.
    if (high < count && list->by_id.items[high]->id == id)
        return high;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (list->by_id.items[middle]->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// It reads none of the entities that stay, which would each be a cache miss.
static void close_gaps(registry *list) {
    if (list->removed.count == 0)
        return;
    sim_entity **items = list->by_id.items;
    uint32_t *gaps = list->removed.items;
    for (size_t i = 0; i < list->removed.count; i++)
        gaps[i] = (uint32_t)locate(list, gaps[i]);
    qsort(gaps, list->removed.count, sizeof *gaps, sim_id_order);
    for (size_t i = 0; i < list->removed.count; i++) {
        size_t start = gaps[i] + 1, end = i + 1 < list->removed.count ? gaps[i + 1] : list->by_id.count;
        free(items[gaps[i]]);
        memmove(items + gaps[i] - i, items + start, (end - start) * sizeof(sim_entity *));
    }
    list->by_id.count -= list->removed.count;
    list->removed.count = 0;
}

sim_entity *registry_at(registry *list, size_t index) {
    close_gaps(list);
    return list->by_id.items[index];
}

size_t registry_position(registry *list, uint32_t id) {
    close_gaps(list);
    return locate(list, id);
}

static sim_entity *copy_on_demand(registry *list, const sim_entity *model) {
    size_t place;
    if (!model || ARRAY_SEARCH(&list->copied, &model->id, sim_id_order, &place))
        return NULL; // The copy has been removed.
    *ARRAY_INSERT(&list->copied, place) = model->id;
    return list->copy(list->trial, model);
}

sim_entity *registry_get(registry *list, uint32_t id) {
    if (list->last_id == registry_count(list)) // None has been removed.
        return id - 1 < list->last_id ? list->by_id.items[id - 1] : NULL;
    size_t index = locate(list, id);
    if (index < list->by_id.count && list->by_id.items[index]->id == id)
        return list->by_id.items[index]->name ? list->by_id.items[index] : NULL;
    return list->original ? copy_on_demand(list, registry_get(list->original, id)) : NULL;
}

static sim_entity *get_named(registry *list, const char *name) {
    sim_entity **node = tfind(&(sim_entity){.name = (char *)name}, &list->by_name, compare_names);
    return node ? *node : list->original ? copy_on_demand(list, get_named(list->original, name)) : NULL;
}

sim_entity *registry_look_up(registry *list, const pb_ref *ref) {
    return ref->by_case == PB_REF_BY_ID ? registry_get(list, ref->id) : get_named(list, ref->name);
}

bool registry_can_add(registry *list, const char *name, fault *why) {
    size_t elsewhere = list->original ? registry_count(list->original) - list->copied.count : 0;
    if (registry_count(list) + elsewhere >= list->limit)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "",
                         "the world has no room for another %s (the limit is %zu, from %s)", list->noun,
                         list->limit, list->flag);
    if (get_named(list, name))
        return fault_set(why, PB_ERROR_CODE_NAME_TAKEN, "name", "there is already a %s named \"%s\"",
                         list->noun, name);
    return true;
}

static void insert(registry *list, size_t index, sim_entity *entity, const char *name) {
    entity->name = alloc_string(name);
    *ARRAY_INSERT(&list->by_id, index) = entity;
    if (name[0] && !tsearch(entity, &list->by_name, compare_names))
        abort(); // out of memory
}

void registry_add(registry *list, sim_entity *entity, const char *name) {
    if (list->claimed)
        close_gaps(list); // The id may be one of theirs.
    entity->id = list->claimed ? list->claimed : list->last_id + 1;
    insert(list, list->claimed ? locate(list, entity->id) : list->by_id.count, entity, name);
    list->last_id = entity->id > list->last_id ? entity->id : list->last_id;
    list->claimed = 0;
}

void registry_add_copy(registry *list, sim_entity *entity, const sim_entity *model) {
    *entity = (sim_entity){.id = model->id};
    buffer_append(&entity->description, model->description.data, model->description.size);
    insert(list, locate(list, model->id), entity, model->name);
}

static void release(registry *list, sim_entity *entity) {
    tdelete(entity, &list->by_name, compare_names);
    free(entity->name);
    buffer_free(&entity->description);
}

void registry_remove(registry *list, sim_entity *entity) {
    release(list, entity);
    entity->name = NULL;
    *ARRAY_PUSH(&list->removed) = entity->id;
    if (list->removed.count > registry_count(list))
        close_gaps(list);
}

static void guess_name(registry *list, const id_list *except, spelling_guess *guess) {
    const size_t most_to_compare = 256; // A refusal must stay cheap.
    for (size_t i = 0, place; i < registry_count(list) && i < most_to_compare; i++) {
        const sim_entity *each = registry_at(list, i);
        if (each->name[0] && !ARRAY_SEARCH(except, &each->id, sim_id_order, &place))
            spelling_consider(guess, each->name);
    }
}

static void explain_unknown_name(registry *list, const char *name, const char *path, fault *why) {
    spelling_guess guess = {.typed = name};
    guess_name(list, &(id_list){0}, &guess);
    if (list->original)
        guess_name(list->original, &list->copied, &guess);
    spelling_refuse(&guess, list->unknown, path, list->noun, why);
}

sim_entity *registry_find(registry *list, const pb_ref *ref, const char *path, fault *why) {
    if (!check_ref(ref, path, why))
        return NULL;
    sim_entity *entity = registry_look_up(list, ref);
    if (!entity && ref->by_case == PB_REF_BY_ID)
        fault_set(why, list->unknown, path, "there is no %s with id %u", list->noun, ref->id);
    else if (!entity)
        explain_unknown_name(list, ref->name, path, why);
    return entity;
}

void registry_free_all(registry *list) {
    close_gaps(list);
    for (size_t i = 0; i < list->by_id.count; i++) {
        release(list, list->by_id.items[i]);
        free(list->by_id.items[i]);
    }
    free(list->by_id.items);
    free(list->removed.items);
    free(list->copied.items);
}

bool ids_skip_to(uint32_t *last, uint32_t id, fault *why) {
    if (id <= *last)
        return fault_invalid(why, "id", "must be above %u, got %u", *last, id);
    *last = id - 1;
    return true;
}

bool ids_resume(uint32_t *last, uint32_t saved, const char *path, fault *why) {
    if (!check_range(saved, *last, UINT32_MAX, path, why))
        return false;
    *last = saved;
    return true;
}
