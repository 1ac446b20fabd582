// Whether an arena keeps its ticks, and a backend its quick replies, beside each kind of noisy neighbour.

#include "benchmarks.h"
#include "big_scene.h"
#include "noise.h"
#include "probe.h"
#include "report.h"
#include "trial.h"
#include "usage.h"

#include <math.h>
#include <poll.h>
#include <pthread.h>

enum { SECONDS = 5, COMMANDS_PER_SECOND = 100 };

static const struct neighbour {
    const char *title;
    void (*make_noise)(test_server *test, double until);
    int side;                // of its world, in bodies
    const char *descriptors; // the server's limit, or null
} neighbours[] = {
    {"a player's area queries, among 19,000 bodies", noise_area_queries, 138, NULL},
    {"1,000 queries from a spectator that has not joined", noise_unjoined_spectator, 100, NULL},
    {"50 feeds of 10,000 bodies on one token", noise_many_connections, 100, NULL},
    {"a player that reconnects and floods tellBackend", noise_message_flood, 10, NULL},
    {"a tick with over 4 MiB of events", noise_event_burst, 10, NULL},
    {"a long step of 19,000 bodies", noise_long_step, 138, NULL},
    {"300 silent sockets, with 256 descriptors", noise_silent_sockets, 10, "256"},
};

// A backend that commands one world at a steady rate, on a thread of its own.
typedef struct {
    const char *world;
    wire *backend;
    pthread_t thread;
    histogram waits; // µs
} commander;

static bool await_input(const wire *client, double until) {
    int timeout = (int)ceil(1000 * fmax(until - usage_now(), 0));
    return client->in.size > 0 || poll(&(struct pollfd){.fd = client->fd, .events = POLLIN}, 1, timeout) > 0;
}

// It sends each command when that is due, answered or not, so a stall counts against all that it holds up.
static void *command(void *argument) {
    enum { COMMANDS = SECONDS * COMMANDS_PER_SECOND };
    commander *self = argument;
    double began = usage_now(), sent_at[COMMANDS];
    uint32_t first = self->backend->seq + 1;
    for (uint32_t sent = 0, answered = 0; answered < COMMANDS;) {
        double due = began + (double)sent / COMMANDS_PER_SECOND;
        if (sent == COMMANDS || (answered < sent && await_input(self->backend, due))) {
            wire_reply(self->backend, first + answered);
            histogram_record(&self->waits, (uint64_t)(1e6 * (usage_now() - sent_at[answered++])));
        } else {
            usage_wait(due - usage_now());
            sent_at[sent++] = usage_now();
            wire_send(self->backend, "'world': '%s', 'explain': {'body': 1}", self->world);
        }
    }
    return NULL;
}

static test_server *start_server(const struct neighbour *noisy) {
    test_server *test = alloc(sizeof *test);
    test->secret = scratch_create("secret", SERVER_SECRET);
    scratch scene = big_scene_create(noisy->side);
    const char *const *arguments =
        ARGS("--workers", "1", "--secret-file", test->secret.path, "--scene", "arena", "--scene", scene.path);
    if (noisy->descriptors)
        server_process_start_with_descriptors(&test->server, noisy->descriptors, arguments);
    else
        server_process_start_with_defaults(&test->server, arguments);
    scratch_remove(&scene);
    test->backend = test_server_connect(test);
    return test;
}

// It is the first by name. The result lasts until the next request.
static const pb_world_info *describe_arena(wire *backend) {
    return wire_ask(backend, "'listWorlds': {}")->world_list->worlds[0];
}

static void run_beside(const struct neighbour *noisy) {
    enum { WARMUP = 2 }; // s, in which the bots join and the crates fall asleep
    report_section(noisy->title);
    test_server *test = start_server(noisy);
    commander commanders[] = {{.world = "arena", .backend = test_server_connect(test)},
                              {.world = BIG_SCENE_WORLD, .backend = test_server_connect(test)}};
    workload load = {.worlds = 1, .players = ARENA_PLAYERS, .warmup = WARMUP, .seconds = SECONDS};
    child bots;
    trial_start_bots(&bots, &test->server, load,
                     ARGS("--world", "arena", "--token", token_for("backend", "bots", "").text));
    usage_wait(WARMUP);

    uint64_t skipped = describe_arena(commanders[0].backend)->skipped_ticks;
    for (size_t i = 0; i < COUNT_OF(commanders); i++)
        require(pthread_create(&commanders[i].thread, NULL, command, &commanders[i]) == 0, "no thread");
    noisy->make_noise(test, usage_now() + SECONDS);
    for (size_t i = 0; i < COUNT_OF(commanders); i++)
        pthread_join(commanders[i].thread, NULL);
    skipped = describe_arena(commanders[0].backend)->skipped_ticks - skipped;
    trial run = trial_finish_bots(&bots, load);
    for (size_t i = 0; i < test->wires.count; i++) // or the server would answer all that is left as it stops
        wire_close(test->wires.items[i]);
    test_server_teardown(&(void *){test});

    const double two_ticks = 2 * 1000.0 / TICK_RATE;
    report_require("errors in the arena", run.faults, -INFINITY, 0);
    report_at_most("ticks that the arena skipped", (double)skipped, 0);
    report_at_most("backend's replies from the arena, p99 ms", probe_milliseconds(&commanders[0].waits, 0.99),
                   two_ticks);
    report_at_most("backend's replies from the noisy world, p99 ms",
                   probe_milliseconds(&commanders[1].waits, 0.99), two_ticks);
}

void bench_neighbours(void) {
    for (size_t i = 0; i < COUNT_OF(neighbours); i++)
        run_beside(&neighbours[i]);
}
