// The bodies that come and go, with which a compact stream of version 2 starts.
//
// A body that slips in and out of sight would be spelled out each time. So its definition goes once, as a
// prefab with a spare number, and the body is then added as an instance of that.

#include "feed.h"

#include "frame.h"

#include <string.h>

enum { DEFINITION_SLOTS = 64, FIELD_BODY_ID = 1 };

// What the readers hold under a spare number.
struct lent_definition {
    uint32_t id, version;
};

static bool may_return(const feed *self, const replica *body) {
    return viewpoint_is_limited(&self->view) && !body->posthumous &&
           sim_body_visibility(body->entity) == PB_VISIBILITY_LINE_OF_SIGHT &&
           !sim_body_is_brief(body->entity);
}

// Of two values for a field, the later counts, so the number takes the place of the body's id.
static void append_as_prefab(buffer *out, const buffer *description, uint32_t number) {
    frame_begin_field(out, FIELD_PREFABS, description->size + 1 + frame_varint_size(number));
    buffer_append(out, description->data, description->size);
    frame_append_varint(out, FIELD_BODY_ID << 3 | PROTOBUF_C_WIRE_TYPE_VARINT);
    frame_append_varint(out, number);
}

// `taken` has a bit for each slot that this snapshot uses already.
static bool lend_definition(feed *self, const replica *body, uint64_t *taken, pb_instance *instance,
                            buffer *out) {
    uint32_t slot = body->id % DEFINITION_SLOTS;
    if (!may_return(self, body) || *taken >> slot & 1)
        return false;
    *taken |= UINT64_C(1) << slot;
    if (!self->definitions)
        self->definitions = alloc(DEFINITION_SLOTS * sizeof *self->definitions);
    lent_definition wanted = {body->id, (uint32_t)body->entity->version}, *held = &self->definitions[slot];
    *instance =
        (pb_instance){.id = body->id, .prefab = (uint32_t)sim_prefab_count(self->scratch->world) + 1 + slot};
    if (held->id != wanted.id || held->version != wanted.version)
        append_as_prefab(out, &body->entity->description, instance->prefab);
    *held = wanted;
    return true;
}

void roster_write(feed *self, bool keyframe, pb_snapshot *message, bit_writer *bits, buffer *out) {
    feed_scratch *scratch = self->scratch;
    if (keyframe && self->definitions) // Whoever reads it has none of them.
        memset(self->definitions, 0, DEFINITION_SLOTS * sizeof *self->definitions);
    uint64_t taken = 0;
    scratch->instances.count = 0;
    for (size_t i = 0; i < scratch->appearing.count; i++) {
        replica *body = scratch->appearing.items[i];
        if (!feed_adds(body, keyframe))
            continue;
        pb_instance instance;
        body->in_roster = feed_describe_instance(self, body, &instance)
                              ? instance.name[0] == '\0'
                              : !keyframe && lend_definition(self, body, &taken, &instance, out);
        if (body->in_roster)
            *ARRAY_PUSH(&scratch->instances) = instance;
    }
    compact_roster_write(bits, message, self->last_tick, scratch->instances.items, scratch->instances.count);
}
