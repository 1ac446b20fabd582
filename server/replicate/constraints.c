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
            *ARRAY_PUSH(&self->scratch->constraints) = joint;
    }
}

static void collect_pendulum(const feed *self, const replica *body) {
    const sim_entity *pendulum = sim_body_pendulum(body->entity);
    if (pendulum)
        *ARRAY_PUSH(&self->scratch->constraints) = pendulum;
}

static const struct {
    size_t (*count)(const sim *world);
    const sim_entity *(*at)(const sim *world, size_t index);
    void (*collect)(const feed *self, const replica *body);
    uint32_t field;
} kinds[CONSTRAINT_KINDS] = {
    [CONSTRAINT_JOINTS] = {sim_joint_count, sim_joint_at, collect_joints, FIELD_ADDED_JOINTS},
    [CONSTRAINT_PENDULUMS] = {sim_pendulum_count, sim_pendulum_at, collect_pendulum, FIELD_ADDED_PENDULUMS},
};

// Leaves those that the readers should have in the scratch lists, by rising id.
static void collect(const feed *self, int kind) {
    feed_scratch *scratch = self->scratch;
    size_t in_world = kinds[kind].count(scratch->world);
    scratch->constraints.count = 0;
    if (in_world == 0 || (feed_has_everything(self) && self->interest.budget == 0)) {
        for (size_t i = 0; i < in_world; i++)
            *ARRAY_PUSH(&scratch->constraints) = kinds[kind].at(scratch->world, i);
        return;
    }
    for (size_t i = 0; i < self->bodies.count; i++) {
        if (self->bodies.items[i].known)
            kinds[kind].collect(self, &self->bodies.items[i]);
    }
    ARRAY_SORT(&scratch->constraints, sim_entity_order);
}

static void write_kind(feed *self, int kind, bool keyframe, buffer *out) {
    feed_scratch *scratch = self->scratch;
    id_list *known = &self->constraints[kind], *removed = &scratch->removed_constraints[kind];
    size_t next = keyframe ? known->count : 0;
    collect(self, kind);
    removed->count = 0;
    for (size_t i = 0; i < scratch->constraints.count; i++) {
        const sim_entity *each = scratch->constraints.items[i];
        while (next < known->count && known->items[next] < each->id)
            *ARRAY_PUSH(removed) = known->items[next++];
        if (next < known->count && known->items[next] == each->id)
            next++;
        else
            frame_append_field(out, kinds[kind].field, each->description.data, each->description.size);
    }
    while (next < known->count)
        *ARRAY_PUSH(removed) = known->items[next++];

    known->count = 0;
    for (size_t i = 0; i < scratch->constraints.count; i++)
        *ARRAY_PUSH(known) = scratch->constraints.items[i]->id;
}

bool constraints_write(feed *self, bool keyframe, pb_snapshot *message, buffer *out) {
    const id_list *removed = self->scratch->removed_constraints;
    size_t size_before = out->size;
    for (int kind = 0; kind < CONSTRAINT_KINDS; kind++)
        write_kind(self, kind, keyframe, out);
    message->removed_joints = removed[CONSTRAINT_JOINTS].items;
    message->n_removed_joints = removed[CONSTRAINT_JOINTS].count;
    message->removed_pendulums = removed[CONSTRAINT_PENDULUMS].items;
    message->n_removed_pendulums = removed[CONSTRAINT_PENDULUMS].count;
    return out->size > size_before || message->n_removed_joints + message->n_removed_pendulums > 0;
}
