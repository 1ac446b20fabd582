// Whether two workers even out their loads, when the worlds that were made on one of them fill up.
//
// Balls are added until the server needs more than one core, so that one worker could not go on, on any
// machine.

#include "benchmarks.h"
#include "probe.h"
#include "report.h"
#include "test_server.h"
#include "trial.h"
#include "usage.h"

#include <signal.h>

enum { WORLDS = 16, PLAYERS = 2, BALLS_AT_ONCE = 100, MOST_BALLS = 10000 };
enum { LIFETIME = 120, SETTLING = 3, SECONDS = 3 }; // s

#define FILLING_INTERVAL 0.4 // s
#define FULL_CORES 1.1

typedef ARRAY(char *) world_names;

static world_names list_first_workers_worlds(wire *backend) {
    const pb_world_list *list = wire_ask(backend, "'listWorlds': {}")->world_list;
    world_names names = {0};
    for (size_t i = 0; i < list->n_worlds; i++) {
        if (list->worlds[i]->worker == 0)
            *ARRAY_PUSH(&names) = alloc_string(list->worlds[i]->name);
    }
    return names;
}

static void free_names(world_names *names) {
    for (size_t i = 0; i < names->count; i++)
        free(names->items[i]);
    free((void *)names->items);
}

static void add_balls(wire *backend, const char *world) {
    uint32_t last = 0;
    for (int i = 0; i < BALLS_AT_ONCE; i++) {
        last = wire_queue(backend,
                          "'world': '%s', 'spawn': {'position': {'x': %f}, 'velocity': {'x': %f, 'y': %f},"
                          "'allowSleep': false, 'shapes': [{'circle': {'radius': 0.1}, 'restitution': 1}]}",
                          world, 38.0 * i / BALLS_AT_ONCE - 19, 4 * cos(i), 4 * sin(i));
    }
    wire_send(backend, "'ping': {}");
    wire_reply(backend, last);
}

// Returns how many balls each has by then.
static int fill(test_server *test, const world_names *heavy) {
    int balls = 0;
    for (; balls < MOST_BALLS && usage_cores(test->server.process.pid, FILLING_INTERVAL) < FULL_CORES;
         balls += BALLS_AT_ONCE) {
        for (size_t i = 0; i < heavy->count; i++)
            add_balls(test->backend, heavy->items[i]);
    }
    return balls;
}

static double worker_seconds(wire *backend, size_t worker) {
    return (double)wire_ask(backend, "'getLoad': {}")->load->workers[worker]->cpu_time / 1e6;
}

static void report_loads(wire *backend) {
    double began = usage_now(), first = worker_seconds(backend, 0), second = worker_seconds(backend, 1);
    usage_wait(SECONDS);
    first = (worker_seconds(backend, 0) - first) / (usage_now() - began);
    second = (worker_seconds(backend, 1) - second) / (usage_now() - began);
    report_figure("first worker: share of a core", first);
    report_figure("second worker: share of a core", second);
    report_at_most("the busier worker's load, over the mean", 2 * fmax(first, second) / (first + second),
                   1.25);
}

void bench_balance(void) {
    test_server *test = alloc(sizeof *test);
    server_process_start_with_defaults(&test->server, ARGS("--workers", "2"));
    test->backend = test_server_connect(test);
    for (int i = 0; i < WORLDS; i++)
        wire_ask(test->backend, "'world': 'arena%d', 'createWorld': {'builtinScene': 'arena'}", i);
    world_names heavy = list_first_workers_worlds(test->backend);

    workload load = {.worlds = 1, .players = PLAYERS, .seconds = LIFETIME};
    child *bots = alloc(heavy.count * sizeof *bots);
    for (size_t i = 0; i < heavy.count; i++)
        trial_start_bots(&bots[i], &test->server, load, ARGS("--world", heavy.items[i]));
    report_figure("worlds made on the first worker", (double)heavy.count);
    report_figure("balls added to each of them", fill(test, &heavy));
    usage_wait(SETTLING);
    report_loads(test->backend);

    world_names left = list_first_workers_worlds(test->backend);
    report_figure("worlds on the first worker in the end", (double)left.count);
    report_at_most("skipped ticks", (double)probe_ticks(&test->server).skipped_ticks, 0);
    double faults = 0;
    for (size_t i = 0; i < heavy.count; i++) {
        child_signal(&bots[i], SIGINT);
        faults += trial_finish_bots(&bots[i], load).faults;
    }
    report_require("errors", faults, -INFINITY, 0);
    free(bots);
    free_names(&left);
    free_names(&heavy);
    test_server_teardown(&(void *){test});
}
