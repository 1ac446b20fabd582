#include "involvement.h"

#include "sim_predict.h"

#define WITHIN_REACH 1.0 // m

enum { MOST_INVOLVED = 64 };

typedef struct {
    const sim_entity *items[MOST_INVOLVED];
    size_t count;
} body_list;

// A bullet that is not the player's would leap ahead just as it hits.
static void add(const involvement *self, body_list *list, const sim_entity *body) {
    const known_body *known = body ? id_table_find(&self->known->bodies, body->id) : NULL;
    if (!known || known->brief || sim_body_is_static(body) || list->count == MOST_INVOLVED)
        return;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i] == body)
            return;
    }
    list->items[list->count++] = body;
}

static bool is_within_reach(const involvement *self, const sim_entity *own, const sim_entity *other) {
    const known_body *a = id_table_find(&self->known->bodies, own->id),
                     *b = id_table_find(&self->known->bodies, other->id);
    sim_state here = sim_body_state(own), there = sim_body_state(other);
    return b && vec2_distance(known_body_center(a, vec2_of(here.x, here.y), here.angle),
                              known_body_center(b, vec2_of(there.x, there.y), there.angle)) <
                    a->radius + b->radius + WITHIN_REACH;
}

static void add_joined(const involvement *self, body_list *list, const sim_entity *body) {
    uint32_t id;
    for (size_t i = 0; sim_body_joint_at(body, i, &id); i++)
        add(self, list, sim_body_with_id(self->world, id));
}

static void add_neighbours(const involvement *self, body_list *list, const sim_entity *body, bool owned) {
    for (size_t i = 0; i < sim_body_count(self->world); i++) {
        const sim_entity *other = sim_body_at(self->world, i);
        if (!sim_body_is_static(other) &&
            (sim_bodies_touch(self->world, body, other) ||
             (owned && !sim_body_is_seat(other) && is_within_reach(self, body, other))))
            add(self, list, other);
    }
}

static void want_spawns(const involvement *self, tracks *drawn, double dt, double now) {
    for (size_t i = 0; i < self->waiting->all.count; i++) {
        const sim_entity *body = sim_body_with_id(self->world, self->waiting->all.items[i].id);
        if (body)
            tracks_want(drawn, body, dt, true, now)->is_spawn = true;
    }
    for (size_t i = 0; i < drawn->all.count; i++) {
        const sim_entity *body = sim_body_with_id(self->world, drawn->all.items[i].shown.id);
        if (drawn->all.items[i].is_spawn && body && !sim_body_state(body).asleep)
            tracks_want(drawn, body, dt, true, now);
    }
}

void involvement_review(const involvement *self, tracks *drawn, double now) {
    double dt = 1.0 / sim_settings_of(self->world)->tick_rate;
    body_list list = {0};
    for (size_t i = 0; i < self->owned->count && list.count < MOST_INVOLVED; i++) {
        const sim_entity *own = sim_body_with_id(self->world, self->owned->items[i]);
        if (own && id_table_find(&self->known->bodies, own->id))
            list.items[list.count++] = own;
    }
    size_t owned = list.count;
    for (size_t i = 0; i < list.count; i++)
        add_joined(self, &list, list.items[i]);
    size_t assembly = list.count; // It would come apart if some of it came ahead by degrees.
    for (size_t i = 0; i < self->platforms->count; i++)
        add(self, &list, sim_body_with_id(self->world, self->platforms->items[i]));
    for (size_t i = 0; i < list.count; i++) {
        add_joined(self, &list, list.items[i]);
        add_neighbours(self, &list, list.items[i], i < owned);
        tracks_want(drawn, list.items[i], dt, i < assembly, now);
    }
    want_spawns(self, drawn, dt, now);
}
