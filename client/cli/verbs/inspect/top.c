// Follows the server's load and all its worlds: as lines of JSON, as a live screen, or as a log of tables.

#include "monotonic.h"
#include "raw.h"
#include "server_load.h"
#include "sorted.h"
#include "stream.h"
#include "verb.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const pb_world_info *info;
    double tick_hz;   // NaN if the world is newer than the last reading
    uint64_t skipped; // since that reading
} world_row;

typedef struct {
    stream feed;
    server_load total, recent; // since the server started, and between the last two readings
    ARRAY(world_row) rows;     // They point into the client's last message.
    json_t *counts;            // each world's ticks and skipped ticks at the last reading, by name
} monitor;

static world_row compare(const monitor *self, const pb_world_info *info) {
    json_int_t tick = 0, skipped = 0;
    bool known = json_unpack(json_object_get(self->counts, info->name), "[II]", &tick, &skipped) == 0;
    if (!known || (uint64_t)tick > info->tick || (uint64_t)skipped > info->skipped_ticks)
        return (world_row){info, NAN, info->skipped_ticks};
    return (world_row){info, (double)(info->tick - (uint64_t)tick) * 1e6 / (double)self->recent.elapsed,
                       info->skipped_ticks - (uint64_t)skipped};
}

static bool take_reading(monitor *self) {
    context *ctx = self->feed.ctx;
    detent_request load = server_load_ask(ctx->client), list = detent_list_worlds(ctx->client);
    server_load before = self->total;
    if (!server_load_await(ctx, load, &self->total)) {
        context_fail(ctx);
        return false;
    }
    self->recent = self->total;
    server_load_subtract(&self->recent, &before);
    if (!context_await(ctx, list))
        return false;

    const pb_reply *reply = raw_received(ctx->client)->reply;
    size_t count = reply->result_case == PB_REPLY_RESULT_WORLD_LIST ? reply->world_list->n_worlds : 0;
    json_t *counts = json_object();
    self->rows.count = 0;
    for (size_t i = 0; i < count; i++) {
        const pb_world_info *info = reply->world_list->worlds[i];
        *ARRAY_PUSH(&self->rows) = compare(self, info);
        json_object_set_new(counts, info->name,
                            json_pack("[II]", (json_int_t)info->tick, (json_int_t)info->skipped_ticks));
    }
    json_decref(self->counts);
    self->counts = counts;
    return true;
}

// The connection answers heartbeats meanwhile. If it ends, the next reading says why.
static void wait_interval(detent_client *client, double seconds) {
    for (double end = monotonic_now() + seconds; detent_is_open(client) && monotonic_now() < end;)
        detent_poll(client, monotonic_timeout(end));
}

static double cpu_share(const server_load *load) {
    return round(1000 * (double)load->cpu_time / (double)load->elapsed) / 1000;
}

static json_t *write_times(const histogram *times) {
    return json_pack("{sf sf}", "p50", format_percentile_ms(times, 0.5), "p99",
                     format_percentile_ms(times, 0.99));
}

static void print_json(const monitor *self) {
    json_t *worlds = json_array();
    for (size_t i = 0; i < self->rows.count; i++) {
        const world_row *row = &self->rows.items[i];
        json_t *world = json_map_write(&row->info->base), *rate = json_real(round(row->tick_hz * 10) / 10);
        json_object_set_new(world, "tickHz", rate ? rate : json_null());
        json_array_append_new(worlds, world);
    }
    const server_load *load = &self->recent;
    json_t *line = json_pack(
        "{sf sI sI so* so so sI so}", "uptime", (double)self->total.elapsed / 1e6, "workers",
        (json_int_t)load->workers, "connections", (json_int_t)load->connections, "cpuShare",
        json_real(cpu_share(load)), "tickTimeMs", write_times(&load->tick_time), "tickLatenessMs",
        write_times(&load->lateness), "skippedTicks", (json_int_t)load->skipped_ticks, "worlds", worlds);
    json_map_print(stdout, line);
}

// Those that are losing ticks come first, and then the fullest.
static int by_urgency(const void *left, const void *right) {
    const world_row *a = left, *b = right;
    if (a->skipped != b->skipped)
        return ORDER_OF(b->skipped, a->skipped);
    if (a->info->clients != b->info->clients)
        return ORDER_OF(b->info->clients, a->info->clients);
    return strcmp(a->info->name, b->info->name);
}

static table tabulate(monitor *self, size_t most) {
    ARRAY_SORT(&self->rows, by_urgency);
    table grid =
        table_start("NAME,STATE,TICKS/S,HZ,SKIPPED,PLAYERS,CLIENTS,BODIES,TICK,WORKER,RESTORES,RECORDING");
    for (size_t i = 0; i < self->rows.count && i < most; i++) {
        const world_row *row = &self->rows.items[i];
        const pb_world_info *world = row->info;
        table_add(&grid, "%s %s", world->name,
                  world->paused      ? "paused"
                  : row->skipped > 0 ? "behind"
                                     : "running");
        if (isnan(row->tick_hz))
            table_text(&grid, "new");
        else
            table_number(&grid, 0, row->tick_hz);
        table_add(&grid, "%u %.0f %u %u %u %.0f %u %u %s", world->tick_rate, (double)world->skipped_ticks,
                  world->players, world->clients, world->bodies, (double)world->tick, world->worker,
                  world->restores, format_recording(world));
    }
    return grid;
}

static void print_text(monitor *self) {
    console_size screen = stream_start_text(&self->feed);
    const server_load *load = &self->recent;
    uint64_t up = self->total.elapsed / 1000000;
    const text_line heading[] = {
        format_line("%s  up %" PRIu64 ":%02" PRIu64 ":%02" PRIu64 "  worlds %zu  connections %" PRIu64
                    "  workers %zu  CPU %.0f%%",
                    detent_session_of(self->feed.ctx->client)->address, up / 3600, up / 60 % 60, up % 60,
                    self->rows.count, load->connections, load->workers, 100 * cpu_share(load)),
        format_line("p50/p99 ms: tick %.2f/%.2f  lateness %.2f/%.2f  skipped %" PRIu64,
                    format_percentile_ms(&load->tick_time, 0.5), format_percentile_ms(&load->tick_time, 0.99),
                    format_percentile_ms(&load->lateness, 0.5), format_percentile_ms(&load->lateness, 0.99),
                    load->skipped_ticks)};
    for (size_t i = 0; i < COUNT_OF(heading) && screen.rows-- > 0; i++)
        printf("%.*s%s", screen.columns, heading[i].text, screen.ending);
    if (screen.rows > 0)
        table_print_within(tabulate(self, (size_t)screen.rows - 1), screen);
    if (!self->feed.on_screen)
        putchar('\n');
}

static exit_status run_top(context *ctx) {
    monitor self = {0};
    stream_start(&self.feed, ctx, ctx->args.reading_count);
    bool answered = take_reading(&self);
    while (answered && stream_has_room(&self.feed)) {
        wait_interval(ctx->client, ctx->args.interval);
        if (!(answered = take_reading(&self)))
            break;
        if (ctx->args.given.json)
            print_json(&self);
        else
            print_text(&self);
        stream_end_frame(&self.feed);
    }
    json_decref(self.counts);
    free(self.rows.items);
    return answered ? EXIT_OK : EXIT_FAILED;
}

VERB(top, "top", "Follow the server's load and its worlds until Ctrl-C", .run = run_top, .own_json = true,
     .uses = {TAKES(interval), TAKES(reading_count)},
     .details = "A terminal shows a live table, with the worlds that are losing ticks first.",
     .examples = "top\ntop --interval 10 --count 6 --json");
