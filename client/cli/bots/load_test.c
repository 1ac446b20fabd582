#include "load_test.h"

#include "bot_pool.h"
#include "monotonic.h"

#include <math.h>
#include <string.h>
#include <time.h>

static const double max_cpu_share = 0.9;                  // of the one core that the bots can use
static const double max_own_lateness = 0.5e3 / TURN_RATE; // ms at p99: half a turn
static const double least_share_of_tick_rate = 0.98;

typedef struct {
    const char *subject;
    double value;    // NAN if nothing was measured
    double limit;    // if the option is given
    double fallback; // if it is not; NAN for no limit
    parameter_id option;
    bool is_minimum;
} threshold;

static double p99(const histogram *times) {
    return histogram_total(times) > 0 ? format_percentile_ms(times, 0.99) : NAN;
}

static void check(load_test *self, const threshold *rule, double limit) {
    if (isnan(limit) || (rule->is_minimum ? rule->value >= limit : rule->value <= limit))
        return;
    self->breaches[self->breach_count++] =
        (breach){parameters[rule->option].option,
                 isnan(rule->value) ? format_line("%s could not be measured", rule->subject)
                                    : format_line("%s is %g, %s %g", rule->subject, rule->value,
                                                  rule->is_minimum ? "below" : "above", limit)};
}

// With --find-capacity, ticks must not slip even if no threshold says so.
static void check_thresholds(load_test *self, const arguments *args) {
    double tick_hz = tick_meter_rate(&self->counts.ticks);
    bool strict = args->given.find_capacity && self->clients > 0;
    const threshold rules[THRESHOLD_COUNT] = {
        {"the count of errors", (double)self->errors, args->max_errors, 0, .option = PARAMETER_max_errors},
        {"the count of skipped ticks", (double)self->server.skipped_ticks, args->max_skipped,
         strict ? 0 : NAN, .option = PARAMETER_max_skipped},
        {"the tick rate in Hz", tick_hz > 0 ? tick_hz : NAN, args->min_tick_hz,
         strict && tick_hz > 0 ? least_share_of_tick_rate * self->tick_rate : NAN,
         .option = PARAMETER_min_tick_hz, .is_minimum = true},
        {"the p99 of tick lateness in ms", format_percentile_ms(&self->server.lateness, 0.99),
         args->max_lateness, strict ? 1e3 / self->tick_rate : NAN, .option = PARAMETER_max_lateness},
        {"the p99 of input latency in ms", p99(&self->counts.latency), args->max_latency, NAN,
         .option = PARAMETER_max_latency},
        {"the p99 of snapshot gaps in ms", p99(&self->counts.gaps), args->max_gap, NAN,
         .option = PARAMETER_max_gap},
    };
    for (const threshold *rule = rules; rule < rules + THRESHOLD_COUNT; rule++)
        check(self, rule, args->given.by_id[rule->option] ? rule->limit : rule->fallback);
}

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

// Returns false if the server does not give its side.
static bool measure(load_test *self, context *ctx, bot_pool *pool) {
    const bot_shared *shared = &pool->shared;
    self->setup_failures = shared->counts.failures;

    detent_request first = server_load_ask(ctx->client);
    double cpu_before = cpu_now();
    bot_pool_measure(pool);
    self->seconds = monotonic_now() - shared->counted_from;
    self->cpu_share = self->seconds > 0 ? (cpu_now() - cpu_before) / self->seconds : 0;
    detent_request last = server_load_ask(ctx->client);

    self->counts = shared->counts;
    self->clients = shared->joined;
    self->tick_rate = shared->tick_rate;
    self->predicts = ctx->args.given.predict;
    self->interrupted = pool->interrupted;
    self->has_figures = true;
    bool is_long_enough = self->seconds >= 1.0 / TURN_RATE;
    self->limited_by_bots =
        is_long_enough && (self->cpu_share > max_cpu_share ||
                           format_percentile_ms(&self->counts.own_lateness, 0.99) > max_own_lateness);

    server_load before;
    if (!server_load_await(ctx, first, &before) || !server_load_await(ctx, last, &self->server))
        return false;
    server_load_subtract(&self->server, &before);
    return true;
}

static exit_status play(load_test *self, context *ctx, const name_list *worlds) {
    uint64_t skipped_before, skipped_after;
    if (!count_skipped_ticks(ctx, worlds, &skipped_before))
        return context_fail(ctx);
    bot_pool pool = {0};
    if (!bot_pool_open(&pool, ctx, worlds, self->players))
        return EXIT_FAILED;
    bot_pool_warm_up(&pool);
    if (measure(self, ctx, &pool) && count_skipped_ticks(ctx, worlds, &skipped_after)) {
        self->skipped_ticks = skipped_after > skipped_before ? skipped_after - skipped_before : 0;
    } else {
        const detent_error *error = detent_last_error(ctx->client);
        error_counts_add(&self->setup_failures, error_counts_kind_of(error).text, error->text);
    }
    bot_pool_close(&pool);
    self->errors = self->setup_failures.total + self->counts.failures.total;
    check_thresholds(self, &ctx->args);
    return EXIT_OK;
}

static exit_status create_worlds(context *ctx, size_t count, name_list *worlds) {
    exit_status status = EXIT_OK;
    for (const detent_message *reply;
         worlds->count < count && (reply = context_create_world(ctx, NULL, &status));)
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
