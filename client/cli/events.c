// Follows the events of several worlds, without joining any.

#include "stream.h"
#include "verbs.h"
#include "view.h"

exit_status run_events(job *work) {
    const arguments *args = &work->args;
    stream feed;
    stream_start(&feed, work);
    detent_subscription wanted = {.topics = args->topics, .min_impulse = args->min_impulse};
    for (; feed.subscriptions < args->names.count; feed.subscriptions++) {
        if (!job_await(work, detent_subscribe(work->client, args->names.items[feed.subscriptions], &wanted)))
            return EXIT_FAILED;
    }
    if (!args->given[OPT_JSON]) {
        printf("following %zu %s\n", feed.subscriptions, feed.subscriptions == 1 ? "world" : "worlds");
        fflush(stdout);
    }
    for (const detent_message *event; (event = stream_next(&feed));) {
        if (!event->world)
            continue;
        job_print(work, job_received_json(work), "%s: %s", event->world,
                  view_event(work->client, event).text);
        feed.subscriptions -= event->kind == DETENT_MESSAGE_WORLD_DESTROYED;
        stream_end_frame(&feed);
    }
    return feed.status;
}
