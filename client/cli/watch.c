// Follows a world: as lines of JSON, as a live screen, or as a log of tables.

#include "map.h"
#include "verbs.h"
#include "view.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define CURSOR_HOME "\033[H"
#define END_LINE "\033[K\n" // erases what the last frame left on it
#define END_SCREEN "\033[J"

enum { OUTPUT_BUFFER_SIZE = 4 << 20 };

typedef struct {
    job *work;
    const detent_world *world;
    enum { SHOW_JSON, SHOW_SCREEN, SHOW_LOG } style;
    uint64_t shown;       // snapshots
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
    struct winsize window;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_row == 0 || window.ws_col == 0)
        window = (struct winsize){.ws_row = 24, .ws_col = 80};
    // Writing in the last column would wrap, and ending the last row would scroll.
    int columns = window.ws_col - 1, rows = window.ws_row - 1;

    printf(CURSOR_HOME "%.*s" END_LINE, columns, view_heading(self->world).text);
    printf("%.*s" END_LINE, columns, self->last_event.text);
    rows -= 2;
    rows -= map_print(self->world, rows * 3 / 4, columns, END_LINE);
    if (rows > 1) {
        table grid = tabulate(self->world, false, (size_t)rows - 1);
        table_print_within(&grid, columns, END_LINE);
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
        puts(view_heading(world).text);
        if (self->shown == 0 || world->awake_count > 0) {
            table grid = tabulate(world, self->shown == 0, SIZE_MAX);
            table_print(&grid);
        }
    }
    self->shown++;
    fflush(stdout);
}

static void show_event(watcher *self, const detent_message *event) {
    if (self->style == SHOW_JSON)
        json_array_append_new(self->events, job_received_json(self->work));
    else
        self->last_event = view_event(self->work->client, event);
    if (self->style == SHOW_LOG)
        puts(self->last_event.text);
    if (!self->world->joined) // No snapshot will come to carry the news.
        show_state(self);
}

static bool wants_more(const watcher *self) {
    const arguments *args = &self->work->args;
    return self->world->joined && !ferror(stdout) && (!args->given[OPT_COUNT] || self->shown < args->count);
}

static exit_status follow(watcher *self) {
    detent_client *client = self->work->client;
    show_state(self);
    while (wants_more(self)) {
        const detent_message *message = detent_poll(client, 0);
        if (message && message->kind == DETENT_MESSAGE_SNAPSHOT)
            show_state(self);
        else if (message)
            show_event(self, message);
        else if (!detent_is_open(client))
            return job_fail(self->work);
        else if (job_sleep(self->work, (struct pollfd){.fd = STDOUT_FILENO}))
            break; // The reader has gone, which a paused world would give no write to find out.
    }
    return EXIT_OK;
}

// Output is buffered a whole snapshot at a time and the terminal's modes are never changed, so there
// is nothing to finish or restore.
static void quit(int signal_number) {
    (void)signal_number;
    _exit(EXIT_OK);
}

exit_status run_watch(job *work) {
    static char output_buffer[OUTPUT_BUFFER_SIZE]; // Only stdio touches it, until the program ends.
    setvbuf(stdout, output_buffer, _IOFBF, sizeof output_buffer);
    signal(SIGINT, quit);
    signal(SIGTERM, quit);

    detent_join_options options = {.all_events = true};
    if (!job_await(work, detent_join(work->client, work->args.route.world, &options)))
        return EXIT_FAILED;
    watcher self = {.work = work, .world = detent_world_of(work->client), .events = json_array()};
    self.style = work->args.given[OPT_JSON] ? SHOW_JSON : isatty(STDOUT_FILENO) ? SHOW_SCREEN : SHOW_LOG;
    exit_status status = follow(&self);
    json_decref(self.events);
    return status;
}
