// Follows a world: as lines of JSON, as a live screen, or as a log of tables.

#include "map.h"
#include "raw.h"
#include "stream.h"
#include "verb.h"

#include <unistd.h>

typedef struct {
    stream feed;
    const detent_world *world;
    enum { SHOW_MESSAGES, SHOW_JSON, SHOW_SCREEN, SHOW_LOG } style;
    json_t *events;       // since the last line of JSON
    text_line last_event; // for the screen
} watcher;

static void draw_screen(watcher *self) {
    const detent_world *world = self->world;
    console_size screen = stream_start_text(&self->feed);
    printf("%.*s" END_LINE, screen.columns, format_heading(self->feed.ctx->client).text);
    printf("%.*s" END_LINE, screen.columns, self->last_event.text);
    int rows = screen.rows - 2;
    detent_properties properties = detent_properties_of(self->feed.ctx->client, 0);
    if (properties.count > 0) {
        printf("%.*s" END_LINE, screen.columns, format_properties(properties).text);
        rows--;
    }
    rows -= map_print(self->feed.ctx->client, rows * 3 / 4, screen.columns, END_LINE);
    if (rows > 1)
        table_print_within(format_state_table(world->bodies, world->body_count, false, (size_t)rows - 1),
                           screen);
}

static void show_received(const context *ctx) {
    context_print_json(ctx, context_json_of(ctx, &raw_received(ctx->client)->base));
    fflush(stdout);
}

static void log_properties(const detent_client *client) {
    detent_property_changes changes = detent_changed_properties(client);
    for (size_t i = 0; i < changes.count; i++) {
        const detent_property_change *change = &changes.items[i];
        text_line holder = change->body ? format_body(client, change->body) : format_line("the world");
        text_line value = change->value.kind ? format_value(change->value) : format_line("removed");
        puts(format_line("%s of %s is %s", change->name, holder.text, value.text).text);
    }
}

static void show_state(watcher *self) {
    const detent_world *world = self->world;
    if (self->style == SHOW_MESSAGES) {
        show_received(self->feed.ctx);
    } else if (self->style == SHOW_JSON) {
        json_map_print(stdout, format_state_json(self->feed.ctx->client, world->bodies, world->body_count,
                                                 self->events));
        self->events = json_array();
    } else if (self->style == SHOW_SCREEN) {
        draw_screen(self);
    } else {
        puts(format_heading(self->feed.ctx->client).text);
        if (world->joined)
            log_properties(self->feed.ctx->client);
        if (self->feed.shown == 0 || world->awake_count > 0)
            table_print(
                format_state_table(world->bodies, world->body_count, self->feed.shown == 0, SIZE_MAX));
    }
    stream_end_frame(&self->feed);
}

static void show_event(watcher *self, const detent_message *event) {
    if (self->style == SHOW_MESSAGES) {
        show_received(self->feed.ctx);
        return;
    }
    if (self->style == SHOW_JSON)
        json_array_append_new(self->events, context_received_json(self->feed.ctx));
    else
        self->last_event = format_event(self->feed.ctx->client, event);
    if (self->style == SHOW_LOG)
        puts(self->last_event.text);
    if (!self->world->joined) // No snapshot will come to carry the news.
        show_state(self);
}

static bool check_watch(const arguments *args, fault *why) {
    if (args->given.area && !args->given.center && !args->given.follow)
        return fault_invalid(why, "--area", "needs --center or --follow");
    if (args->given.min_impulse && !args->given.contacts)
        return fault_invalid(why, "--min-impulse", "needs --contacts");
    return arguments_check_interest(args, why);
}

// Shows the world as it is on joining. The first snapshot comes before the reply, which completes the mirror.
static bool join(watcher *self) {
    context *ctx = self->feed.ctx;
    detent_join_options options = {
        .all_events = true, .plain = true, .interest = arguments_interest(&ctx->args)};
    detent_request request = detent_join(ctx->client, ctx->args.world, &options);
    if (!context_await_snapshot(ctx, request))
        return false;
    if (self->style == SHOW_MESSAGES)
        show_state(self);
    if (!context_await(ctx, request))
        return false;
    // Not waited for, as a wait would pass over snapshots.
    if (ctx->args.given.contacts)
        detent_subscribe(ctx->client, NULL, &(detent_subscription){.min_impulse = ctx->args.min_impulse});
    if (self->style != SHOW_MESSAGES)
        show_state(self);
    return true;
}

static exit_status run_watch(context *ctx) {
    watcher self = {.world = detent_world_of(ctx->client), .events = json_array()};
    self.style = ctx->args.given.canonical_json ? SHOW_MESSAGES
                 : ctx->args.given.json         ? SHOW_JSON
                 : isatty(STDOUT_FILENO)        ? SHOW_SCREEN
                                                : SHOW_LOG;
    stream_start(&self.feed, ctx, ctx->args.snapshot_count);
    if (!join(&self))
        self.feed.status = EXIT_FAILED;
    for (const detent_message *message; (message = stream_next(&self.feed));) {
        if (message->kind == DETENT_MESSAGE_SNAPSHOT)
            show_state(&self);
        else if (message->world)
            show_event(&self, message);
    }
    json_decref(self.events);
    return self.feed.status;
}

VERB(watch, "watch", "Follow a world until Ctrl-C", .run = run_watch,
     .uses = {WORLD, TAKES(snapshot_count), TAKES(contacts), TAKES(min_impulse), INTEREST},
     .details = "A terminal shows a live map. With --json, each snapshot is a line that holds the whole\n"
                "state and the events since the line before.",
     .examples = "watch arena\nwatch arena --json --count 20\n"
                 "watch arena --area 20x10 --follow player1 --snapshot-rate 5",
     .check = check_watch);
