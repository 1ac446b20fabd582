#include "load_test.h"

#include "bot_pool.h"
#include "monotonic.h"

#include <inttypes.h>
#include <string.h>

static run_record *start_record(const arguments *args, const name_list *worlds) {
    uint64_t id = uv_hrtime();
    uv_random(NULL, NULL, &id, sizeof id, 0, NULL);
    char host[UV_MAXHOSTNAMESIZE] = "";
    uv_os_gethostname(host, &(size_t){sizeof host});

    run_record *record = alloc(sizeof *record);
    record->id = format_line("%016" PRIx64, id);
    record->machine = format_line("%s", host);
    record->subject = format_line("%s", args->given.bots_world ? args->bots_world : args->source);
    record->seed = format_line("%" PRIu64, args->seed);
    record->server = format_line("%s", args->server);
    record->made_worlds = !args->given.bots_world;
    record->predicts = args->given.predict;
    for (size_t i = 0; i < worlds->count; i++)
        *ARRAY_PUSH(&record->worlds) = (world_record){.name = format_line("%s", worlds->items[i])};
    return record;
}

// Sets each world's `skipped_after`. Returns false if the server does not say.
static bool count_skipped_ticks(context *ctx, const name_list *worlds, run_record *record) {
    const detent_message *list = detent_wait(ctx->client, detent_list_worlds(ctx->client), ctx->timeout_ms);
    for (size_t i = 0; list && i < list->world_count; i++) {
        for (size_t own = 0; own < worlds->count; own++) {
            if (strcmp(list->worlds[i].name, worlds->items[own]) == 0)
                record->worlds.items[own].skipped_after = list->worlds[i].skipped_ticks;
        }
    }
    return list != NULL;
}

// Returns false if the server does not give its side.
static bool measure(run_record *record, context *ctx, bot_pool *pool) {
    const bot_shared *shared = &pool->shared;
    record->setup_failures = shared->counts.failures;

    detent_request first = server_load_ask(ctx->client);
    bot_pool_measure(pool);
    record->seconds = monotonic_now() - shared->counted_from;
    detent_request last = server_load_ask(ctx->client);

    record->measured_from = shared->counted_from + pool->sampler.epoch;
    record->counts = shared->counts;
    record->clients = shared->joined;
    record->refused_by_address = shared->refused_by_address;
    record->tick_rate = shared->tick_rate;
    record->interrupted = pool->interrupted;

    server_load before;
    if (!server_load_await(ctx, first, &before) || !server_load_await(ctx, last, &record->last_load))
        return false;
    record->first_load = before;
    sampler_note_load(&pool->sampler, &record->last_load);
    return true;
}

static exit_status play(run_record *record, context *ctx, const name_list *worlds, size_t players) {
    server_load load;
    if (!count_skipped_ticks(ctx, worlds, record) || !server_load_identify(ctx, &record->server_start, &load))
        return context_fail(ctx);
    for (size_t i = 0; i < record->worlds.count; i++)
        record->worlds.items[i].skipped_before = record->worlds.items[i].skipped_after;
    bot_pool pool = {0};
    if (!bot_pool_open(&pool, ctx, worlds, players, record, &load))
        return EXIT_FAILED;
    bot_pool_warm_up(&pool);
    if (!measure(record, ctx, &pool) || !count_skipped_ticks(ctx, worlds, record)) {
        const detent_error *error = detent_last_error(ctx->client);
        error_counts_add(&record->setup_failures, error_counts_kind_of(error).text, error->text);
    }
    bot_pool_close(&pool);
    return EXIT_OK;
}

static exit_status play_and_judge(load_test *self, context *ctx, const name_list *worlds) {
    self->record = start_record(&ctx->args, worlds);
    exit_status status = play(self->record, ctx, worlds, self->players);
    if (status == EXIT_OK) {
        self->figures = summary_of(self->record, 1);
        self->verdicts = thresholds_judge(&self->figures, &ctx->args);
    } else {
        load_test_free(self);
    }
    return status;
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
        status = play_and_judge(self, ctx, &worlds);
    } else {
        status = create_worlds(ctx, self->worlds, &worlds);
        self->overloaded = status == EXIT_OK && worlds.count < self->worlds;
        if (status == EXIT_OK && !self->overloaded)
            status = play_and_judge(self, ctx, &worlds);
        if (!destroy_worlds(ctx, &worlds))
            status = complain("cannot destroy the bots' worlds: %s", detent_last_error(ctx->client)->text);
    }
    for (size_t i = 0; i < worlds.count; i++)
        free(worlds.items[i]);
    free(worlds.items);
    return status;
}

void load_test_free(load_test *self) {
    if (self->record)
        run_record_free(self->record);
    free(self->record);
    self->record = NULL;
}
