// Follows the events of several worlds, without joining any.

#include "stream.h"
#include "verb.h"

static exit_status run_events(context *ctx) {
    const arguments *args = &ctx->args;
    stream feed;
    stream_start(&feed, ctx, args->event_count);
    detent_subscription wanted = {.topics = args->topics, .min_impulse = args->min_impulse};
    for (; feed.subscriptions < args->world_names.count; feed.subscriptions++) {
        if (!context_await(
                ctx, detent_subscribe(ctx->client, args->world_names.items[feed.subscriptions], &wanted)))
            return EXIT_FAILED;
    }
    if (!args->given.json) {
        printf("following %zu %s\n", feed.subscriptions, feed.subscriptions == 1 ? "world" : "worlds");
        fflush(stdout);
    }
    for (const detent_message *event; (event = stream_next(&feed));) {
        if (!event->world)
            continue;
        context_print(ctx, context_received_json(ctx), "%s: %s", event->world,
                      format_event(ctx->client, event).text);
        feed.subscriptions -= event->kind == DETENT_MESSAGE_WORLD_DESTROYED;
        stream_end_frame(&feed);
    }
    return feed.status;
}

VERB(events, "events", "Follow the events of one or more worlds until Ctrl-C", .run = run_events,
     .uses = {NEEDS(world_names), TAKES(topics), TAKES(min_impulse), TAKES(event_count)},
     .details = "The topics are contacts, sensors, joints, targets, bounds, characters, crushes, players,\n"
                "messages and buttons.",
     .examples = "events arena track\nevents arena --topics contacts,players --min-impulse 2 --json");
