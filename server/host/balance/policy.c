#include "policy.h"

#include "alloc.h"

#include <math.h>

#define FULL 0.95 // the load from which a worker's ticks are about to be skipped

// These are parts of the threshold.
#define MARGIN 0.25
#define NEGLIGIBLE 0.05

typedef struct {
    double load;
    unsigned running;             // its worlds that have any load
    const policy_world *heaviest; // or null
} total;

// Many light worlds can make a worker busy. So a world is too light to be worth a move only if the load would
// be negligible with all of its worker's worlds as light. A full worker gives up even those.
static bool matters(const policy_input *in, const policy_world *world, const total *from) {
    return world->load * from->running > (from->load >= FULL ? 0 : NEGLIGIBLE * in->threshold);
}

// A world goes only to where it will be better off by a margin. So each move makes the loads more even, and
// for it to come back they must change by twice that margin.
//
// A worker's heaviest world stays. Moving the others can do as much, and it may be too heavy for any worker.
static bool is_worth_moving(const policy_input *in, const policy_world *world, const total *from,
                            const total *to) {
    double margin = MARGIN * in->threshold, after = to->load + world->load;
    bool busy = from->load >= in->threshold - (in->under_way ? margin : 0);
    bool harms_none = after <= FULL || to->load == 0;
    return world->movable && world != from->heaviest && busy && matters(in, world, from) && harms_none &&
           after <= from->load - margin;
}

static total *add_up(const policy_input *in) {
    total *totals = alloc(in->worker_count * sizeof *totals);
    for (size_t i = 0; i < in->world_count; i++) {
        const policy_world *world = &in->worlds[i];
        total *its = &totals[world->worker];
        its->load += world->load;
        its->running += world->load > 0;
        if (!its->heaviest || world->load > its->heaviest->load)
            its->heaviest = world;
    }
    return totals;
}

// Returns NULL if all have stalled.
static const total *least_loaded(const policy_input *in, const total *totals) {
    const total *least = NULL;
    for (size_t i = 0; i < in->worker_count; i++) {
        if (!in->stalled[i] && (!least || totals[i].load < least->load))
            least = &totals[i];
    }
    return least;
}

// The busiest worker that can be helped gives up the world that leaves the two most nearly equal.
bool policy_choose(const policy_input *in, policy_move *out) {
    total *totals = add_up(in);
    const total *to = least_loaded(in, totals);
    *out = (policy_move){0};
    double least_gap = INFINITY;
    for (size_t i = 0; to && i < in->world_count; i++) {
        const policy_world *world = &in->worlds[i];
        const total *from = &totals[world->worker];
        if (in->stalled[world->worker] || !is_worth_moving(in, world, from, to))
            continue;
        double gap = fabs(from->load - to->load - 2 * world->load);
        if (from->load > out->from_load || (from->load == out->from_load && gap < least_gap)) {
            *out = (policy_move){i, (size_t)(to - totals), from->load, to->load};
            least_gap = gap;
        }
    }
    free(totals);
    return least_gap < INFINITY;
}
