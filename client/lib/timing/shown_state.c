#include "shown_state.h"

#include "sorted.h"

enum { MAX_PENDING = 256 };   // snapshots, since those of a paused world do not age
static const double span = 1; // s before the last snapshot but one: more than any delay

void shown_state_init(shown_state *self) {
    *self = (shown_state){0};
    property_table_init(&self->properties);
}

static void drop_oldest(shown_state *self) {
    pending_changes *oldest = &self->pending.items[0];
    for (size_t i = 0; i < oldest->changes.count; i++) {
        free((void *)oldest->changes.items[i].name);
        free((void *)oldest->changes.items[i].value.text);
    }
    free(oldest->changes.items);
    free(oldest->gone.items);
    ARRAY_REMOVE(&self->pending, 0);
}

void shown_state_clear(shown_state *self) {
    while (self->pending.count > 0)
        drop_oldest(self);
    free(self->pending.items);
    free(self->destroyed.items);
    free((void *)self->destroyed_bodies.items);
    property_table_clear(&self->properties);
    shown_state_init(self);
}

static void forget_passed(shown_state *self) {
    property_table_forget_changes(&self->properties);
    self->destroyed.count = 0;
}

void shown_state_restart(shown_state *self, const mirror *source) {
    shown_state_clear(self);
    for (size_t i = 0; i <= source->view.body_count; i++) {
        uint32_t id = i == 0 ? 0 : source->view.bodies[i - 1].id;
        detent_properties list = property_table_list(&source->properties, id);
        for (size_t k = 0; k < list.count; k++)
            property_table_set(&self->properties, id, list.items[k].name, list.items[k].value);
    }
    forget_passed(self);
    self->newest = (double)source->view.tick;
}

static void apply_oldest(shown_state *self) {
    pending_changes *oldest = &self->pending.items[0];
    for (size_t i = 0; i < oldest->destroyed_count; i++)
        *ARRAY_PUSH(&self->destroyed) = oldest->gone.items[i];
    property_table_remove_owners(&self->properties, oldest->gone.items, oldest->gone.count);
    for (size_t i = 0; i < oldest->changes.count; i++) {
        const detent_property_change *change = &oldest->changes.items[i];
        property_table_set(&self->properties, change->body, change->name, change->value);
    }
    drop_oldest(self);
}

static pending_changes copy_changes(const mirror *source) {
    pending_changes copy = {.tick = (double)source->view.tick, .destroyed_count = source->destroyed.count};
    for (size_t i = 0; i < source->destroyed.count; i++)
        *ARRAY_PUSH(&copy.gone) = source->destroyed.items[i];
    for (size_t i = 0; i < source->left.count; i++)
        *ARRAY_PUSH(&copy.gone) = source->left.items[i];
    for (size_t i = 0; i < source->properties.changes.count; i++) {
        detent_property_change change = source->properties.changes.items[i];
        change.value.text = change.value.text ? alloc_string(change.value.text) : NULL;
        *ARRAY_PUSH(&copy.changes) = (detent_property_change){
            .body = change.body, .name = alloc_string(change.name), .value = change.value};
    }
    return copy;
}

void shown_state_record(shown_state *self, const mirror *source) {
    if ((double)source->view.tick < self->newest) {
        shown_state_restart(self, source);
        return;
    }
    self->overdue = self->newest - span * source->view.tick_rate;
    self->newest = (double)source->view.tick;
    if (source->properties.changes.count + source->destroyed.count + source->left.count > 0)
        *ARRAY_PUSH(&self->pending) = copy_changes(source);
    while (self->pending.count > MAX_PENDING ||
           (self->pending.count > 0 && self->pending.items[0].tick < self->overdue)) {
        apply_oldest(self);
        forget_passed(self);
    }
}

void shown_state_advance(shown_state *self, double tick) {
    forget_passed(self);
    while (self->pending.count > 0 && self->pending.items[0].tick <= tick)
        apply_oldest(self);
}

detent_bodies shown_state_destroyed(shown_state *self, const mirror *source) {
    self->destroyed_bodies.count = 0;
    for (size_t i = 0; i < self->destroyed.count; i++) {
        const gone_body *gone = id_table_find(&source->gone, self->destroyed.items[i]);
        if (gone)
            *ARRAY_PUSH(&self->destroyed_bodies) = &gone->body;
    }
    return (detent_bodies){self->destroyed_bodies.items, self->destroyed_bodies.count};
}
