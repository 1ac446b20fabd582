#include "bot_pool.h"

#include "monotonic.h"
#include "splitmix.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

enum { PROGRESS_RATE = 2, LEAST_FRAME_RATE = 60 }; // Hz

static const int stop_signals[STOP_SIGNAL_COUNT] = {SIGINT, SIGTERM};

static double recent_p99(histogram times, const histogram *before) {
    histogram_subtract(&times, before);
    return format_percentile_ms(&times, 0.99);
}

// Rewrites a line on standard error with the figures since the last, if that is old enough.
static void show_progress(bot_pool *pool, double now) {
    struct progress *last = &pool->progress;
    const bot_stats *counts = &pool->shared.counts;
    if (!last->activity || now < last->shown + 1.0 / PROGRESS_RATE)
        return;
    text_line line = format_line(
        "%s %.0f s: %zu/%zu bots, %" PRIu64 " errors, p99 latency %.0f ms, gap %.0f ms, %.0f kB/s",
        last->activity, now - last->started, pool->shared.playing, pool->count, counts->failures.total,
        recent_p99(counts->latency, &last->before.latency), recent_p99(counts->gaps, &last->before.gaps),
        (double)(counts->bytes_read - last->before.bytes_read) / 1e3 / (now - last->shown));
    console_show_progress(line.text);
    last->shown = now;
    last->before = *counts;
}

// Has each bot act `rate` times a second, evenly spread over the period. Each act is due at a fixed time
// after the start, so lateness never adds up. Returns when the next one is due.
static double act_when_due(bot_pool *pool, void (*act)(bot *, double due), double rate, uint64_t *next,
                           double now) {
    double per_second = (double)pool->count * rate;
    uint64_t due = 1 + (uint64_t)((now - pool->started) * per_second);
    if (due > *next + pool->count) // After a stall, once each is enough.
        *next = due - pool->count;
    for (; *next < due; ++*next)
        act(&pool->bots[*next % pool->count], pool->started + (double)*next / per_second);
    return pool->started + (double)*next / per_second;
}

static double take_due_turns(bot_pool *pool, double now) {
    return act_when_due(pool, bot_take_turn, TURN_RATE, &pool->turn, now);
}

// With a frame for each tick, every tick is predicted before its snapshot comes.
static double draw_due_frames(bot_pool *pool, double now) {
    if (!pool->shared.ctx->args.given.predict)
        return INFINITY;
    return act_when_due(pool, bot_draw_frame, fmax(LEAST_FRAME_RATE, pool->shared.tick_rate), &pool->frame,
                        now);
}

// Returns NULL if none is playing.
static bot *pick_playing_bot(bot_pool *pool) {
    size_t first = splitmix_bits(&pool->churn.random) % pool->count;
    for (size_t i = 0; i < pool->count; i++) {
        bot *each = &pool->bots[(first + i) % pool->count];
        if (each->state == BOT_PLAYING)
            return each;
    }
    return NULL;
}

// Returns when the next bot is to leave. Those that were due while none was playing are not made up for.
static double churn_when_due(bot_pool *pool, double now) {
    const arguments *args = &pool->shared.ctx->args;
    if (!args->given.churn || pool->phase == PHASE_JOINING)
        return INFINITY;
    if (pool->churn.next == 0)
        pool->churn.next = now + 0.5 / args->churn;
    while (pool->churn.next <= now) {
        bot *leaver = pick_playing_bot(pool);
        if (leaver)
            bot_leave_for_a_while(leaver);
        pool->churn.next = (leaver ? pool->churn.next : now) + 1 / args->churn;
    }
    return pool->churn.next;
}

static void cut_slice(bot_pool *pool, double now) {
    sampler_note_bots(&pool->sampler, pool->shared.playing, now);
    sampler_cut(&pool->sampler, pool->phase, &pool->shared.counts, now);
}

static void on_timer(uv_timer_t *timer) {
    bot_pool *pool = CONTAINER_OF(timer, bot_pool, timer);
    double now = monotonic_now(), next = take_due_turns(pool, now);
    next = fmin(next, draw_due_frames(pool, now));
    if (isinf(pool->deadline) ? pool->shared.arriving == 0
                              : now >= pool->deadline || pool->shared.alive == 0) {
        uv_stop(timer->loop);
        return;
    }
    if (sampler_note_bots(&pool->sampler, pool->shared.playing, now))
        cut_slice(pool, now);
    next = fmin(fmin(next, pool->sampler.until), churn_when_due(pool, now));
    detent_keep_alive(pool->shared.ctx->client);
    show_progress(pool, now);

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

static void make_bots(bot_pool *pool, const name_list *worlds, size_t players) {
    const arguments *args = &pool->shared.ctx->args;
    behaviour_mix behaviours;
    behaviour_mix_read(&behaviours, args->behaviour, &(fault){0}); // It has been checked.
    pool->bots = alloc(pool->count * sizeof *pool->bots);
    for (size_t world = 0; world < worlds->count; world++) {
        for (size_t i = world; i < pool->count; i += worlds->count) {
            bool plays = i / worlds->count < players;
            pool->bots[i] =
                (bot){.shared = &pool->shared,
                      .world = worlds->items[world],
                      .behaviour = plays ? behaviour_mix_next(&behaviours) : &behaviour_of_spectators,
                      .steering = steering_start(args->seed, i),
                      .wake_at = pool->started + args->ramp * (double)i / (double)pool->count};
        }
    }
}

static bool start_network(bot_pool *pool, const context *ctx) {
    if (!bad_network_is_wanted(&ctx->args))
        return true;
    fault why;
    pool->network =
        relay_start(&(relay_options){.server = detent_session_of(ctx->client)->address,
                                     .conditions = bad_network_conditions(&ctx->args, ctx->args.seed)},
                    &why);
    if (pool->network)
        pool->shared.relay = relay_address(pool->network);
    else
        complain("cannot start the bad network: %s", why.message);
    return pool->network != NULL;
}

bool bot_pool_open(bot_pool *pool, const context *ctx, const name_list *worlds, size_t players,
                   run_record *record, const server_load *load) {
    bot_shared *shared = &pool->shared;
    int error = uv_loop_init(&shared->loop);
    if (error) {
        complain("cannot start the bots: %s", uv_strerror(error));
        return false;
    }
    if (!start_network(pool, ctx)) {
        uv_loop_close(&shared->loop);
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        uv_signal_init(&shared->loop, &pool->signals[i]);
        uv_signal_start(&pool->signals[i], on_signal, stop_signals[i]);
        pool->signals[i].data = pool;
    }
    uv_timer_init(&shared->loop, &pool->timer);
    shared->ctx = ctx;
    shared->arriving = shared->alive = pool->count = worlds->count * (players + ctx->args.spectators);
    shared->counted_from = pool->started = monotonic_now();
    shared->run_id = record->id.text;
    pool->churn.random = ~ctx->args.seed;
    sampler_start(&pool->sampler, ctx, &record->timeline, load, pool->started);
    make_bots(pool, worlds, players);
    return true;
}

void bot_pool_close(bot_pool *pool) {
    for (size_t i = 0; i < pool->count; i++)
        bot_free(&pool->bots[i]);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        uv_close((uv_handle_t *)&pool->signals[i], NULL);
    uv_close((uv_handle_t *)&pool->timer, NULL);
    uv_run(&pool->shared.loop, UV_RUN_DEFAULT);
    uv_loop_close(&pool->shared.loop);
    free(pool->bots);
    if (pool->network) { // If their farewells were lost, the server would keep their seats for them.
        relay_drain(pool->network, pool->shared.ctx->args.timeout);
        relay_stop(pool->network);
    }
}

static void play(bot_pool *pool, run_phase phase, double seconds) {
    pool->phase = phase;
    if (pool->interrupted)
        return;
    double now = monotonic_now();
    pool->deadline = now + seconds;
    pool->progress =
        (struct progress){isatty(STDERR_FILENO) ? phase_names[phase] : NULL, now, now, pool->shared.counts};
    uv_timer_start(&pool->timer, on_timer, 0, 0);
    mask_signals(SIG_UNBLOCK);
    uv_run(&pool->shared.loop, UV_RUN_DEFAULT);
    mask_signals(SIG_BLOCK);
    console_erase_progress();
}

void bot_pool_warm_up(bot_pool *pool) {
    for (size_t i = 0; i < pool->count && pool->bots[i].wake_at <= pool->started; i++)
        bot_connect(&pool->bots[i]);
    play(pool, PHASE_JOINING, INFINITY);
    cut_slice(pool, monotonic_now());
    if (pool->shared.ctx->args.warmup > 0) {
        play(pool, PHASE_WARMING_UP, pool->shared.ctx->args.warmup);
        cut_slice(pool, monotonic_now());
    }
}

void bot_pool_measure(bot_pool *pool) {
    bot_stats *counts = &pool->shared.counts;
    *counts = pool->sampler.before = (bot_stats){0};
    pool->shared.counted_from = monotonic_now();
    for (size_t i = 0; i < pool->count; i++)
        pool->bots[i].ticks = (tick_meter){0};
    play(pool, PHASE_MEASURING, pool->shared.ctx->args.seconds);

    take_due_turns(pool, monotonic_now()); // A signal can end the run on the heels of a stall.
    double now = monotonic_now();
    usual_waits usual = bot_usual_waits(counts);
    for (size_t i = 0; i < pool->count; i++)
        bot_finish_counting(&pool->bots[i], now, usual);
    cut_slice(pool, now);
}
