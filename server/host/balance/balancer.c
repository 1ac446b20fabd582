#include "balancer.h"

#include "log.h"
#include "migration.h"
#include "policy.h"

#include <string.h>

enum {
    REST_MS = 10000,                    // for which a world that has moved stays where it is
    UNDER_WAY_MS = 3 * HOUSEKEEPING_MS, // after a move
    MOST_MOVES = 8,                     // in a round; the loads are measured again before any more
};

#define KEPT 0.6 // of what was measured before, in each round

// The cost of a tick is averaged, and not that of a second, so that a world that has fallen behind shows what
// it needs and not what it got. One that has just started counts as having cost nothing until then, as a
// first tick is slow. A paused one has no load, because steps give way to ticks.
static void update_load(room *self, double cost) {
    const double rate = self->settings.tick_rate, most = 1000;
    if (!self->timer.running || self->recent.ticks == 0) {
        self->recent.cost = 0;
        self->recent.ticks = rate * HOUSEKEEPING_MS / 1e3 / (1 - KEPT);
    }
    if (self->timer.running) {
        self->recent.cost = KEPT * self->recent.cost + cost;
        self->recent.ticks = KEPT * self->recent.ticks + (double)self->timer.ticks;
    }
    double load = self->recent.cost / 1e9 / self->recent.ticks * rate;
    self->status.load = (unsigned)ceil(1e6 * lesser(load, most));
}

// Timing each read and write would add to its cost. So the processor time that neither ticks nor turns
// account for is divided equally among the services of sockets. Ticks are timed by the wall clock, and are
// scaled down if that includes what other programs took.
void balancer_measure(worker *home) {
    uint64_t cpu = 1000 * load_read_clock(CLOCK_THREAD_CPUTIME_ID), ticked = home->ticker.tick_time.sum;
    double beyond_turns = greater((double)(cpu - home->cpu_then) - (double)home->ticker.requests.spent, 0);
    double in_ticks = (double)(ticked - home->ticked_then);
    double tick_scale = in_ticks > beyond_turns ? beyond_turns / in_ticks : 1;
    double per_service =
        home->services > 0 ? greater(beyond_turns - in_ticks, 0) / (double)home->services : 0;
    room *each;
    LIST_FOREACH (each, &home->rooms, link) {
        update_load(each, tick_scale * (double)each->timer.spent + (double)each->shares.whole.spent +
                              per_service * (double)each->services);
        room_clear_usage(each);
    }
    home->cpu_then = cpu;
    home->ticked_then = ticked;
    home->ticker.requests.spent = home->services = 0;
}

typedef struct {
    uint64_t now; // ms on the monotonic clock
    ARRAY(policy_world) worlds;
    name_list names; // of the same
    arena memory;
    bool under_way;
} survey;

static bool has_moved_within(const room *each, uint64_t milliseconds, uint64_t now) {
    return each->moved_at != 0 && now < each->moved_at + milliseconds;
}

static void add_to_survey(void *context, const room *each) {
    survey *self = context;
    const worker *place = each->destination ? each->destination : each->home;
    *ARRAY_PUSH(&self->worlds) =
        (policy_world){place->index, each->status.load / 1e6,
                       !each->destination && !has_moved_within(each, REST_MS, self->now)};
    *ARRAY_PUSH(&self->names) = arena_copy(&self->memory, each->name, strlen(each->name) + 1);
    self->under_way |= has_moved_within(each, UNDER_WAY_MS, self->now);
}

// Brings the survey up to date too, for the next choice.
static void make_move(directory *worlds, survey *found, const policy_move *move) {
    policy_world *world = &found->worlds.items[move->world];
    const char *name = found->names.items[move->world];
    worker *destination = &worlds->context->workers[move->to];
    world->movable = false;
    if (!migration_start(worlds, name, destination))
        return;
    load_meter_promise(&destination->load, world->load);
    log_info("world \"%s\" (%.1f%% load) moves from worker %zu (%.0f%%) to worker %zu (%.0f%%)", name,
             100 * world->load, world->worker, 100 * move->from_load, move->to, 100 * move->to_load);
    world->worker = move->to;
}

void balancer_act(directory *worlds) {
    const server_context *context = worlds->context;
    unsigned workers = context->options.workers;
    if (workers < 2)
        return;
    survey found = {.now = uv_hrtime() / 1000000};
    directory_visit(worlds, add_to_survey, &found);
    bool *stalled = arena_alloc(&found.memory, workers * sizeof *stalled);
    for (unsigned i = 0; i < workers; i++)
        stalled[i] = worker_is_stalled(&context->workers[i]);
    policy_input input = {.worlds = found.worlds.items,
                          .world_count = found.worlds.count,
                          .stalled = stalled,
                          .worker_count = workers,
                          .threshold = load_busy_threshold(context->options.max_load / 100.0),
                          .under_way = found.under_way};
    policy_move move;
    for (int moves = 0; moves < MOST_MOVES && policy_choose(&input, &move); moves++) {
        make_move(worlds, &found, &move);
        input.under_way = true;
    }
    free(found.worlds.items);
    free((void *)found.names.items);
    arena_free(&found.memory);
}
