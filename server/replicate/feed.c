#include "feed.h"

#include "characters.h"
#include "frame.h"
#include "message.h"
#include "sorted.h"

#include <string.h>

// What a feed has of its own leaves the cache between snapshots, and would be waited for a line at a time.
static void prefetch(const void *start, size_t size) {
    enum { LINE = 64, MOST = 8 << 10 }; // bytes
    for (size_t offset = 0; offset < size && offset < MOST; offset += LINE)
        __builtin_prefetch((const char *)start + offset);
}

void feed_prefetch(const feed *self) {
    prefetch(self, sizeof *self);
}

encoding encoding_of(const pb_join *join) {
    uint32_t version = PB_GET(join, compact_version, 1);
    version = version < 1 ? 1 : version > COMPACT_NEWEST ? COMPACT_NEWEST : version;
    return (encoding){join->compact ? version : 0, PB_GET(join, prefabs, false)};
}

feed *feed_create(feed_scratch *scratch, encoding how, const interest *wanted, viewpoint view) {
    feed *self = alloc(sizeof *self);
    self->scratch = scratch;
    self->format = how.compact ? &compact_format : &plain_format;
    self->encoding = how;
    self->interest = *wanted;
    self->view = view;
    self->remains_serial = scratch->remains.serial;
    return self;
}

static size_t extras_size(const replica *body) {
    return sizeof(replica_extras) + body->is_vehicle * sizeof(vehicle_replica);
}

replica_extras *replica_extras_of(replica *body) {
    if (!body->extras)
        body->extras = alloc(extras_size(body));
    return body->extras;
}

feed *feed_fork(const feed *original, const interest *wanted, viewpoint view) {
    feed *self = feed_create(original->scratch, original->encoding, wanted, view);
    self->tick = original->tick;
    self->paused = original->paused;
    self->has_characters = original->has_characters;
    self->version = original->version;
    self->described = original->described;
    self->rebuilds = original->rebuilds;
    self->teleports = original->teleports;
    self->remains_serial = original->remains_serial;
    self->properties = sent_properties_copy(&original->properties);
    for (size_t i = 0; i < original->bodies.count; i++) {
        replica *copy = ARRAY_PUSH(&self->bodies);
        *copy = original->bodies.items[i];
        if (copy->sent)
            copy->sent->users++;
        if (copy->extras) {
            copy->extras = memcpy(alloc(extras_size(copy)), copy->extras, extras_size(copy));
            copy->extras->properties = sent_properties_copy(&copy->extras->properties);
        }
    }
    for (int kind = 0; kind < CONSTRAINT_KINDS; kind++) {
        for (size_t i = 0; i < original->constraints[kind].count; i++)
            *ARRAY_PUSH(&self->constraints[kind]) = original->constraints[kind].items[i];
    }
    return self;
}

static void free_replica(const feed *self, replica *body) {
    sent_state_assign(&self->scratch->states, &body->sent, NULL);
    if (body->extras)
        sent_properties_free(&body->extras->properties);
    free(body->extras);
}

void feed_destroy(feed *self) {
    for (size_t i = 0; i < self->bodies.count; i++)
        free_replica(self, &self->bodies.items[i]);
    sent_pool_trim(&self->scratch->states);
    sent_properties_free(&self->properties);
    free(self->bodies.items);
    free(self->definitions);
    for (int kind = 0; kind < CONSTRAINT_KINDS; kind++)
        free(self->constraints[kind].items);
    shared_buffer_release(self->changes);
    shared_buffer_release(self->keyframe);
    free(self);
}

static int compare_with_id(const void *id, const void *item) {
    return ORDER_OF(*(const uint32_t *)id, ((const replica *)item)->id);
}

const replica *feed_find(const feed *self, uint32_t id) {
    size_t index;
    bool known = ARRAY_SEARCH(&self->bodies, &id, compare_with_id, &index) && self->bodies.items[index].known;
    return known ? &self->bodies.items[index] : NULL;
}

void feed_note_remains(feed *self, const remains *last) {
    size_t index;
    if (last->serial > self->remains_serial && sim_body_visibility(last->body) != PB_VISIBILITY_EVERYONE &&
        ARRAY_SEARCH(&self->bodies, &last->id, compare_with_id, &index))
        self->bodies.items[index].hideable = true;
}

bool feed_has_everything(const feed *self) {
    return !interest_has_area(&self->interest) && !viewpoint_is_limited(&self->view);
}

bool feed_holds_back(const feed *self, const replica *body) {
    return !body->due && (!body->known || body->teleported || self->format->differs(self, body));
}

// A body that is destroyed out of sight has only left, as far as the readers may know.
static bool is_seen_destroyed(const feed *self, const replica *body) {
    const feed_scratch *scratch = self->scratch;
    if (interest_has_area(&self->interest) && sim_body_with_id(scratch->world, body->id))
        return false;
    if (body->posthumous || !viewpoint_is_limited(&self->view))
        return true;
    const sim_entity *last = remains_find(&scratch->remains, scratch->world, body->id);
    return last ? viewpoint_sees(&self->view, scratch->world, last, true) : !body->hideable;
}

// `found` is whether the search came upon it.
static void drop(const feed *self, replica *body, bool found) {
    if (body->known) {
        id_list *fate =
            !found && is_seen_destroyed(self, body) ? &self->scratch->destroyed : &self->scratch->left;
        *ARRAY_PUSH(fate) = body->id;
    }
    free_replica(self, body);
}

static replica admit(feed *self, const sim_entity *entity) {
    replica body = {.id = entity->id, .entity = entity, .watch = sim_body_watch(entity)};
    body.is_vehicle = sim_body_is_vehicle(entity);
    bool is_character = sim_body_is_character(entity);
    if (body.is_vehicle || is_character)
        replica_extras_of(&body)->is_character = is_character;
    self->has_characters |= is_character;
    return body;
}

// One that has no entity is about to be dropped.
static void find_entities(feed *self) {
    const sim *world = self->scratch->world;
    self->rebuilds = sim_rebuilds(world);
    for (size_t i = 0; i < self->bodies.count; i++) {
        replica *body = &self->bodies.items[i];
        body->is_public = false;
        if ((body->entity = sim_body_with_id(world, body->id)))
            body->watch = sim_body_watch(body->entity);
    }
}

// Lists the bodies that have been destroyed in view since the last snapshot, and that were in none.
static void find_posthumous(feed *self, box2 area, replica_list *arrivals) {
    const remains_list *gone = &self->scratch->remains;
    for (size_t i = 0, place;
         self->version > 0 && self->remains_serial != gone->serial && i < gone->list.count; i++) {
        const remains *each = &gone->list.items[i];
        if (each->serial <= self->remains_serial || !each->showable ||
            ARRAY_SEARCH(&self->bodies, &each->id, compare_with_id, &place))
            continue;
        sim_state last = sim_body_state(each->body);
        if (box2_contains(area, vec2_of(last.x, last.y)) &&
            viewpoint_sees(&self->view, self->scratch->world, each->body, false)) {
            replica *body = ARRAY_PUSH(arrivals);
            *body = admit(self, each->body);
            body->posthumous = self->has_posthumous = true;
        }
    }
    self->remains_serial = gone->serial;
}

static bool still_sees(const feed *self, replica *body) {
    if (body->is_public || !viewpoint_is_limited(&self->view))
        return true;
    if (body->extras)
        __builtin_prefetch(body->extras);
    body->is_public = sim_body_visibility(body->entity) == PB_VISIBILITY_EVERYONE;
    return body->is_public || viewpoint_sees(&self->view, self->scratch->world, body->entity, body->known);
}

// Drops the bodies that are no longer in view, and lists those that have come into it. One in the area's
// margin stays, but does not enter.
static void sift(feed *self, const area_hit_list *hits, replica_list *arrivals) {
    replica *next = self->bodies.items, *kept = next,
            *end = self->bodies.count ? next + self->bodies.count : next;
    for (size_t i = 0; i < hits->count; i++) {
        const area_hit *hit = &hits->items[i];
        while (next != end && next->id < hit->id)
            drop(self, next++, false);
        if (next == end || next->id != hit->id) {
            const sim_entity *body = hit->inside ? area_hit_body(hit, self->scratch->world) : NULL;
            if (body && viewpoint_sees(&self->view, self->scratch->world, body, false))
                *ARRAY_PUSH(arrivals) = admit(self, body);
        } else if (!still_sees(self, next)) {
            drop(self, next++, true);
        } else {
            if (next->sent)
                prefetch(next->sent, sizeof *next->sent);
            if (kept++ != next++)
                kept[-1] = next[-1];
        }
    }
    while (next != end)
        drop(self, next++, false);
    self->bodies.count -= (size_t)(end - kept);
}

// From the back, so that the bodies before the first arrival stay where they are.
static void merge(replica_list *bodies, const replica_list *arrivals) {
    size_t old = bodies->count, new = arrivals->count;
    bodies->count += new;
    if (bodies->count > bodies->capacity) { // Doubling would waste too much, with a feed for each player.
        bodies->capacity = 0;
        ARRAY_RESERVE(bodies, bodies->count + bodies->count / 8);
    }
    while (new > 0) {
        replica *place = &bodies->items[old + new - 1];
        bool is_old = old > 0 && bodies->items[old - 1].id > arrivals->items[new - 1].id;
        *place = is_old ? bodies->items[--old] : arrivals->items[--new];
    }
}

// A visibility changes only with a description.
static void doubt_visibilities(feed *self) {
    for (size_t i = 0; i < self->bodies.count; i++)
        self->bodies.items[i].is_public = false;
}

// Brings the feed's bodies up to date with what is in view.
static void gather(feed *self) {
    feed_scratch *scratch = self->scratch;
    uint64_t version = feed_has_everything(self) ? sim_bodies_version(scratch->world) : 0;
    scratch->destroyed.count = scratch->left.count = scratch->arrivals.count = 0;
    if (version && version == self->gathered && !self->has_posthumous)
        return;
    self->gathered = version;
    self->has_posthumous = false;
    prefetch(self->bodies.items, self->bodies.count * sizeof(replica));
    __builtin_prefetch(self->changes);
    box2 area;
    const area_hit_list *hits =
        interest_search(&self->interest, scratch->world, &self->view, &scratch->search, &area);
    find_posthumous(self, area, &scratch->arrivals);
    sift(self, hits, &scratch->arrivals);
    if (self->has_posthumous)
        ARRAY_SORT(&scratch->arrivals, sim_id_order);
    merge(&self->bodies, &scratch->arrivals);
}

static void note_teleports(feed *self) {
    uint64_t since = self->teleports;
    self->teleports = sim_teleports(self->scratch->world);
    for (size_t i = 0; self->teleports != since && i < self->bodies.count; i++) {
        replica *body = &self->bodies.items[i];
        body->teleported |= body->known && sim_body_teleported(body->entity) > since;
    }
}

static bool mark_due(feed *self) {
    feed_scratch *scratch = self->scratch;
    uint64_t round = scratch->round;
    bool any = false;
    scratch->appearing.count = 0;
    for (size_t i = 0; i < self->bodies.count; i++) {
        replica *body = &self->bodies.items[i];
        if (!body->known || body->teleported) {
            *ARRAY_PUSH(&scratch->appearing) = body;
            body->due = true;
        } else {
            body->due =
                body->sent->round == round ? body->sent->next != NULL : self->format->differs(self, body);
        }
        any |= body->due;
    }
    return any;
}

// Returns whether there were any.
static bool write_updates(feed *self, buffer *out) {
    uint64_t since = self->described;
    self->described = sim_description_version(self->scratch->world);
    for (size_t i = 0; self->described != since && i < self->bodies.count; i++) {
        const replica *body = &self->bodies.items[i];
        const buffer *description = &body->entity->description;
        if (body->known && body->entity->version > since)
            frame_append_field(out, FIELD_UPDATED_BODIES, description->data, description->size);
    }
    return out->size > 0;
}

bool feed_describe_instance(const feed *self, const replica *body, pb_instance *out) {
    if (!self->encoding.prefabs || !sim_body_prefab(body->entity))
        return false;
    *out = *PB_NEW(instance, .id = body->id, .prefab = sim_body_prefab(body->entity),
                   .name = body->entity->name);
    if (sim_body_has_own_team(body->entity))
        PB_SET(out, team, sim_body_team(body->entity));
    return true;
}

size_t feed_addition_size(const feed *self, const replica *body) {
    pb_instance instance;
    return feed_describe_instance(self, body, &instance) ? protobuf_c_message_get_packed_size(&instance.base)
                                                         : body->entity->description.size;
}

static void write_addition(const feed *self, replica *body, buffer *out) {
    pb_instance instance;
    body->known = true;
    if (body->in_roster)
        return;
    if (feed_describe_instance(self, body, &instance)) {
        frame_begin_field(out, FIELD_ADDED_INSTANCES, protobuf_c_message_get_packed_size(&instance.base));
        message_encode(out, &instance.base);
    } else {
        frame_append_field(out, FIELD_ADDED_BODIES, body->entity->description.data,
                           body->entity->description.size);
    }
}

static void write_prefabs(const feed *self, buffer *out) {
    for (size_t i = 0; i < sim_prefab_count(self->scratch->world); i++) {
        const sim_entity *each = sim_prefab_at(self->scratch->world, i);
        if (!viewpoint_is_limited(&self->view) || sim_prefab_visibility(each) != PB_VISIBILITY_NOBODY)
            frame_append_field(out, FIELD_PREFABS, each->description.data, each->description.size);
    }
}

// A roster leaves most snapshots with one field, and protobuf-c would go through all the others twice.
static void write_message(const feed *self, const pb_snapshot *message, buffer *out) {
    if (self->encoding.compact > 1 && !message->full && !message->paused &&
        message->n_teleported + message->n_removed_joints + message->n_removed_pendulums == 0)
        frame_append_field(out, FIELD_COMPACT, message->compact.data, message->compact.len);
    else
        message_encode(out, &message->base);
}

// Encoded messages merge when they are put end to end, so the descriptions that the world keeps encoded
// are only copied. Returns whether a joint or a pendulum came or went, or a property or a character's state
// changed.
static bool encode(feed *self, bool keyframe, buffer *out) {
    feed_scratch *scratch = self->scratch;
    pb_snapshot message = PB_SNAPSHOT_INIT;
    message.tick = self->tick;
    message.paused = self->paused;
    message.full = keyframe || self->version == 0;
    if (!message.full) {
        message.removed_bodies = scratch->destroyed.items;
        message.n_removed_bodies = scratch->destroyed.count;
        message.left_bodies = scratch->left.items;
        message.n_left_bodies = scratch->left.count;
    }
    if (message.full && self->encoding.prefabs)
        write_prefabs(self, out);
    self->format->write(self, keyframe, &message, out);
    bool changed = property_changes_write(self, keyframe, out);
    scratch->teleported.count = 0;
    for (size_t i = 0; i < scratch->appearing.count; i++) {
        replica *body = scratch->appearing.items[i];
        if (feed_adds(body, keyframe)) {
            write_addition(self, body, out);
            if (self->follows_reset && self->version == 0)
                *ARRAY_PUSH(&scratch->teleported) = body->id;
        } else if (body->teleported && body->due) {
            *ARRAY_PUSH(&scratch->teleported) = body->id;
            body->teleported = false;
        }
    }
    message.teleported = scratch->teleported.items;
    message.n_teleported = scratch->teleported.count;
    changed |= constraints_write(self, keyframe, &message, out);
    changed |= self->has_characters && character_states_write(self, keyframe, out);
    write_message(self, &message, out);
    return changed;
}

// Credit that goes unused is kept for one more snapshot, and no longer.
static double credit_now(const feed *self) {
    const sim *world = self->scratch->world;
    double seconds = (double)(sim_tick(world) - self->tick) / sim_settings_of(world)->tick_rate;
    return lesser(self->credit + self->interest.budget * seconds,
                  2.0 * self->interest.budget / self->interest.rate);
}

void feed_forget_first(feed *self) {
    if (self->base > 0)
        return;
    shared_buffer_release(self->changes);
    self->changes = NULL;
}

bool feed_advance(feed *self, bool complete) {
    feed_scratch *scratch = self->scratch;
    bool budgeted = self->interest.budget > 0 && !complete && self->version > 0;
    if (budgeted && credit_now(self) <= 0)
        return false;
    self->credit = budgeted ? credit_now(self) : 0;
    bool differs = self->version == 0 || self->tick != sim_tick(scratch->world) ||
                   self->paused != sim_is_paused(scratch->world);
    self->last_tick = self->tick;
    self->tick = sim_tick(scratch->world);
    self->paused = sim_is_paused(scratch->world);

    self->shares_states = self->view.player && interest_is_shareable(&self->interest);
    if (self->rebuilds != sim_rebuilds(scratch->world))
        find_entities(self);
    if (self->described != sim_description_version(scratch->world))
        doubt_visibilities(self);
    gather(self);
    note_teleports(self);
    differs |= mark_due(self) || scratch->destroyed.count + scratch->left.count > 0;
    if (budgeted)
        budget_trim(self);
    feed_forget_first(self);
    buffer *out = shared_buffer_renew(&self->changes);
    differs |= write_updates(self, out);
    differs |= encode(self, false, out);
    if (budgeted) // A description that is larger than a second's budget costs only that second.
        self->credit = greater(self->credit - (double)out->size, -(double)self->interest.budget);
    self->base = self->version;
    self->version += differs;
    return true;
}

shared_buffer *feed_keyframe(feed *self) {
    if (self->keyframe_version == self->version)
        return self->keyframe;
    self->scratch->appearing.count = 0;
    for (size_t i = 0; i < self->bodies.count; i++)
        *ARRAY_PUSH(&self->scratch->appearing) = &self->bodies.items[i];
    encode(self, true, shared_buffer_renew(&self->keyframe));
    self->keyframe_version = self->version;
    return self->keyframe;
}
