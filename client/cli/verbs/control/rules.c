// Replaces a world's rules, once or on each save.

#include "message.h"
#include "raw.h"
#include "stream.h"
#include "verb.h"

#include <inttypes.h>
#include <string.h>

enum { LOOK_MS = 100 };

// Returns text to free, or NULL and the fault.
static char *read_source(const char *path, fault *why) {
    arena memory = {0};
    pb_rules *rules = PB_NEW(rules, .source = "", .file = (char *)path);
    char *source = document_read_rules(NULL, rules, &memory, why) ? alloc_string(rules->source) : NULL;
    arena_free(&memory);
    return source;
}

// EXIT_USAGE is for a fault in the file.
static exit_status send_source(context *ctx, const char *source) {
    const arguments *args = &ctx->args;
    const char *name = strcmp(args->source, "-") == 0 ? NULL : args->source;
    const detent_message *reply =
        detent_wait(ctx->client, detent_set_rules(ctx->client, args->world, source, name), ctx->timeout_ms);
    if (reply)
        return context_print(ctx, context_received_json(ctx), "%s has new rules from tick %" PRIu64,
                             args->world, reply->tick + 1);
    const detent_error *error = detent_last_error(ctx->client);
    if (error->code != DETENT_ERROR_INVALID_ARGUMENT && error->code != DETENT_ERROR_LIMIT_EXCEEDED)
        return context_fail(ctx);
    complain("%s", strcmp(error->path, "setRules") == 0 ? error->message : error->text);
    return EXIT_USAGE;
}

// Waits a moment, and passes on the world's faults. Returns false if the world or the server has gone.
static bool listen_briefly(context *ctx) {
    for (const detent_message *event; (event = detent_poll(ctx->client, LOOK_MS));) {
        if (event->kind == DETENT_MESSAGE_WORLD_FAULTED || event->kind == DETENT_MESSAGE_WORLD_DESTROYED)
            complain("%s: %s", ctx->args.world, format_event(ctx->client, event).text);
        if (event->kind == DETENT_MESSAGE_WORLD_DESTROYED)
            return false;
    }
    if (!detent_is_open(ctx->client))
        context_fail(ctx);
    return detent_is_open(ctx->client);
}

static bool are_same(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

// An editor may save in several steps, or by way of another file. So the text counts once it has been the
// same for two looks.
static exit_status watch(context *ctx) {
    stream feed;
    stream_start(&feed, ctx, 0);
    // Any subscription brings the world's faults, and this topic brings little else.
    detent_subscription quiet = {.topics = DETENT_TOPIC_JOINTS};
    if (!context_await(ctx, detent_subscribe(ctx->client, ctx->args.world, &quiet)))
        return EXIT_FAILED;
    char *sent = NULL, *seen = NULL;
    for (bool going = true; going; going = going && listen_briefly(ctx)) {
        char *now = read_source(ctx->args.source, &(fault){0});
        if (are_same(now, seen) && !are_same(now, sent)) {
            free(sent);
            sent = alloc_string(now);
            going = send_source(ctx, sent) != EXIT_FAILED;
            stream_end_frame(&feed);
        }
        free(seen);
        seen = now;
    }
    free(sent);
    free(seen);
    return EXIT_FAILED;
}

static exit_status run_rules(context *ctx) {
    fault why;
    char *source = read_source(ctx->args.source, &why);
    if (!source) {
        complain("%s", why.message);
        return EXIT_USAGE;
    }
    exit_status status = ctx->args.given.watch ? watch(ctx) : send_source(ctx, source);
    free(source);
    return status;
}

static bool check_rules(const arguments *args, fault *why) {
    return !args->given.watch || strcmp(args->source, "-") != 0 ||
           fault_invalid(why, "", "--watch needs a file, not standard input");
}

VERB(rules, "rules", "Replace a world's rules, and keep their state", .run = run_rules, .check = check_rules,
     .uses = {WORLD, NEEDS(rules_file), TAKES(watch)},
     .details =
         "If the file has an error, the old rules go on. If the old rules had stopped the world, it resumes.",
     .examples = "rules shooter rules.lua\nrules shooter rules.lua --watch");
