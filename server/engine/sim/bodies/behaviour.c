#include "behaviour.h"

behaviours *behaviours_create(const behaviour_type *const *types) {
    size_t count = 0;
    while (types[count])
        count++;
    behaviours *self = alloc(sizeof *self + count * sizeof *self->lists);
    for (; self->type_count < count; self->type_count++)
        self->lists[self->type_count].type = types[self->type_count];
    return self;
}

static void release(behaviour *self) {
    buffer_free(&self->entity.description);
    free(self);
}

void behaviours_free(const sim *world) {
    for (size_t i = 0; i < sim_body_count(world); i++) {
        for (behaviour *each = body_at(world, i)->behaviours, *next; each; each = next) {
            next = each->next;
            release(each);
        }
    }
    EACH_BEHAVIOUR_LIST (list, world)
        free(list->listed.items);
    behaviours *self = behaviours_of(world);
    free(self->to_follow_up.items);
    buffer_free(&self->before);
    free(self);
}

behaviour_list *behaviour_list_of(const sim *world, const behaviour_type *type) {
    behaviour_list *list = behaviours_of(world)->lists;
    while (list->type != type)
        list++;
    return list;
}

void *behaviour_find(const body *owner, const behaviour_type *type) {
    behaviour *each = owner->behaviours;
    while (each && each->type != type)
        each = each->next;
    return each;
}

void *behaviour_attach(body *owner, const behaviour_type *type) {
    behaviour *self = alloc(type->size);
    *self = (behaviour){{owner->entity.id, .name = ""}, type, owner->behaviours, .body = owner};
    owner->behaviours = self;
    if (type->driver_noun)
        owner->driver = self;
    return self;
}

void behaviour_detach(sim *world, behaviour *self) {
    behaviour_unlist(world, self);
    behaviour **link = &self->body->behaviours;
    while (*link != self)
        link = &(*link)->next;
    *link = self->next;
    if (self->body->driver == self)
        self->body->driver = NULL;
    release(self);
}

void behaviour_enlist(sim *world, behaviour *self) {
    if (!self->listed)
        ENLIST(&behaviour_list_of(world, self->type)->listed, self);
    self->listed = true;
}

void behaviour_unlist(sim *world, behaviour *self) {
    if (self->listed)
        UNLIST(&behaviour_list_of(world, self->type)->listed, self);
    self->listed = false;
}

bool behaviours_allow(const body *owner, body_change change, const char *path, fault *why) {
    for (const behaviour *each = owner->behaviours; each; each = each->next) {
        const char *reason = each->type->forbids ? each->type->forbids(each, change) : NULL;
        if (reason)
            return body_refuse(owner, path, why, "%s", reason);
    }
    return true;
}

void behaviours_notice(sim *world, const body *owner, body_change change) {
    for (behaviour *each = owner->behaviours; each; each = each->next) {
        if (each->type->notice)
            each->type->notice(world, each, change);
    }
}

// The state is all that follows the `behaviour`.
static size_t state_size(const behaviour_type *type) {
    return type->size - sizeof(behaviour);
}

void behaviours_copy(sim *trial, body *owner, const body *model) {
    for (const behaviour *each = model->behaviours; each; each = each->next) {
        behaviour *self = behaviour_attach(owner, each->type);
        memcpy(self + 1, each + 1, state_size(each->type));
        self->entity.id = each->entity.id;
        behaviour_enlist(trial, self);
        if (self->type->copy)
            self->type->copy(trial, self);
    }
}

static bool is_idle(const behaviour *self) {
    return self->type->is_idle && self->type->is_idle(self);
}

// Also drops those that are idle.
static void remember(behaviour_list *list, buffer *before) {
    size_t kept = 0;
    for (size_t i = 0; i < list->listed.count; i++) {
        behaviour *self = list->listed.items[i];
        self->listed = !is_idle(self);
        if (self->listed) {
            list->listed.items[kept++] = self;
            buffer_append(before, self + 1, state_size(list->type));
        }
    }
    list->listed.count = kept;
}

// The step pushes them out of the cache, so only those that ask are visited again.
void behaviours_before_step(sim *world) {
    behaviours *self = behaviours_of(world);
    self->to_follow_up.count = self->before.size = 0;
    EACH_BEHAVIOUR_LIST (list, world)
        remember(list, &self->before);
    if (world_has(world, FIX_WHOLE_ROLLBACK))
        physics_world_begin_step(world_physics(world));
    EACH_BEHAVIOUR_LIST (list, world) {
        for (size_t i = 0; i < list->listed.count; i++) {
            if (list->type->before_step(world, list->listed.items[i]))
                *ARRAY_PUSH(&self->to_follow_up) = list->listed.items[i];
        }
    }
}

void behaviours_after_step(sim *world) {
    const behaviours *self = behaviours_of(world);
    for (size_t i = 0; i < self->to_follow_up.count; i++)
        self->to_follow_up.items[i]->type->after_step(world, self->to_follow_up.items[i]);
}

void behaviours_roll_back(sim *world) {
    const uint8_t *before = behaviours_of(world)->before.data;
    EACH_BEHAVIOUR_LIST (list, world) {
        for (size_t i = 0; i < list->listed.count; i++, before += state_size(list->type)) {
            if (list->type->driver_noun || world_has(world, FIX_WHOLE_ROLLBACK))
                memcpy(list->listed.items[i] + 1, before, state_size(list->type));
        }
    }
}

uint64_t behaviours_hash(const sim *world) {
    uint64_t hash = 0;
    EACH_BEHAVIOUR_LIST (list, world) {
        for (size_t i = 0; i < list->listed.count; i++) {
            const behaviour *self = list->listed.items[i];
            if (!is_idle(self))
                hash = state_hash(self->type->fields, self, state_hash_word(hash, self->body->entity.id));
        }
    }
    return hash;
}
