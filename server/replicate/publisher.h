// Decides what each reader of a world is sent, and when.
//
// Readers with one viewpoint, in one encoding and at one rate, share a feed, so their snapshots are encoded
// once. One with an area, a budget or a view that is its alone has a feed to itself, which simply waits while
// its reader is slow. Those with an area or a budget take turns over the ticks between snapshots, so that no
// one tick has to encode them all.

#pragma once

#include "feed.h"

// A client, and how it wants its snapshots.
typedef struct {
    encoding encoding;
    pb_role role;
    const sim_player *player; // null unless it is one
} reader_profile;

typedef struct reader {
    feed *source;
    uint64_t version; // of its source, that it has been sent
    interest interest;
    uint32_t last_input; // as last sent
    reader_profile profile;
    uint64_t apart_until; // the tick before which it does not go back to a shared feed
    LIST_ENTRY(reader) link;
} reader;

typedef struct {
    sim *world;
    feed_scratch scratch;
    LIST_HEAD(, feed) shared;
    LIST_HEAD(, reader) readers;
    unsigned phase, next_phase; // ticks by which the shared feeds, and the next of the others, run ahead
    size_t unusual_feeds;       // The usual kind is shared, and at the world's rate.
    bool periodic;
} publisher;

// Worlds with different phases have their snapshots on different ticks.
void publisher_init(publisher *self, sim *world, unsigned phase);
void publisher_free(publisher *self); // It must have no readers left.

void publisher_add(publisher *self, reader *newcomer, reader_profile profile, const interest *wanted);
void publisher_remove(publisher *self, reader *leaver);
void publisher_set_interest(publisher *self, reader *client, const interest *wanted);
void reader_set_seat(reader *self, uint32_t seat);

// Call once the world has been reset. Each reader's next snapshot is a full one.
void publisher_start_over(publisher *self);

// Whether the tick that has just been stepped needs a round.
bool publisher_is_due(const publisher *self);

// Call before a round in which the reader will not be asked. A player would otherwise catch up by a full
// snapshot, which cannot say whether a body has left its sight or has been destroyed.
void publisher_hold(publisher *self, reader *client);

static inline bool publisher_has_secrets(const publisher *self) {
    return self->scratch.secrets.bodies || self->scratch.secrets.properties;
}

// Starts a round of snapshots, during which the world must not change. A periodic one follows a step. In any
// other, the world has come to rest or just left it, and every reader is told all, whatever its rate or
// budget.
void publisher_begin(publisher *self, bool periodic);

// Returns the body of the reader's snapshot, to be released, having appended the start of its frame to
// `out`. Returns NULL if none is due, or there is nothing to tell.
// A reader that is not asked misses nothing for good.
shared_buffer *publisher_take(publisher *self, reader *client, uint32_t last_input, buffer *out);

// Whether the reader has all that its feed has, that feed has had a look at the world, and no body in it is
// gone.
bool reader_is_settled(const reader *self);

// Whether the body was in the reader's area at its last snapshot, and is not hidden from it now. For one that
// has just been destroyed, "now" is then.
bool reader_sees(const reader *self, uint32_t id);

// Appends a full, plain snapshot for a backend: of the bodies in `only`, by rising id, or if that is null of
// all.
void publisher_describe(publisher *self, const id_list *only, buffer *out);
