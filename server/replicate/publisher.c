#include "publisher.h"

#include "frame.h"

static void note_secrets(publisher *self) {
    sim_secrets now = sim_secrets_of(self->world);
    self->scratch.secrets.bodies |= now.bodies;
    self->scratch.secrets.by_sight |= now.by_sight;
    self->scratch.secrets.properties |= now.properties;
}

static void note_removal(void *context, const sim_entity *doomed) {
    publisher *self = context;
    note_secrets(self);
    if (!LIST_EMPTY(&self->readers))
        remains_add(&self->scratch.remains, self->world, doomed, self->scratch.secrets.bodies);
}

static void note_expiry(void *context, const remains *last) {
    publisher *self = context;
    reader *each;
    LIST_FOREACH (each, &self->readers, link) {
        feed_note_remains(each->source, last);
    }
}

void publisher_init(publisher *self, sim *world, unsigned phase) {
    const sim_settings *settings = sim_settings_of(world);
    *self = (publisher){.world = world, .scratch.world = world, .phase = phase};
    self->scratch.remains.observer = (remains_observer){note_expiry, self};
    compact_scale_init(&self->scratch.scale, settings->precision, settings->tick_rate);
    sim_observe_removals(world, (sim_removal_observer){note_removal, self});
}

void publisher_free(publisher *self) {
    feed_scratch *scratch = &self->scratch;
    sim_observe_removals(self->world, (sim_removal_observer){0});
    remains_free(&scratch->remains);
    sent_pool_free(&scratch->states);
    free(scratch->teleported.items);
    buffer_free(&scratch->entry);
    interest_scratch_free(&scratch->search);
    free(scratch->arrivals.items);
    free(scratch->appearing.items);
    free(scratch->destroyed.items);
    free(scratch->left.items);
    for (int kind = 0; kind < CONSTRAINT_KINDS; kind++)
        free(scratch->removed_constraints[kind].items);
    free(scratch->ids.items);
    free(scratch->asleep.items);
    free(scratch->constraints.items);
    free(scratch->waiting.items);
    free(scratch->columns.items);
    free(scratch->instances.items);
    buffer_free(&scratch->bits);
}

static uint32_t world_rate(const publisher *self) {
    return sim_settings_of(self->scratch.world)->snapshot_rate;
}

static viewpoint view_of(const publisher *self, const reader *client) {
    viewpoint whole = viewpoint_of(self->world, client->profile.role, client->profile.player);
    return viewpoint_simplify(whole, self->world, self->scratch.secrets);
}

static bool can_share(const interest *wanted, viewpoint view) {
    return interest_is_shareable(wanted) && !view.player;
}

static bool is_usual(const publisher *self, const feed *source) {
    return source->shared && source->interest.rate == world_rate(self);
}

static feed *find_shared(const publisher *self, const reader *client, viewpoint view) {
    const encoding *how = &client->profile.encoding;
    feed *each;
    LIST_FOREACH (each, &self->shared, link) {
        if (each->encoding.compact == how->compact && each->encoding.prefabs == how->prefabs &&
            each->interest.rate == client->interest.rate && viewpoint_equals(&each->view, &view))
            break;
    }
    return each;
}

static feed *share(publisher *self, feed *source) {
    source->shared = true;
    LIST_INSERT_HEAD(&self->shared, source, link);
    return source;
}

// For a reader that is ready to start afresh.
static feed *feed_for(publisher *self, const reader *client, viewpoint view) {
    feed *found = can_share(&client->interest, view) ? find_shared(self, client, view) : NULL;
    if (found)
        return found;
    found = feed_create(&self->scratch, client->profile.encoding, &client->interest, view);
    return can_share(&client->interest, view) ? share(self, found) : found;
}

static void release(publisher *self, feed *source) {
    if (!source || --source->readers > 0)
        return;
    self->unusual_feeds -= !is_usual(self, source);
    if (source->shared)
        LIST_REMOVE(source, link);
    feed_destroy(source);
}

static void switch_to(publisher *self, reader *client, feed *source) {
    if (source->readers++ == 0) {
        source->phase = interest_is_shareable(&source->interest) ? self->phase : self->next_phase++;
        self->unusual_feeds += !is_usual(self, source);
    }
    release(self, client->source);
    client->source = source;
}

static void restart(publisher *self, reader *client, viewpoint view) {
    feed *source = feed_for(self, client, view);
    client->version = source == client->source ? client->version : 0;
    switch_to(self, client, source);
}

static void stay_apart(const publisher *self, reader *client) {
    client->apart_until = sim_tick(self->world) + sim_settings_of(self->world)->tick_rate;
}

// A feed of its own starts from what the reader knows, so that it can be told what leaves its view. That
// takes a reader which has missed no snapshot.
static bool part(publisher *self, reader *client, viewpoint view) {
    if (client->version == 0 || client->version != client->source->version)
        return false;
    switch_to(self, client, feed_fork(client->source, &client->interest, view));
    stay_apart(self, client);
    return true;
}

static void part_if_wanted(publisher *self, reader *client) {
    const feed *source = client->source;
    if (source->shared &&
        (!interest_is_shareable(&client->interest) || client->interest.rate != source->interest.rate))
        part(self, client, source->view);
}

void publisher_add(publisher *self, reader *newcomer, reader_profile profile, const interest *wanted) {
    profile.encoding.prefabs &= sim_prefab_count(self->world) > 0;
    *newcomer = (reader){.profile = profile, .interest = *wanted};
    LIST_INSERT_HEAD(&self->readers, newcomer, link);
    note_secrets(self);
    restart(self, newcomer, view_of(self, newcomer));
}

void publisher_remove(publisher *self, reader *leaver) {
    LIST_REMOVE(leaver, link);
    release(self, leaver->source);
    leaver->source = NULL;
}

// All let go first, or one would find another's old feed to share.
void publisher_start_over(publisher *self) {
    reader *each;
    LIST_FOREACH (each, &self->readers, link) {
        release(self, each->source);
        each->source = NULL;
    }
    note_secrets(self);
    LIST_FOREACH (each, &self->readers, link) {
        feed *source = feed_for(self, each, view_of(self, each));
        source->follows_reset = true;
        each->version = 0;
        switch_to(self, each, source);
    }
}

void publisher_set_interest(publisher *self, reader *client, const interest *wanted) {
    feed *source = client->source;
    client->interest = *wanted;
    if (interest_is_shareable(wanted) && !viewpoint_is_limited(&source->view)) {
        restart(self, client, source->view);
    } else if (source->shared) {
        part_if_wanted(self, client);
    } else {
        vec2 anchored_at = source->interest.imposed.center; // in case what it followed is gone
        source->interest = *wanted;
        source->interest.imposed.center = anchored_at;
        stay_apart(self, client);
    }
}

void publisher_hold(publisher *self, reader *client) {
    if (client->source->shared && viewpoint_is_limited(&client->source->view))
        part(self, client, client->source->view);
}

// This comes before any feed advances, as a shared one would then hold what the reader may no longer see.
static void review(publisher *self, reader *client) {
    viewpoint view = view_of(self, client);
    feed *source = client->source;
    if (viewpoint_equals(&view, &source->view))
        return;
    if (!source->shared) {
        source->view = view;
        stay_apart(self, client);
    } else if (!part(self, client, view)) {
        restart(self, client, view);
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
    self->scratch.round++;
    self->periodic = periodic;
    reader *each;
    if (publisher_has_secrets(self)) {
        LIST_FOREACH (each, &self->readers, link) {
            feed_prefetch(each->source);
        }
    }
    sent_pool_begin_round(&self->scratch.states);
    remains_expire(&self->scratch.remains, self->world);
    note_secrets(self);
    if (!publisher_has_secrets(self))
        return;
    LIST_FOREACH (each, &self->readers, link) {
        review(self, each);
    }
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

static bool advance(const publisher *self, feed *source, bool complete) {
    if (source->round != self->scratch.round &&
        (!is_due(self, source) || !feed_advance(source, complete || !self->periodic)))
        return false;
    source->round = self->scratch.round;
    return true;
}

// Call when the reader's own feed has just advanced. Joining another takes a full snapshot, so that waits for
// a round in which there is nothing to say that a full one cannot.
static void rejoin_if_able(publisher *self, reader *client) {
    feed *own = client->source;
    if (!can_share(&own->interest, own->view) || sim_tick(self->world) < client->apart_until)
        return;
    own->phase = self->phase;
    feed *common = find_shared(self, client, own->view);
    if (!common) {
        self->unusual_feeds -= is_usual(self, share(self, own));
    } else if (self->scratch.left.count + self->scratch.teleported.count == 0 &&
               advance(self, common, true)) {
        client->version = 0;
        switch_to(self, client, common);
    }
}

shared_buffer *publisher_take(publisher *self, reader *client, uint32_t last_input, buffer *out) {
    // A keyframe has the present properties of every body, so none may be waiting for the budget.
    if (!advance(self, client->source, client->version == 0))
        return NULL;
    if (!client->source->shared && publisher_has_secrets(self))
        rejoin_if_able(self, client);
    feed *source = client->source;
    if (client->version == source->version && client->last_input == last_input)
        return NULL;

    // The caller gets a count of its own, as parting may destroy the feed.
    bool follows = client->version == source->base && source->changes;
    shared_buffer *body = shared_buffer_retain(follows ? source->changes : feed_keyframe(source));
    if (!source->shared)
        feed_forget_first(source);
    size_t size_before = out->size;
    append_header(out, last_input, body->bytes.size);
    source->credit -= (double)(out->size - size_before);
    client->version = source->version;
    client->last_input = last_input;
    part_if_wanted(self, client);
    return body;
}

void reader_set_seat(reader *self, uint32_t seat) {
    self->interest.seat = seat;
    if (!self->source->shared)
        self->source->interest.seat = seat;
}

bool reader_is_settled(const reader *self) {
    return self->version == self->source->version && self->source->round != 0 &&
           !self->source->has_posthumous;
}

bool reader_sees(const reader *self, uint32_t id) {
    const feed_scratch *scratch = self->source->scratch;
    if (interest_has_area(&self->interest) && !feed_find(self->source, id))
        return false;
    if (!scratch->secrets.bodies && !sim_secrets_of(scratch->world).bodies)
        return true;
    viewpoint view = viewpoint_of(scratch->world, self->profile.role, self->profile.player);
    const sim_entity *body = sim_body_with_id(scratch->world, id);
    body = body ? body : remains_find(&scratch->remains, scratch->world, id);
    return body ? viewpoint_sees(&view, scratch->world, body, feed_find(self->source, id))
                : !viewpoint_is_limited(&view);
}

void publisher_describe(publisher *self, const id_list *only, buffer *out) {
    feed *once = feed_create(&self->scratch, (encoding){0}, &(interest){.only = only}, (viewpoint){0});
    feed_advance(once, true);
    buffer_append(out, once->changes->bytes.data, once->changes->bytes.size);
    feed_destroy(once);
}
