// Decides what each reader of a world is sent, and when.
//
// Readers of the whole world, in one format and at one rate, share a feed, so their snapshots are encoded
// once. One with an area or a budget has a feed to itself, which simply waits while its reader is slow.
// Those feeds take turns over the ticks between snapshots, so that no one tick has to encode them all.

#pragma once

#include "feed.h"

typedef struct {
    feed_scratch scratch;
    LIST_HEAD(, feed) shared;
    unsigned phase, next_phase; // ticks by which the shared feeds, and the next of the others, run ahead
    size_t unusual_feeds;       // The usual kind is shared, and at the world's rate.
    uint64_t round;
    bool periodic;
} publisher;

typedef struct {
    feed *source;
    uint64_t version; // of its source, that it has been sent
    interest interest;
    uint32_t last_input; // as last sent
    bool compact;
} reader;

// Worlds with different phases have their snapshots on different ticks.
void publisher_init(publisher *self, const sim *world, unsigned phase);
void publisher_free(publisher *self); // It must have no readers left.

void publisher_add(publisher *self, reader *newcomer, bool compact, const interest *wanted);
void publisher_remove(publisher *self, reader *leaver);
void publisher_set_interest(publisher *self, reader *client, const interest *wanted);
void reader_set_seat(reader *self, uint32_t seat);

// Whether the tick that has just been stepped needs a round.
bool publisher_is_due(const publisher *self);

// Starts a round of snapshots, during which the world must not change. A periodic one follows a step. In any
// other, the world has come to rest or just left it, and every reader is told all, whatever its rate or
// budget.
void publisher_begin(publisher *self, bool periodic);

// Returns the body of the reader's snapshot, to be released, having appended the start of its frame to
// `out`. Returns NULL if none is due, or there is nothing to tell.
// A reader that is not asked misses nothing for good.
shared_buffer *publisher_take(publisher *self, reader *client, uint32_t last_input, buffer *out);

// Whether the reader has all that its feed has, and that feed has had a look at the world.
bool reader_is_settled(const reader *self);

// Whether the body is in the reader's area, as of its last snapshot.
bool reader_sees(const reader *self, uint32_t id);
