// Chooses what goes first when not everything fits.
//
// A body that has something to say gains urgency with every snapshot that leaves it out. The nearest and
// fastest gains 64 times as much as the farthest and slowest, and no more, so each gets its turn.

#include "feed.h"

#include "sorted.h"

#define NEAR 8.0 // m, at which nearness counts for half
#define FAST 5.0 // m/s, likewise

static double importance(const replica *body, const vec2 *focus) {
    sim_state state = sim_watched_state(body->watch);
    vec2 offset = focus ? vec2_sub(vec2_of(state.x, state.y), *focus) : vec2_of(0, 0);
    double speed = vec2_length(vec2_of(state.velocity_x, state.velocity_y));
    return (1 + 15 / (1 + vec2_dot(offset, offset) / (NEAR * NEAR))) * (1 + 3 * speed / (speed + FAST));
}

static int most_urgent_first(const void *a, const void *b) {
    const waiting_body *first = a, *second = b;
    return first->urgency != second->urgency ? ORDER_OF(second->urgency, first->urgency)
                                             : ORDER_OF(first->body->id, second->body->id);
}

static double cost_of(const feed *self, const replica *body) {
    return self->format->cost(self, body) + (body->known ? 0 : (double)feed_addition_size(self, body));
}

void budget_trim(feed *self) {
    feed_scratch *scratch = self->scratch;
    vec2 focus;
    bool has_focus = interest_focus(&self->interest, scratch->world, &focus);
    double room = self->credit;
    scratch->waiting.count = 0;
    for (size_t i = 0; i < self->bodies.count; i++) {
        replica *body = &self->bodies.items[i];
        if (body->due && body->id == self->interest.seat) { // A player's own body never waits.
            room -= cost_of(self, body);
        } else if (body->due) {
            float urgency = body->extras ? body->extras->urgency : 0;
            urgency += (float)importance(body, has_focus ? &focus : NULL);
            body->due = false;
            *ARRAY_PUSH(&scratch->waiting) = (waiting_body){urgency, body};
        }
    }

    // The first always goes, and the last may overshoot, which later snapshots pay for.
    ARRAY_SORT(&scratch->waiting, most_urgent_first);
    for (size_t i = 0; i < scratch->waiting.count; i++) {
        replica *body = scratch->waiting.items[i].body;
        if (i > 0 && room <= 0) {
            replica_extras_of(body)->urgency = scratch->waiting.items[i].urgency;
            continue;
        }
        room -= cost_of(self, body);
        body->due = true;
        if (body->extras)
            body->extras->urgency = 0;
    }
}
