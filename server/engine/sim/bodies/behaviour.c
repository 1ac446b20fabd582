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

__attribute__((noinline)) void behaviours_remember(sim *world, void *start, size_t size) {
    if (world_has(world, FIX_WHOLE_ROLLBACK))
        remember_run(&behaviours_of(world)->undo, (undo_run){start, size});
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

void behaviour_follow_up(sim *world, behaviour *self) {
    *ARRAY_PUSH(&behaviours_of(world)->to_follow_up) = self;
}

// A behaviour may change its own state, and that of its body's driver. The step then pushes them all out of
// the cache, so only those that ask are visited again.
__attribute__((noinline)) bool behaviour_before_step(sim *world, behaviour *self) {
    const behaviour_type *type = self->type;
    behaviour *driver = self->body->driver;
    if (!(self->listed = !is_idle(self)))
        return false;
    if (self != driver && !type->remembers)
        behaviours_remember(world, self + 1, state_size(type));
    if (driver)
        remember_run(&behaviours_of(world)->undo, (undo_run){driver + 1, state_size(driver->type)});
    if (type->before_step ? type->before_step(world, self) : type->after_step != NULL)
        behaviour_follow_up(world, self);
    return true;
}

static void before_step_each(sim *world, behaviour_list *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->listed.count; i++) {
        const behaviour *ahead = behaviour_list_look_ahead(list, i);
        if (ahead)
            prefetch(ahead, list->type->size);
        if (behaviour_before_step(world, list->listed.items[i]))
            list->listed.items[kept++] = list->listed.items[i];
    }
    list->listed.count = kept;
}

void behaviours_before_step(sim *world) {
    behaviours *all = behaviours_of(world);
    all->to_follow_up.count = all->undo.size = 0;
    all->rolled_back = false;
    if (world_has(world, FIX_WHOLE_ROLLBACK))
        physics_world_begin_step(world_physics(world));
    EACH_BEHAVIOUR_LIST (list, world) {
        if (list->listed.count > 0)
            (list->type->before_step_all ? list->type->before_step_all : before_step_each)(world, list);
    }
}

void behaviours_after_step(sim *world) {
    const behaviours *self = behaviours_of(world);
    for (size_t i = 0; i < self->to_follow_up.count; i++)
        self->to_follow_up.items[i]->type->after_step(world, self->to_follow_up.items[i]);
}

void behaviours_roll_back(sim *world) {
    behaviours_of(world)->rolled_back = true;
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
