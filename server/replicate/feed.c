#include "feed.h"

#include "characters.h"
#include "frame.h"
#include "message.h"
#include "sorted.h"

#include <string.h>

feed *feed_create(feed_scratch *scratch, bool compact, const interest *wanted) {
    feed *self = alloc(sizeof *self);
    self->scratch = scratch;
    self->format = compact ? &compact_format : &plain_format;
    self->interest = *wanted;
    return self;
}

feed *feed_fork(const feed *original, const interest *wanted) {
    feed *self = feed_create(original->scratch, original->format == &compact_format, wanted);
    self->tick = original->tick;
    self->paused = original->paused;
    self->has_characters = original->has_characters;
    self->version = original->version;
    self->described = original->described;
    self->rebuilds = original->rebuilds;
    for (size_t i = 0; i < original->bodies.count; i++) {
        replica *copy = ARRAY_PUSH(&self->bodies);
        *copy = original->bodies.items[i];
        if (copy->vehicle)
            copy->vehicle = memcpy(alloc(sizeof *copy->vehicle), copy->vehicle, sizeof *copy->vehicle);
    }
    for (int kind = 0; kind < CONSTRAINT_KINDS; kind++) {
        for (size_t i = 0; i < original->constraints[kind].count; i++)
            *ARRAY_PUSH(&self->constraints[kind]) = original->constraints[kind].items[i];
    }
    return self;
}

void feed_destroy(feed *self) {
    for (size_t i = 0; i < self->bodies.count; i++)
        free(self->bodies.items[i].vehicle);
    free(self->bodies.items);
    free(self->spare.items);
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

static void drop(feed_scratch *scratch, replica *body) {
    if (body->known) {
        id_list *fate = sim_body_with_id(scratch->world, body->id) ? &scratch->left : &scratch->destroyed;
        *ARRAY_PUSH(fate) = body->id;
    }
    free(body->vehicle);
}

static replica admit(feed *self, uint32_t id) {
    replica body = {.id = id, .entity = sim_body_with_id(self->scratch->world, id)};
    body.watch = sim_body_watch(body.entity);
    if (sim_body_is_vehicle(body.entity))
        body.vehicle = alloc(sizeof *body.vehicle);
    body.is_character = sim_body_is_character(body.entity);
    self->has_characters |= body.is_character;
    return body;
}

// One that has no entity is about to be dropped.
static void find_entities(feed *self) {
    const sim *world = self->scratch->world;
    self->rebuilds = sim_rebuilds(world);
    for (size_t i = 0; i < self->bodies.count; i++) {
        replica *body = &self->bodies.items[i];
        if ((body->entity = sim_body_with_id(world, body->id)))
            body->watch = sim_body_watch(body->entity);
    }
}

// Merges what is in the area now into the feed's bodies. One in the margin stays, but does not enter.
static void gather(feed *self) {
    feed_scratch *scratch = self->scratch;
    bool everything = !interest_has_area(&self->interest);
    uint64_t version = everything ? sim_bodies_version(scratch->world) : 0;
    scratch->destroyed.count = scratch->left.count = 0;
    if (everything && version == self->gathered)
        return;
    self->gathered = version;
    if (!everything)
        interest_search(&self->interest, scratch->world, &scratch->hits);
    size_t count = everything ? sim_body_count(scratch->world) : scratch->hits.count, next = 0;

    replica_list old = self->bodies, now = self->spare;
    now.count = 0;
    ARRAY_RESERVE(&now, count);
    for (size_t i = 0; i < count; i++) {
        area_hit seen =
            everything ? (area_hit){sim_body_at(scratch->world, i)->id, true} : scratch->hits.items[i];
        while (next < old.count && old.items[next].id < seen.id)
            drop(scratch, &old.items[next++]);
        if (next < old.count && old.items[next].id == seen.id)
            now.items[now.count++] = old.items[next++];
        else if (seen.inside)
            now.items[now.count++] = admit(self, seen.id);
    }
    while (next < old.count)
        drop(scratch, &old.items[next++]);
    self->bodies = now;
    self->spare = old;
}

static bool mark_due(feed *self) {
    bool any = false;
    for (size_t i = 0; i < self->bodies.count; i++) {
        replica *body = &self->bodies.items[i];
        body->due = !body->known || self->format->differs(self, body);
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

// Encoded messages merge when they are put end to end, so the descriptions that the world keeps encoded
// are only copied. Returns whether a joint or a pendulum came or went, or a character's state changed.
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
    self->format->write(self, keyframe, &message, out);
    for (size_t i = 0; i < self->bodies.count; i++) {
        replica *body = &self->bodies.items[i];
        if (keyframe ? body->known : body->due && !body->known) {
            const buffer *description = &body->entity->description;
            frame_append_field(out, FIELD_ADDED_BODIES, description->data, description->size);
            body->known = true;
        }
    }
    bool changed = constraints_write(self, keyframe, &message, out);
    changed |= self->has_characters && character_states_write(self, keyframe, out);
    message_encode(out, &message.base);
    return changed;
}

// Credit that goes unused is kept for one more snapshot, and no longer.
static double credit_now(const feed *self) {
    const sim *world = self->scratch->world;
    double seconds = (double)(sim_tick(world) - self->tick) / sim_settings_of(world)->tick_rate;
    return lesser(self->credit + self->interest.budget * seconds,
                  2.0 * self->interest.budget / self->interest.rate);
}

bool feed_advance(feed *self, bool complete) {
    feed_scratch *scratch = self->scratch;
    bool budgeted = self->interest.budget > 0 && !complete && self->version > 0;
    if (budgeted && credit_now(self) <= 0)
        return false;
    self->credit = budgeted ? credit_now(self) : 0;
    bool differs = self->version == 0 || self->tick != sim_tick(scratch->world) ||
                   self->paused != sim_is_paused(scratch->world);
    self->tick = sim_tick(scratch->world);
    self->paused = sim_is_paused(scratch->world);

    if (self->rebuilds != sim_rebuilds(scratch->world))
        find_entities(self);
    gather(self);
    differs |= mark_due(self) || scratch->destroyed.count + scratch->left.count > 0;
    if (budgeted)
        budget_trim(self);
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
    if (self->keyframe_version != self->version)
        encode(self, true, shared_buffer_renew(&self->keyframe));
    self->keyframe_version = self->version;
    return self->keyframe;
}
