#include "publisher.h"

#include "frame.h"

void publisher_init(publisher *self, const sim *world, unsigned phase) {
    const sim_settings *settings = sim_settings_of(world);
    *self = (publisher){.scratch.world = world, .phase = phase};
    compact_scale_init(&self->scratch.scale, settings->precision, settings->tick_rate);
}

void publisher_free(publisher *self) {
    feed_scratch *scratch = &self->scratch;
    free(scratch->hits.items);
    free(scratch->destroyed.items);
    free(scratch->left.items);
    for (int kind = 0; kind < CONSTRAINT_KINDS; kind++)
        free(scratch->removed_constraints[kind].items);
    free(scratch->ids.items);
    free(scratch->asleep.items);
    free(scratch->constraints.items);
    free(scratch->waiting.items);
    free(scratch->columns.items);
    buffer_free(&scratch->bits);
}

static uint32_t world_rate(const publisher *self) {
    return sim_settings_of(self->scratch.world)->snapshot_rate;
}

static bool is_usual(const publisher *self, const feed *source) {
    return interest_is_shareable(&source->interest) && source->interest.rate == world_rate(self);
}

static feed *shared_feed(publisher *self, const reader *client) {
    feed *each;
    LIST_FOREACH (each, &self->shared, link) {
        if ((each->format == &compact_format) == client->compact &&
            each->interest.rate == client->interest.rate)
            return each;
    }
    each = feed_create(&self->scratch, client->compact, &(interest){.rate = client->interest.rate});
    LIST_INSERT_HEAD(&self->shared, each, link);
    return each;
}

static void switch_to(publisher *self, reader *client, feed *source) {
    if (source->readers++ == 0) {
        source->phase = interest_is_shareable(&source->interest) ? self->phase : self->next_phase++;
        self->unusual_feeds += !is_usual(self, source);
    }
    if (client->source)
        publisher_remove(self, client);
    client->source = source;
}

void publisher_remove(publisher *self, reader *leaver) {
    feed *source = leaver->source;
    leaver->source = NULL;
    if (--source->readers > 0)
        return;
    self->unusual_feeds -= !is_usual(self, source);
    if (interest_is_shareable(&source->interest))
        LIST_REMOVE(source, link);
    feed_destroy(source);
}

static bool wants_own_feed(const reader *self) {
    return !interest_is_shareable(&self->interest) && interest_is_shareable(&self->source->interest);
}

// A feed of its own starts from what the reader knows, so that it can be told what leaves its area. One
// that has missed snapshots therefore catches up first.
static void part_if_able(publisher *self, reader *client) {
    if (!wants_own_feed(client) || client->version == 0 || client->version != client->source->version)
        return;
    switch_to(self, client, feed_fork(client->source, &client->interest));
}

void publisher_add(publisher *self, reader *newcomer, bool compact, const interest *wanted) {
    *newcomer = (reader){.compact = compact, .interest = *wanted};
    switch_to(self, newcomer,
              interest_is_shareable(wanted) ? shared_feed(self, newcomer)
                                            : feed_create(&self->scratch, compact, wanted));
}

void publisher_set_interest(publisher *self, reader *client, const interest *wanted) {
    client->interest = *wanted;
    if (interest_is_shareable(wanted)) {
        feed *source = shared_feed(self, client);
        client->version = source == client->source ? client->version : 0;
        switch_to(self, client, source);
    } else if (wants_own_feed(client)) {
        part_if_able(self, client);
    } else {
        interest *own = &client->source->interest;
        vec2 anchored_at = own->imposed.center; // in case what it followed is gone
        *own = *wanted;
        own->imposed.center = anchored_at;
    }
}

// Picks `rate` of each second's ticks, as evenly as they go.
static bool is_snapshot_tick(const publisher *self, unsigned phase, uint32_t rate) {
    uint32_t tick_rate = sim_settings_of(self->scratch.world)->tick_rate;
    return (sim_tick(self->scratch.world) + phase) % tick_rate * rate % tick_rate < rate;
}

bool publisher_is_due(const publisher *self) {
    return self->unusual_feeds > 0 || is_snapshot_tick(self, self->phase, world_rate(self));
}

void publisher_begin(publisher *self, bool periodic) {
    self->round++;
    self->periodic = periodic;
}

static bool is_due(const publisher *self, const feed *source) {
    return !self->periodic ||
           is_snapshot_tick(self, source->phase,
                            source->version == 0 ? world_rate(self) : source->interest.rate);
}

static void append_header(buffer *out, uint32_t last_input, size_t body_size) {
    size_t size = body_size + (last_input ? 1 + frame_varint_size(last_input) : 0);
    frame_append_varint(out, frame_field_size(PB_SERVER_MESSAGE_KIND_SNAPSHOT, size));
    frame_begin_field(out, PB_SERVER_MESSAGE_KIND_SNAPSHOT, size);
    if (last_input) {
        frame_append_varint(out, FIELD_LAST_INPUT << 3 | PROTOBUF_C_WIRE_TYPE_VARINT);
        frame_append_varint(out, last_input);
    }
}

shared_buffer *publisher_take(publisher *self, reader *client, uint32_t last_input, buffer *out) {
    feed *source = client->source;
    if (source->round != self->round && (!is_due(self, source) || !feed_advance(source, !self->periodic)))
        return NULL;
    source->round = self->round;
    if (client->version == source->version && client->last_input == last_input)
        return NULL;

    // The caller gets a count of its own, as parting may destroy the feed.
    shared_buffer *body =
        shared_buffer_retain(client->version == source->base ? source->changes : feed_keyframe(source));
    size_t size_before = out->size;
    append_header(out, last_input, body->bytes.size);
    source->credit -= (double)(out->size - size_before);
    client->version = source->version;
    client->last_input = last_input;
    part_if_able(self, client);
    return body;
}

void reader_set_seat(reader *self, uint32_t seat) {
    self->interest.seat = seat;
    if (!interest_is_shareable(&self->source->interest))
        self->source->interest.seat = seat;
}

bool reader_is_settled(const reader *self) {
    return self->version == self->source->version && self->source->round != 0;
}

bool reader_sees(const reader *self, uint32_t id) {
    return !interest_has_area(&self->interest) || feed_find(self->source, id);
}
