// Joints and pendulums, which come and go but have no state. A reader has one while it has its bodies.

#include "feed.h"

#include "frame.h"
#include "pendulums.h"
#include "sorted.h"

static void collect_joints(const feed *self, const replica *body) {
    uint32_t other;
    size_t cursor = 0;
    for (const sim_entity *joint; (joint = sim_body_next_joint(body->entity, &cursor, &other));) {
        if (feed_find(self, other))
            *ARRAY_PUSH(&self->scratch->links) = joint;
    }
}

static void collect_pendulum(const feed *self, const replica *body) {
    const sim_entity *pendulum = sim_body_pendulum(body->entity);
    if (pendulum)
        *ARRAY_PUSH(&self->scratch->links) = pendulum;
}

static const struct {
    size_t (*count)(const sim *world);
    const sim_entity *(*at)(const sim *world, size_t index);
    void (*collect)(const feed *self, const replica *body);
    uint32_t field;
} kinds[LINK_KINDS] = {
    [LINK_JOINTS] = {sim_joint_count, sim_joint_at, collect_joints, FIELD_ADDED_JOINTS},
    [LINK_PENDULUMS] = {sim_pendulum_count, sim_pendulum_at, collect_pendulum, FIELD_ADDED_PENDULUMS},
};

// Leaves those that the readers should have in the scratch lists, by rising id.
static void collect(const feed *self, int kind) {
    feed_scratch *scratch = self->scratch;
    size_t in_world = kinds[kind].count(scratch->world);
    scratch->links.count = 0;
    if (in_world == 0 || interest_is_shareable(&self->interest)) {
        for (size_t i = 0; i < in_world; i++)
            *ARRAY_PUSH(&scratch->links) = kinds[kind].at(scratch->world, i);
        return;
    }
    for (size_t i = 0; i < self->bodies.count; i++) {
        if (self->bodies.items[i].known)
            kinds[kind].collect(self, &self->bodies.items[i]);
    }
    ARRAY_SORT(&scratch->links, sim_entity_order);
}

static void write_kind(feed *self, int kind, bool keyframe, buffer *out) {
    feed_scratch *scratch = self->scratch;
    id_list *known = &self->links[kind], *removed = &scratch->removed_links[kind];
    size_t next = keyframe ? known->count : 0;
    collect(self, kind);
    removed->count = 0;
    for (size_t i = 0; i < scratch->links.count; i++) {
        const sim_entity *link = scratch->links.items[i];
        while (next < known->count && known->items[next] < link->id)
            *ARRAY_PUSH(removed) = known->items[next++];
        if (next < known->count && known->items[next] == link->id)
            next++;
        else
            frame_append_field(out, kinds[kind].field, link->description.data, link->description.size);
    }
    while (next < known->count)
        *ARRAY_PUSH(removed) = known->items[next++];

    known->count = 0;
    for (size_t i = 0; i < scratch->links.count; i++)
        *ARRAY_PUSH(known) = scratch->links.items[i]->id;
}

bool links_write(feed *self, bool keyframe, pb_snapshot *message, buffer *out) {
    const id_list *removed = self->scratch->removed_links;
    size_t size_before = out->size;
    for (int kind = 0; kind < LINK_KINDS; kind++)
        write_kind(self, kind, keyframe, out);
    message->removed_joints = removed[LINK_JOINTS].items;
    message->n_removed_joints = removed[LINK_JOINTS].count;
    message->removed_pendulums = removed[LINK_PENDULUMS].items;
    message->n_removed_pendulums = removed[LINK_PENDULUMS].count;
    return out->size > size_before || message->n_removed_joints + message->n_removed_pendulums > 0;
}
