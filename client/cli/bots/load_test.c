#include "load_test.h"

#include "bot_pool.h"
#include "create_world.h"
#include "monotonic.h"

#include <string.h>
#include <time.h>

static const double max_cpu_share = 0.9;                  // of the one core that the bots can use
static const double max_own_lateness = 0.5e3 / TURN_RATE; // ms at p99: half a turn

typedef ARRAY(char *) name_list;

static double cpu_now(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

// Returns false if the server does not say.
static bool count_skipped_ticks(context *ctx, const name_list *worlds, uint64_t *total) {
    const detent_message *list = detent_wait(ctx->client, detent_list_worlds(ctx->client), ctx->timeout_ms);
    *total = 0;
    for (size_t i = 0; list && i < list->world_count; i++) {
        for (size_t own = 0; own < worlds->count; own++) {
            if (strcmp(list->worlds[i].name, worlds->items[own]) == 0)
                *total += list->worlds[i].skipped_ticks;
        }
    }
    return list != NULL;
}

static bot_pool_plan make_plan(const load_test *self, const context *ctx, const name_list *worlds) {
    static const detent_vec2 origin;
    const arguments *args = &ctx->args;
    detent_join_options options = {.plain = args->given.plain, .interest = arguments_interest(args)};
    bot_pool_plan plan = {.control = ctx->client,
                          .worlds = worlds->items,
                          .world_count = worlds->count,
                          .players = self->players,
                          .spectators = args->spectators,
                          .player = options,
                          .spectator = options,
                          .seed = args->seed,
                          .ramp = args->ramp,
                          .join_timeout = args->timeout};
    plan.player.take_seat = true;
    if (args->given.area && !args->given.center && !args->given.follow)
        plan.spectator.interest.area.center = &origin;
    behaviour_mix_read(&plan.behaviours, args->behaviour, &(fault){0}); // It has been checked.
    return plan;
}

// Returns false if the server does not give its side.
static bool measure(load_test *self, context *ctx, bot_pool *pool) {
    const bot_shared *shared = bot_pool_shared(pool);
    self->setup_failures = shared->counts.failures;

    detent_request first = server_load_ask(ctx->client);
    double cpu_before = cpu_now();
    bot_pool_start_counting(pool);
    bot_pool_play(pool, "measuring", ctx->args.seconds);
    bot_pool_finish_counting(pool);
    self->seconds = monotonic_now() - shared->counted_from;
    self->cpu_seconds = cpu_now() - cpu_before;
    detent_request last = server_load_ask(ctx->client);

    self->counts = shared->counts;
    self->clients = shared->joined;
    self->tick_rate = shared->tick_rate;
    self->interrupted = bot_pool_was_interrupted(pool);
    self->has_figures = true;
    return server_load_between(ctx->client, first, last, ctx->timeout_ms, &self->server);
}

static exit_status play(load_test *self, context *ctx, const name_list *worlds) {
    uint64_t skipped_before, skipped_after;
    if (!count_skipped_ticks(ctx, worlds, &skipped_before))
        return context_fail(ctx);
    bot_pool_plan plan = make_plan(self, ctx, worlds);
    bot_pool *pool = bot_pool_create(&plan);
    if (!pool)
        return EXIT_FAILED;
    bot_pool_join(pool);
    bot_pool_play(pool, "warming up", ctx->args.warmup);
    if (measure(self, ctx, pool) && count_skipped_ticks(ctx, worlds, &skipped_after)) {
        self->skipped_ticks = skipped_after > skipped_before ? skipped_after - skipped_before : 0;
    } else {
        const detent_error *error = detent_last_error(ctx->client);
        error_counts_add(&self->setup_failures, error_counts_kind_of(error).text, error->text);
    }
    bot_pool_destroy(pool);
    return EXIT_OK;
}

static exit_status create_worlds(context *ctx, size_t count, name_list *worlds) {
    exit_status status = EXIT_OK;
    for (const detent_message *reply;
         worlds->count < count && (reply = create_world_send(ctx, NULL, &status));)
        *ARRAY_PUSH(worlds) = alloc_string(reply->worlds->name);
    return status;
}

// One that someone else has destroyed is no reason to leave the rest; a silent server is.
static bool destroy_worlds(context *ctx, const name_list *worlds) {
    for (size_t i = 0; i < worlds->count; i++) {
        if (!detent_wait(ctx->client, detent_destroy_world(ctx->client, worlds->items[i]), ctx->timeout_ms) &&
            detent_last_error(ctx->client)->code != DETENT_ERROR_UNKNOWN_WORLD)
            return false;
    }
    return true;
}

exit_status load_test_run(load_test *self, context *ctx) {
    name_list worlds = {0};
    exit_status status;
    if (ctx->args.given.bots_world) {
        *ARRAY_PUSH(&worlds) = alloc_string(ctx->args.bots_world);
        status = play(self, ctx, &worlds);
    } else {
        status = create_worlds(ctx, self->worlds, &worlds);
        self->overloaded = status == EXIT_OK && worlds.count < self->worlds;
        if (status == EXIT_OK && !self->overloaded)
            status = play(self, ctx, &worlds);
        if (!destroy_worlds(ctx, &worlds))
            status = complain("cannot destroy the bots' worlds: %s", detent_last_error(ctx->client)->text);
    }
    for (size_t i = 0; i < worlds.count; i++)
        free(worlds.items[i]);
    free(worlds.items);
    return status;
}

uint64_t load_test_errors(const load_test *self) {
    return self->setup_failures.total + self->counts.failures.total;
}

double load_test_cpu_share(const load_test *self) {
    return self->seconds > 0 ? self->cpu_seconds / self->seconds : 0;
}

bool load_test_is_limited_by_bots(const load_test *self) {
    bool is_long_enough = self->seconds >= 1.0 / TURN_RATE;
    return is_long_enough && (load_test_cpu_share(self) > max_cpu_share ||
                              format_percentile_ms(&self->counts.own_lateness, 0.99) > max_own_lateness);
}
