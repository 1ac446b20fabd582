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
    buffer_free(&self->undo);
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

typedef struct {
    void *start;
    size_t size;
} undo_run;

static void remember_run(buffer *undo, undo_run run) {
    uint8_t *end = buffer_reserve(undo, run.size + sizeof run);
    memcpy(end, run.start, run.size);
    memcpy(end + run.size, &run, sizeof run);
    undo->size += run.size + sizeof run;
}

static void remember(buffer *undo, behaviour *self) {
    const behaviour_type *type = self->type;
    if (!type->planned[0].to)
        remember_run(undo, (undo_run){self + 1, state_size(type)});
    for (size_t i = 0; i < COUNT_OF(type->planned) && type->planned[i].to; i++)
        remember_run(undo, (undo_run){(char *)self + type->planned[i].from,
                                      type->planned[i].to - type->planned[i].from});
}

// Unless it is inlined, the compiler drops this for having no effect.
__attribute__((always_inline)) static inline void prefetch(const void *start, size_t size) {
    const size_t cache_line = 64;
    for (size_t offset = 0; offset < size; offset += cache_line)
        __builtin_prefetch((const char *)start + offset);
}

// Steering a free body is so little work that waiting for memory would be a third of it. Each pointer is
// followed two turns after it was asked for.
__attribute__((always_inline)) static inline void prefetch_ahead(const behaviour_list *list, size_t index) {
    behaviour *const *next = &list->listed.items[index];
    if (index + 6 >= list->listed.count)
        return;
    prefetch(next[6], list->type->size);
    prefetch(&next[4]->body->state, offsetof(body, mass) - offsetof(body, state));
    prefetch(next[2]->body->state, 3 * sizeof(physics_state)); // and what is beside it
}

// physics/prefetch.cpp says why.
void sim_prefetch(const sim *world) {
    const size_t most = 16;
    EACH_BEHAVIOUR_LIST (list, world) {
        for (size_t i = 0; i < list->listed.count && i < most; i++)
            prefetch(list->listed.items[i], list->type->size);
    }
    physics_world_prefetch(world_physics(world));
}

// A behaviour may change its own state, and that of its body's driver. The step then pushes them all out of
// the cache, so only those that ask are visited again.
void behaviours_before_step(sim *world) {
    behaviours *all = behaviours_of(world);
    bool whole = world_has(world, FIX_WHOLE_ROLLBACK);
    all->to_follow_up.count = all->undo.size = 0;
    if (whole)
        physics_world_begin_step(world_physics(world));
    EACH_BEHAVIOUR_LIST (list, world) {
        size_t kept = 0;
        for (size_t i = 0; i < list->listed.count; i++) {
            behaviour *self = list->listed.items[i], *driver = self->body->driver;
            if (!(self->listed = !is_idle(self)))
                continue;
            list->listed.items[kept++] = self;
            prefetch_ahead(list, i);
            if (whole && self != driver)
                remember(&all->undo, self);
            if (driver)
                remember(&all->undo, driver);
            if (list->type->before_step ? list->type->before_step(world, self)
                                        : list->type->after_step != NULL)
                *ARRAY_PUSH(&all->to_follow_up) = self;
        }
        list->listed.count = kept;
    }
}

void behaviours_after_step(sim *world) {
    const behaviours *self = behaviours_of(world);
    for (size_t i = 0; i < self->to_follow_up.count; i++)
        self->to_follow_up.items[i]->type->after_step(world, self->to_follow_up.items[i]);
}

void behaviours_roll_back(sim *world) {
    for (buffer *undo = &behaviours_of(world)->undo; undo->size > 0;) {
        undo_run run;
        memcpy(&run, undo->data + undo->size - sizeof run, sizeof run);
        undo->size -= run.size + sizeof run;
        memcpy(run.start, undo->data + undo->size, run.size);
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
