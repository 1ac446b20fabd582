#include "bot_pool.h"

#include "monotonic.h"
#include "progress.h"

#include <math.h>

static const int stop_signals[] = {SIGINT, SIGTERM};

struct bot_pool {
    bot_shared shared;
    uv_timer_t timer;
    uv_signal_t signals[COUNT_OF(stop_signals)];
    bool interrupted;
    bot *bots; // Neighbours are in different worlds, so that each world's turns are evenly spread.
    size_t count;
    double started, deadline; // s; there is no deadline while they join
    uint64_t turn;            // the next, counted across all the bots
    progress line;
};

// The bots take turns, evenly spread over the period. Each turn is due at a fixed time after the
// start, so lateness never adds up. Returns when the next one is due.
static double take_due_turns(bot_pool *pool, double now) {
    double turns_per_second = (double)pool->count * TURN_RATE;
    uint64_t due = 1 + (uint64_t)((now - pool->started) * turns_per_second);
    if (due > pool->turn + pool->count) // After a stall, one turn each is enough.
        pool->turn = due - pool->count;
    for (; pool->turn < due; pool->turn++)
        bot_take_turn(&pool->bots[pool->turn % pool->count],
                      pool->started + (double)pool->turn / turns_per_second);
    return pool->started + (double)pool->turn / turns_per_second;
}

static void on_timer(uv_timer_t *timer) {
    bot_pool *pool = CONTAINER_OF(timer, bot_pool, timer);
    double now = monotonic_now(), next = take_due_turns(pool, now);
    if (isinf(pool->deadline) ? pool->shared.arriving == 0
                              : now >= pool->deadline || pool->shared.alive == 0) {
        uv_stop(timer->loop);
        return;
    }
    detent_keep_alive(pool->shared.control);
    progress_update(&pool->line, &pool->shared.counts, pool->shared.playing, now);

    // A timer that is due by the loop's stale clock would run again at once, and starve the sockets.
    int timeout = monotonic_timeout(fmin(next, pool->deadline));
    uv_update_time(timer->loop);
    uv_timer_start(timer, on_timer, timeout > 1 ? (uint64_t)timeout : 1, 0);
}

static void on_signal(uv_signal_t *watcher, int signal_number) {
    (void)signal_number;
    bot_pool *pool = watcher->data;
    pool->interrupted = true;
    uv_stop(watcher->loop);
}

static void mask_signals(int how) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaddset(&set, stop_signals[i]);
    sigprocmask(how, &set, NULL);
}

void bot_pool_defer_signals(void) {
    mask_signals(SIG_BLOCK);
}

static void make_bots(bot_pool *pool, const bot_pool_plan *plan) {
    behaviour_mix behaviours = plan->behaviours;
    for (size_t world = 0; world < plan->world_count; world++) {
        for (size_t i = world; i < pool->count; i += plan->world_count) {
            bool plays = i / plan->world_count < plan->players;
            pool->bots[i] =
                (bot){.shared = &pool->shared,
                      .world = plan->worlds[world],
                      .options = plays ? &plan->player : &plan->spectator,
                      .behaviour = plays ? behaviour_mix_next(&behaviours) : &behaviour_of_spectators,
                      .steering = steering_start(plan->seed, i),
                      .wake_at = pool->started + plan->ramp * (double)i / (double)pool->count};
        }
    }
}

bot_pool *bot_pool_create(const bot_pool_plan *plan) {
    bot_pool *pool = alloc(sizeof *pool);
    bot_shared *shared = &pool->shared;
    int error = uv_loop_init(&shared->loop);
    if (error) {
        complain("cannot start the bots: %s", uv_strerror(error));
        free(pool);
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_signal_init(&shared->loop, &pool->signals[i]);
        uv_signal_start(&pool->signals[i], on_signal, stop_signals[i]);
        pool->signals[i].data = pool;
    }
    uv_timer_init(&shared->loop, &pool->timer);
    shared->control = plan->control;
    shared->join_timeout = plan->join_timeout;
    shared->arriving = shared->alive = pool->count = plan->world_count * (plan->players + plan->spectators);
    shared->counted_from = pool->started = monotonic_now();
    pool->bots = alloc(pool->count * sizeof *pool->bots);
    make_bots(pool, plan);
    return pool;
}

void bot_pool_destroy(bot_pool *pool) {
    for (size_t i = 0; i < pool->count; i++)
        bot_free(&pool->bots[i]);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        uv_close((uv_handle_t *)&pool->signals[i], NULL);
    uv_close((uv_handle_t *)&pool->timer, NULL);
    uv_run(&pool->shared.loop, UV_RUN_DEFAULT);
    uv_loop_close(&pool->shared.loop);
    free(pool->bots);
    free(pool);
}

void bot_pool_play(bot_pool *pool, const char *activity, double seconds) {
    if (pool->interrupted || seconds == 0)
        return;
    double now = monotonic_now();
    pool->deadline = now + seconds;
    progress_start(&pool->line, activity, pool->count, &pool->shared.counts, now);
    uv_timer_start(&pool->timer, on_timer, 0, 0);
    mask_signals(SIG_UNBLOCK);
    uv_run(&pool->shared.loop, UV_RUN_DEFAULT);
    mask_signals(SIG_BLOCK);
    console_erase_progress();
}

void bot_pool_join(bot_pool *pool) {
    for (size_t i = 0; i < pool->count && pool->bots[i].wake_at <= pool->started; i++)
        bot_connect(&pool->bots[i]);
    bot_pool_play(pool, "joining", INFINITY);
}

bool bot_pool_was_interrupted(const bot_pool *pool) {
    return pool->interrupted;
}

void bot_pool_start_counting(bot_pool *pool) {
    pool->shared.counts = (bot_stats){0};
    pool->shared.counted_from = monotonic_now();
    for (size_t i = 0; i < pool->count; i++)
        pool->bots[i].ticks = (tick_meter){0};
}

void bot_pool_finish_counting(bot_pool *pool) {
    const bot_stats *counts = &pool->shared.counts;
    take_due_turns(pool, monotonic_now()); // A signal can end the run on the heels of a stall.
    double now = monotonic_now();
    double usual_latency = format_percentile_ms(&counts->latency, 0.5) / 1e3;
    double usual_gap = format_percentile_ms(&counts->gaps, 0.5) / 1e3;
    for (size_t i = 0; i < pool->count; i++)
        bot_finish_counting(&pool->bots[i], now, usual_latency, usual_gap);
}

const bot_shared *bot_pool_shared(const bot_pool *pool) {
    return &pool->shared;
}
