#include "property_table.h"

#include "convert.h"
#include "sorted.h"

typedef struct {
    uint32_t id;
    ARRAY(detent_property) list; // by name; it owns the strings
} owner;

static void free_property(const detent_property *property) {
    free((void *)property->name);
    free((void *)property->value.text);
}

static void free_owner(const void *item) {
    const owner *holder = item;
    for (size_t i = 0; i < holder->list.count; i++)
        free_property(&holder->list.items[i]);
    free(holder->list.items);
}

void property_table_init(property_table *self) {
    *self = (property_table){.owners = {.item_size = sizeof(owner), .release = free_owner}};
}

void property_table_clear(property_table *self) {
    id_table_clear(&self->owners);
    free(self->changes.items);
    arena_free(&self->memory);
    property_table_init(self);
}

static int compare_name(const void *name, const void *property) {
    return strcmp(name, ((const detent_property *)property)->name);
}

static bool are_equal(detent_value a, detent_value b) {
    return a.kind == b.kind && a.boolean == b.boolean && a.number == b.number &&
           (!a.text || !b.text || strcmp(a.text, b.text) == 0);
}

static const char *keep_text(property_table *self, const char *text) {
    return text ? arena_copy(&self->memory, text, strlen(text) + 1) : NULL;
}

static void set(property_table *self, owner *holder, const char *name, detent_value value) {
    size_t place;
    bool found = ARRAY_SEARCH(&holder->list, name, compare_name, &place);
    detent_value previous = found ? holder->list.items[place].value : (detent_value){0};
    if (are_equal(value, previous))
        return;
    detent_property_change change = {holder->id, keep_text(self, name), value, previous};
    change.value.text = keep_text(self, value.text);
    change.previous.text = keep_text(self, previous.text);
    *ARRAY_PUSH(&self->changes) = change;

    if (found) {
        free_property(&holder->list.items[place]);
        ARRAY_REMOVE(&holder->list, place);
    }
    if (value.kind != DETENT_VALUE_NONE) {
        value.text = value.text ? alloc_string(value.text) : NULL;
        *ARRAY_INSERT(&holder->list, place) = (detent_property){alloc_string(change.name), value};
    }
}

static int compare_body(const void *id, const void *sent) {
    return ORDER_OF(*(const uint32_t *)id, (*(pb_property_changes *const *)sent)->body);
}

static bool has_value(const pb_property_changes *sent, const char *name) {
    for (size_t i = 0; sent && i < sent->n_values; i++) {
        if (strcmp(sent->values[i]->key, name) == 0)
            return true;
    }
    return false;
}

// For an owner that comes with all that it has.
static void remove_unsent(property_table *self, uint32_t id, const pb_snapshot *snapshot) {
    owner *holder = id_table_find(&self->owners, id);
    if (!holder)
        return;
    size_t place;
    bool is_sent = sorted_search(&id, (const void *)snapshot->properties, snapshot->n_properties,
                                 sizeof(pb_property_changes *), compare_body, &place);
    for (size_t i = holder->list.count; i-- > 0;) {
        const char *name = holder->list.items[i].name;
        if (!has_value(is_sent ? snapshot->properties[place] : NULL, name))
            set(self, holder, name, (detent_value){0});
    }
}

static bool is_unknown(uint32_t id, const id_table *bodies) {
    return id != 0 && bodies && !id_table_find(bodies, id);
}

static bool add_owners(property_table *self, const pb_snapshot *snapshot, const id_table *bodies) {
    id_table known = self->owners; // the part that is sorted
    for (size_t i = 0; i < snapshot->n_properties; i++) {
        uint32_t id = snapshot->properties[i]->body;
        if (is_unknown(id, bodies) || (i > 0 && id <= snapshot->properties[i - 1]->body))
            return false;
        known.items = self->owners.items;
        if (!id_table_find(&known, id))
            *(owner *)id_table_add(&self->owners) = (owner){.id = id};
    }
    return self->owners.count == known.count || id_table_sort(&self->owners);
}

static bool has_gone(const void *item, const void *bodies) {
    return is_unknown(((const owner *)item)->id, bodies);
}

bool property_table_apply(property_table *self, const pb_snapshot *snapshot, const id_table *bodies) {
    property_table_forget_changes(self);
    if (snapshot->full || snapshot->n_removed_bodies + snapshot->n_left_bodies > 0)
        id_table_remove_if(&self->owners, has_gone, bodies);
    if (!add_owners(self, snapshot, bodies))
        return false;

    if (snapshot->full)
        remove_unsent(self, 0, snapshot);
    for (size_t i = 0; i < snapshot->n_added_bodies; i++)
        remove_unsent(self, snapshot->added_bodies[i]->id, snapshot);
    for (size_t i = 0; i < snapshot->n_properties; i++) {
        const pb_property_changes *sent = snapshot->properties[i];
        owner *holder = id_table_find(&self->owners, sent->body);
        for (size_t k = 0; k < sent->n_removed; k++)
            set(self, holder, sent->removed[k], (detent_value){0});
        for (size_t k = 0; k < sent->n_values; k++)
            set(self, holder, sent->values[k]->key, convert_value(sent->values[k]->value));
    }
    return true;
}

void property_table_forget_changes(property_table *self) {
    self->changes.count = 0;
    arena_reset(&self->memory);
}

void property_table_set(property_table *self, uint32_t id, const char *name, detent_value value) {
    if (!id_table_find(&self->owners, id)) {
        const owner *owners = self->owners.items;
        bool is_last = self->owners.count == 0 || owners[self->owners.count - 1].id < id;
        *(owner *)id_table_add(&self->owners) = (owner){.id = id};
        if (!is_last)
            id_table_sort(&self->owners);
    }
    set(self, id_table_find(&self->owners, id), name, value);
}

void property_table_remove_owners(property_table *self, uint32_t *ids, size_t count) {
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        if (id_table_find(&self->owners, ids[i]))
            ids[known++] = ids[i];
    }
    id_table_remove(&self->owners, ids, known);
}

detent_properties property_table_list(const property_table *self, uint32_t id) {
    const owner *holder = id_table_find(&self->owners, id);
    return holder ? (detent_properties){holder->list.items, holder->list.count} : (detent_properties){0};
}

detent_value property_table_get(const property_table *self, uint32_t id, const char *name) {
    const owner *holder = id_table_find(&self->owners, id);
    size_t place;
    return holder && ARRAY_SEARCH(&holder->list, name, compare_name, &place) ? holder->list.items[place].value
                                                                             : (detent_value){0};
}
