// What readers were last sent of a body's state.
//
// Players who each have a view of their own still see mostly the same bodies, and were last sent the same of
// each. So their feeds hold one of these between them, and the first in a round to work out its record leaves
// that here for the rest.

#pragma once

#include "sim.h"

typedef struct sent_state {
    uint32_t id; // the body's
    uint32_t users;
    uint64_t round;          // for which the next three hold, or 0
    struct sent_state *next; // what the record makes of it, or null if the body has not changed
    uint64_t bits;
    size_t width; // bits; only up to BITS_MAX_WIDTH of them are kept
    union {
        sim_state plain;
        compact_body compact;
    };
} sent_state;

// Those of one world.
typedef struct {
    sent_state *spare;        // linked by `next`
    sent_state **latest;      // to be shared, by a hash of the id; it is no user of them
    ARRAY(sent_state *) held; // until the next round
} sent_pool;

void sent_pool_begin_round(sent_pool *self);
void sent_pool_trim(sent_pool *self); // Frees the states that nobody uses.
void sent_pool_free(sent_pool *self);
void sent_pool_recycle(sent_pool *pool, sent_state *self); // Call when it has lost its last user.

// Returns a state with that value, which others may have too. It lasts for the round.
sent_state *sent_state_share(sent_pool *pool, uint32_t id, const compact_body *value);

// Makes `*slot` a user of `state`, and no longer of the one that it had. Either may be null.
static inline void sent_state_assign(sent_pool *pool, sent_state **slot, sent_state *state) {
    if (state)
        state->users++;
    if (*slot && --(*slot)->users == 0)
        sent_pool_recycle(pool, *slot);
    *slot = state;
}

// Returns `*slot` to be changed, having made it a copy if it has other users, or a zeroed one if it is null.
sent_state *sent_state_edit(sent_pool *pool, sent_state **slot, uint32_t id);
