#include "prefab_table.h"

#include "message.h"
#include "sorted.h"

typedef struct {
    uint32_t number;
    pb_body_info *info;
} prefab;

static void free_prefab(const void *item) {
    message_free(((const prefab *)item)->info);
}

void prefab_table_init(prefab_table *self) {
    *self = (prefab_table){.by_number = {.item_size = sizeof(prefab), .release = free_prefab}};
}

void prefab_table_free(prefab_table *self) {
    id_table_clear(&self->by_number);
    arena_free(&self->memory);
}

static void learn(prefab_table *self, const pb_snapshot *snapshot) {
    if (snapshot->full)
        id_table_clear(&self->by_number);
    id_table old = self->by_number;
    for (size_t i = 0; i < snapshot->n_prefabs; i++) {
        const pb_body_info *info = snapshot->prefabs[i];
        if (!info->body)
            continue;
        old.items = self->by_number.items; // They may have moved.
        prefab *place = id_table_find(&old, info->id);
        if (place)
            free_prefab(place);
        else
            place = id_table_add(&self->by_number);
        *place = (prefab){info->id, message_clone(&info->base)};
    }
    if (self->by_number.count > old.count)
        id_table_sort(&self->by_number);
}

static pb_body_info *define(prefab_table *self, const pb_instance *instance) {
    const prefab *model = id_table_find(&self->by_number, instance->prefab);
    if (!model)
        return NULL;
    pb_body_info *info = arena_copy(&self->memory, model->info, sizeof *info);
    info->id = instance->id;
    info->body = arena_copy(&self->memory, info->body, sizeof *info->body);
    if (instance->name[0])
        info->body->name = instance->name;
    if (instance->has_team_case)
        PB_SET(info->body, team, instance->team);
    return info;
}

static int compare_ids(const void *a, const void *b) {
    return ORDER_OF((*(pb_body_info *const *)a)->id, (*(pb_body_info *const *)b)->id);
}

bool prefab_table_expand(prefab_table *self, pb_snapshot *snapshot) {
    arena_reset(&self->memory);
    learn(self, snapshot);
    if (snapshot->n_added_instances == 0)
        return true;
    size_t whole = snapshot->n_added_bodies, count = whole + snapshot->n_added_instances;
    pb_body_info **added = (pb_body_info **)arena_alloc(&self->memory, count * sizeof(pb_body_info *));
    for (size_t i = 0; i < count; i++) {
        added[i] = i < whole ? snapshot->added_bodies[i] : define(self, snapshot->added_instances[i - whole]);
        if (!added[i])
            return false;
    }
    qsort((void *)added, count, sizeof(pb_body_info *), compare_ids);
    snapshot->added_bodies = added;
    snapshot->n_added_bodies = count;
    snapshot->n_added_instances = 0;
    return true;
}
