#include "swarm.h"

#include "job.h"
#include "monotonic.h"
#include "progress.h"

#include <math.h>

static const int stop_signals[] = {SIGINT, SIGTERM};

struct swarm {
    commons shared;
    uv_timer_t timer;
    uv_signal_t signals[COUNT_OF(stop_signals)];
    bool interrupted;
    bot *bots; // Neighbours are in different worlds, so that each world's turns are evenly spread.
    size_t count;
    double started, deadline; // s; there is no deadline while they gather
    uint64_t turn;            // the next, counted across all the bots
    progress line;
};

// The bots take turns, evenly spread over the period. Each turn is due at a fixed time after the
// start, so lateness never adds up. Returns when the next one is due.
static double take_due_turns(swarm *all, double now) {
    double turns_per_second = (double)all->count * TURN_RATE;
    uint64_t due = 1 + (uint64_t)((now - all->started) * turns_per_second);
    if (due > all->turn + all->count) // After a stall, one turn each is enough.
        all->turn = due - all->count;
    for (; all->turn < due; all->turn++)
        bot_take_turn(&all->bots[all->turn % all->count],
                      all->started + (double)all->turn / turns_per_second);
    return all->started + (double)all->turn / turns_per_second;
}

static void on_timer(uv_timer_t *timer) {
    swarm *all = CONTAINER_OF(timer, swarm, timer);
    double now = monotonic_now(), next = take_due_turns(all, now);
    if (isinf(all->deadline) ? all->shared.arriving == 0 : now >= all->deadline || all->shared.alive == 0) {
        uv_stop(timer->loop);
        return;
    }
    detent_keep_alive(all->shared.control);
    progress_update(&all->line, &all->shared.counts, all->shared.playing, now);

    // A timer that is due by the loop's stale clock would run again at once, and starve the sockets.
    int timeout = monotonic_timeout(fmin(next, all->deadline));
    uv_update_time(timer->loop);
    uv_timer_start(timer, on_timer, timeout > 1 ? (uint64_t)timeout : 1, 0);
}

static void on_signal(uv_signal_t *watcher, int signal_number) {
    (void)signal_number;
    swarm *all = watcher->data;
    all->interrupted = true;
    uv_stop(watcher->loop);
}

static void mask_signals(int how) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaddset(&set, stop_signals[i]);
    sigprocmask(how, &set, NULL);
}

void swarm_defer_signals(void) {
    mask_signals(SIG_BLOCK);
}

static void enlist(swarm *all, const swarm_plan *plan) {
    mix behaviours = plan->behaviours;
    for (size_t world = 0; world < plan->world_count; world++) {
        for (size_t i = world; i < all->count; i += plan->world_count) {
            bool plays = i / plan->world_count < plan->players;
            all->bots[i] = (bot){.shared = &all->shared,
                                 .world = plan->worlds[world],
                                 .options = plays ? &plan->player : &plan->spectator,
                                 .conduct = plays ? mix_deal(&behaviours) : &behaviour_of_spectators,
                                 .brain = mind_start(plan->seed, i),
                                 .wake_at = all->started + plan->ramp * (double)i / (double)all->count};
        }
    }
}

swarm *swarm_create(const swarm_plan *plan) {
    swarm *all = alloc(sizeof *all);
    commons *shared = &all->shared;
    int error = uv_loop_init(&shared->loop);
    if (error) {
        complain("cannot start the bots: %s", uv_strerror(error));
        free(all);
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_signal_init(&shared->loop, &all->signals[i]);
        uv_signal_start(&all->signals[i], on_signal, stop_signals[i]);
        all->signals[i].data = all;
    }
    uv_timer_init(&shared->loop, &all->timer);
    shared->control = plan->control;
    shared->join_timeout = plan->join_timeout;
    shared->arriving = shared->alive = all->count = plan->world_count * (plan->players + plan->spectators);
    shared->counted_from = all->started = monotonic_now();
    all->bots = alloc(all->count * sizeof *all->bots);
    enlist(all, plan);
    return all;
}

void swarm_destroy(swarm *all) {
    for (size_t i = 0; i < all->count; i++)
        bot_free(&all->bots[i]);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        uv_close((uv_handle_t *)&all->signals[i], NULL);
    uv_close((uv_handle_t *)&all->timer, NULL);
    uv_run(&all->shared.loop, UV_RUN_DEFAULT);
    uv_loop_close(&all->shared.loop);
    free(all->bots);
    free(all);
}

void swarm_play(swarm *all, const char *activity, double seconds) {
    if (all->interrupted || seconds == 0)
        return;
    double now = monotonic_now();
    all->deadline = now + seconds;
    progress_start(&all->line, activity, all->count, &all->shared.counts, now);
    uv_timer_start(&all->timer, on_timer, 0, 0);
    mask_signals(SIG_UNBLOCK);
    uv_run(&all->shared.loop, UV_RUN_DEFAULT);
    mask_signals(SIG_BLOCK);
    progress_erase();
}

void swarm_gather(swarm *all) {
    for (size_t i = 0; i < all->count && all->bots[i].wake_at <= all->started; i++)
        bot_connect(&all->bots[i]);
    swarm_play(all, "joining", INFINITY);
}

bool swarm_was_interrupted(const swarm *all) {
    return all->interrupted;
}

void swarm_start_counting(swarm *all) {
    all->shared.counts = (tally){0};
    all->shared.counted_from = monotonic_now();
    for (size_t i = 0; i < all->count; i++)
        all->bots[i].ticks = (meter){0};
}

void swarm_finish_counting(swarm *all) {
    const tally *counts = &all->shared.counts;
    take_due_turns(all, monotonic_now()); // A signal can end the run on the heels of a stall.
    double now = monotonic_now();
    double usual_latency = tally_percentile_ms(&counts->latency, 0.5) / 1e3;
    double usual_gap = tally_percentile_ms(&counts->gaps, 0.5) / 1e3;
    for (size_t i = 0; i < all->count; i++)
        bot_finish_counting(&all->bots[i], now, usual_latency, usual_gap);
}

const commons *swarm_commons(const swarm *all) {
    return &all->shared;
}
