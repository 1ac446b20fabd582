// Detent as a contestant. The bots are always this commit's, so that every server gets the same load.

#include "contestant.h"
#include "scrape.h"
#include "trial.h"
#include "usage.h"

#include <signal.h>
#include <stdio.h>

enum { LIFETIME = 600 }; // s

static workload workload_of(const contestant *self) {
    return (workload){.worlds = self->worlds, .players = ARENA_PLAYERS, .seconds = LIFETIME};
}

static const char *scrape(contestant *self) {
    const char *metrics = scrape_metrics(self->host);
    self->scraped += (double)self->host->wires.items[self->host->wires.count - 1]->in.size;
    return metrics;
}

static void start(contestant *self, int seed) {
    self->host = alloc(sizeof *self->host);
    self->scraped = self->probes = 0;
    server_process *server = &self->host->server, front = {0};
    server_process_start_under(server, ARGS(self->program ? self->program : DETENTD_PATH),
                               ARGS("--workers", "1"));
    self->host->backend = test_server_connect(self->host);
    snprintf(front.address, sizeof front.address, "%s127.0.0.1:%u", self->websocket ? "ws://" : "",
             server->port);
    trial_start_bots(&self->bots, &front, workload_of(self),
                     ARGS("--scene", self->scene, "--worlds", NUMBER(self->worlds), "--seed", NUMBER(seed),
                          "--timeout", NUMBER(LIFETIME), self->behaviour ? "--behaviour" : NULL,
                          self->behaviour));
    double deadline = usage_now() + PATIENCE_MS / 1e3;
    while (scrape_value(scrape(self), "detent_players") < self->worlds * ARENA_PLAYERS) {
        require(usage_now() < deadline, "the bots did not all join:\n%s", child_finish(&self->bots).err);
        usage_wait(0.02);
    }

    // The bots count nothing until each has had its first snapshot and set up its script.
    usage_wait(1.0 / SNAPSHOT_RATE);
    for (deadline = usage_now() + 2; usage_is_running(self->bots.pid) && usage_now() < deadline;)
        usage_wait(0.001);
}

static totals read_totals(contestant *self) {
    double scraped = self->scraped;
    const char *metrics = scrape(self);
    return (totals){.ticks = scrape_value(metrics, "detent_tick_duration_seconds_count"),
                    .inputs = NAN,
                    .bytes_read = scrape_value(metrics, "detent_received_bytes_total"),
                    .bytes_written = scrape_value(metrics, "detent_sent_bytes_total") - scraped,
                    .moving_bodies = NAN};
}

// Ids only rise, so the id of a new body says how many came before it.
static double count_spawns(contestant *self) {
    wire *asker = test_server_connect(self->host), *backend = self->host->backend;
    const pb_world_list *list = wire_ask(asker, "'listWorlds': {}")->world_list;
    double spawns = 0;
    for (size_t i = 0; i < list->n_worlds; i++) {
        const char *world = list->worlds[i]->name;
        uint32_t id = wire_ask(backend, "'world': '%s', 'spawn': {'type': 'static'}", world)->body_id;
        wire_ask(backend, "'world': '%s', 'destroyBody': {'body': %u}", world, id);
        spawns += id;
    }
    self->probes += (double)list->n_worlds;
    return spawns - self->probes;
}

static record finish(contestant *self) {
    child_signal(&self->bots, SIGINT);
    trial run = trial_finish_bots(&self->bots, workload_of(self));
    test_server_teardown(&(void *){self->host});
    return (record){.faults = run.faults,
                    .snapshots = run.snapshots,
                    .moving_bodies = run.moving_bodies,
                    .bytes_per_input = run.bytes_per_input};
}

const contestant_kind contestant_detent = {start, read_totals, count_spawns, finish};
