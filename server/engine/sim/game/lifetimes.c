// Bodies that end by themselves: after some steps, or once they touch something.

#include "game.h"

#include "sim_predict.h"
#include "spawn.h"

typedef struct {
    behaviour base;
    bool on_contact;
    int steps_left; // 0 for no end
    bool over;
} lifetime;

static const state_field lifetime_fields[] = {
    {STATE_SAVED(lifetime, steps_left, pb_saved_lifetime, steps_left), 0, INT32_MAX},
    {STATE_SAVED(lifetime, over, pb_saved_lifetime, over), STATE_FLAG},
    {0},
};

static bool read_lifetime(body_draft *draft, fault *why) {
    return check_range(PB_GET(draft->source, lifetime, 0), 0, INT32_MAX, "lifetime", why);
}

static void spawn(sim *world, body *owner, const body_draft *draft) {
    uint32_t steps = PB_GET(draft->source, lifetime, 0);
    bool on_contact = PB_GET(draft->source, destroy_on_contact, false);
    if (steps == 0 && !on_contact)
        return;
    lifetime *self = behaviour_attach(owner, &lifetime_behaviour);
    behaviour_enlist(world, &self->base);
    self->steps_left = (int)steps;
    self->on_contact = on_contact;
    if (on_contact)
        physics_world_note_strikes(world_physics(world));
}

static void after_step(sim *world, behaviour *base) {
    lifetime *self = (lifetime *)base;
    self->over |= self->on_contact && physics_body_was_struck(world_physics(world), base->body->handle);
    if (self->steps_left > 0)
        self->over |= --self->steps_left == 0;
}

void lifetimes_note_entry(body *sensor) {
    lifetime *self = behaviour_find(sensor, &lifetime_behaviour);
    if (self)
        self->over |= self->on_contact;
}

void lifetimes_expire(sim *world) {
    const behaviour_list *list = behaviour_list_of(world, &lifetime_behaviour);
    for (size_t i = list->listed.count; i-- > 0;) {
        if (((const lifetime *)list->listed.items[i])->over)
            spawn_remove(world, list->listed.items[i]->body);
    }
}

uint32_t sim_body_steps_left(const sim_entity *entity) {
    const lifetime *self = behaviour_find((const body *)entity, &lifetime_behaviour);
    return self ? (uint32_t)self->steps_left : 0;
}

static void save(const behaviour *self, pb_saved_body *entry, pb_saved_world *out, arena *memory) {
    (void)out;
    entry->lifetime = message_create(&pb_saved_lifetime_descriptor, memory);
    state_save(lifetime_fields, self, entry->lifetime, memory);
}

static bool restore(sim *world, const pb_saved_world *saved, fault *why) {
    (void)why;
    for (size_t i = 0; i < saved->n_bodies; i++) {
        lifetime *self = behaviour_find(body_at(world, i), &lifetime_behaviour);
        if (self)
            state_restore(lifetime_fields, self, saved->bodies[i]->lifetime);
    }
    return true;
}

const behaviour_type lifetime_behaviour = {.size = sizeof(lifetime),
                                           .fields = lifetime_fields,
                                           .read = read_lifetime,
                                           .spawn = spawn,
                                           .after_step = after_step,
                                           .save = save,
                                           .restore = restore};
