// The properties of bodies and of the world. Both formats send them as messages, which a client can pass
// over.

#include "feed.h"

#include "frame.h"
#include "message.h"
#include "sorted.h"

struct sent_property {
    char *name;
    uint64_t version;
};

sent_properties sent_properties_copy(const sent_properties *original) {
    sent_properties self = {.version = original->version, .clearance = original->clearance};
    for (size_t i = 0; i < original->list.count; i++) {
        const sent_property *each = &original->list.items[i];
        *ARRAY_PUSH(&self.list) = (sent_property){alloc_string(each->name), each->version};
    }
    return self;
}

void sent_properties_free(sent_properties *self) {
    for (size_t i = 0; i < self->list.count; i++)
        free(self->list.items[i].name);
    free(self->list.items);
}

_Static_assert(PB_AUDIENCE_BACKEND == 3, "a replica has two bits for a clearance");

// Each of these two appends a PropertyChanges with one thing in it. End to end, they merge.
static void append_value(buffer *out, const sim_property *property) {
    pb_property_value value = property->value;
    pb_property_value_entry *entry = PB_NEW(property_value_entry, .key = property->name, .value = &value);
    message_encode(out, &PB_NEW(property_changes, .values = &entry, .n_values = 1)->base);
}

static void append_removal(buffer *out, char *name) {
    message_encode(out, &PB_NEW(property_changes, .removed = &name, .n_removed = 1)->base);
}

static void remove_at(sent_properties *sent, size_t index, buffer *out) {
    append_removal(out, sent->list.items[index].name);
    free(sent->list.items[index].name);
    ARRAY_REMOVE(&sent->list, index);
}

static void append_changes(sent_properties *sent, const sim_properties *now, buffer *out) {
    size_t next = 0;
    for (size_t i = 0; i < now->list.count; i++) {
        const sim_property *each = &now->list.items[i];
        if (each->audience > sent->clearance)
            continue;
        while (next < sent->list.count && strcmp(sent->list.items[next].name, each->name) < 0)
            remove_at(sent, next, out);
        if (next == sent->list.count || strcmp(sent->list.items[next].name, each->name) > 0)
            *ARRAY_INSERT(&sent->list, next) = (sent_property){.name = alloc_string(each->name)};
        if (sent->list.items[next].version != each->version)
            append_value(out, each);
        sent->list.items[next++].version = each->version;
    }
    while (next < sent->list.count)
        remove_at(sent, next, out);
}

static bool has_any_for(const sim_properties *properties, pb_audience clearance) {
    for (size_t i = 0; i < properties->list.count; i++) {
        if (properties->list.items[i].audience <= clearance)
            return true;
    }
    return false;
}

// `body` is null for the world's own.
static void write_list(feed *self, replica *body, bool keyframe, buffer *out) {
    const sim_properties *now =
        body ? sim_body_properties(body->entity) : sim_world_properties(self->scratch->world);
    if (now->version == 0)
        return;
    pb_audience clearance = viewpoint_clearance(&self->view, body ? body->entity : NULL);
    if (body && !keyframe)
        body->clearance = clearance & 3;
    sent_properties *sent = !body ? &self->properties : body->extras ? &body->extras->properties : NULL;
    buffer *changes = &self->scratch->entry;
    changes->size = 0;
    if (keyframe) {
        for (size_t i = 0; i < now->list.count; i++) {
            if (now->list.items[i].audience <= clearance)
                append_value(changes, &now->list.items[i]);
        }
    } else if (sent && sent->version ? sent->version == now->version && sent->clearance == clearance
                                     : !has_any_for(now, clearance)) {
        return;
    } else if (!body || !feed_holds_back(self, body)) {
        sent = sent ? sent : &replica_extras_of(body)->properties;
        sent->version = now->version;
        sent->clearance = clearance;
        append_changes(sent, now, changes);
    }
    if (changes->size == 0)
        return;
    message_encode(changes, &PB_NEW(property_changes, .body = now->body)->base);
    frame_append_field(out, FIELD_PROPERTIES, changes->data, changes->size);
}

// It reads nothing that is the feed's own but the replica, as the rest would not be in the cache.
static bool may_have_news(const feed *self, const replica *body, uint64_t since) {
    uint64_t version = sim_body_properties(body->entity)->version;
    return version > since ||
           (version > 0 && body->clearance != viewpoint_clearance(&self->view, body->entity));
}

bool property_changes_write(feed *self, bool keyframe, buffer *out) {
    uint64_t version = sim_properties_version(self->scratch->world);
    if (version == 0)
        return false;
    // A change of team or owner has no version, and a budget leaves some changes for later.
    uint64_t since = keyframe ? 0 : self->properties_version;
    bool any = version != since || viewpoint_is_limited(&self->view);
    self->properties_version = self->interest.budget > 0 ? 0 : version;
    size_t size_before = out->size;
    write_list(self, NULL, keyframe, out);
    for (size_t i = 0; i < self->bodies.count; i++) {
        replica *body = &self->bodies.items[i];
        if (body->known ? any && may_have_news(self, body, since) : body->due && !keyframe)
            write_list(self, body, keyframe, out);
    }
    return out->size > size_before;
}
