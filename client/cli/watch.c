// Follows a world: as lines of JSON, as a live screen, or as a log of tables.

#include "map.h"
#include "stream.h"
#include "verbs.h"
#include "view.h"

#include <unistd.h>

typedef struct {
    stream feed;
    const detent_world *world;
    enum { SHOW_JSON, SHOW_SCREEN, SHOW_LOG } style;
    json_t *events;       // since the last line of JSON
    view_line last_event; // for the screen
} watcher;

static table tabulate(const detent_world *world, bool with_sleepers, size_t most) {
    table grid = view_start_table();
    for (size_t i = 0; i < world->body_count && most > 0; i++) {
        if (with_sleepers || !world->bodies[i].asleep) {
            view_add_row(&grid, &world->bodies[i]);
            most--;
        }
    }
    return grid;
}

static void draw_screen(const watcher *self) {
    stream_screen screen = stream_measure_screen();
    printf(CURSOR_HOME "%.*s" END_LINE, screen.columns, view_heading(self->feed.work->client).text);
    printf("%.*s" END_LINE, screen.columns, self->last_event.text);
    int rows = screen.rows - 2;
    rows -= map_print(self->world, rows * 3 / 4, screen.columns, END_LINE);
    if (rows > 1) {
        table grid = tabulate(self->world, false, (size_t)rows - 1);
        table_print_within(&grid, screen.columns, END_LINE);
    }
    fputs(END_SCREEN, stdout);
}

static void show_state(watcher *self) {
    const detent_world *world = self->world;
    if (self->style == SHOW_JSON) {
        json_map_print(stdout, view_json(world->tick, world->bodies, world->body_count, self->events));
        self->events = json_array();
    } else if (self->style == SHOW_SCREEN) {
        draw_screen(self);
    } else {
        puts(view_heading(self->feed.work->client).text);
        if (self->feed.shown == 0 || world->awake_count > 0) {
            table grid = tabulate(world, self->feed.shown == 0, SIZE_MAX);
            table_print(&grid);
        }
    }
    stream_end_frame(&self->feed);
}

static void show_event(watcher *self, const detent_message *event) {
    if (self->style == SHOW_JSON)
        json_array_append_new(self->events, job_received_json(self->feed.work));
    else
        self->last_event = view_event(self->feed.work->client, event);
    if (self->style == SHOW_LOG)
        puts(self->last_event.text);
    if (!self->world->joined) // No snapshot will come to carry the news.
        show_state(self);
}

bool check_watch(const arguments *args, fault *why) {
    if (args->given[OPT_AREA] && !args->given[OPT_CENTER] && !args->given[OPT_FOLLOW])
        return fault_invalid(why, "--area", "needs --center or --follow");
    if (args->given[OPT_MIN_IMPULSE] && !args->given[OPT_CONTACTS])
        return fault_invalid(why, "--min-impulse", "needs --contacts");
    return arguments_check_interest(args, why);
}

exit_status run_watch(job *work) {
    watcher self = {.world = detent_world_of(work->client)};
    detent_join_options options = {
        .all_events = true, .plain = true, .interest = arguments_interest(&work->args)};
    if (!stream_open(&self.feed, work, &options))
        return EXIT_FAILED;
    // Not waited for, as a wait would pass over snapshots.
    if (work->args.given[OPT_CONTACTS])
        detent_subscribe(work->client, NULL, &(detent_subscription){.min_impulse = work->args.min_impulse});
    self.style = work->args.given[OPT_JSON] ? SHOW_JSON : isatty(STDOUT_FILENO) ? SHOW_SCREEN : SHOW_LOG;
    self.events = json_array();
    show_state(&self);
    for (const detent_message *message; (message = stream_next(&self.feed));) {
        if (message->kind == DETENT_MESSAGE_SNAPSHOT)
            show_state(&self);
        else if (message->kind == DETENT_MESSAGE_REFUSAL)
            self.feed.status = complain("%s", message->error->text);
        else if (message->world)
            show_event(&self, message);
    }
    json_decref(self.events);
    return self.feed.status;
}
