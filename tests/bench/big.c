// Whether one big world holds its tick rate, and whether a client's cost follows what it sees: it
// should be the same in a world of the same density and a quarter of the size.
//
// A client's processor time is the server's with the players, less that just before they came.

#include "benchmarks.h"
#include "big_scene.h"
#include "health.h"
#include "probe.h"
#include "report.h"
#include "series.h"
#include "usage.h"

#include <math.h>

enum { ROUNDS = 3, BIG_SIDE = 100, SMALL_SIDE = 50 };
enum { SETTLING = 1, EMPTY_SECONDS = 2, JOINING = 2, SECONDS = 3 }; // s

typedef struct {
    scratch scene;
    workload load;
    series moving, seen, bytes, cores, client_cost;
    series joining_lateness, joining_skips, lateness;
} venue;

static venue open_venue(int side) {
    return (venue){
        .scene = big_scene_create(side),
        .load = {
            .worlds = 1, .players = side * side / BODIES_PER_SEAT, .warmup = JOINING, .seconds = SECONDS}};
}

static void play_round(venue *self, health *served) {
    server_process server;
    server_process_start_with_defaults(&server, ARGS("--workers", "1", "--scene", self->scene.path));
    usage_wait(SETTLING);
    double empty_cores = usage_cores(server.process.pid, EMPTY_SECONDS);

    child bots;
    tick_record empty = probe_ticks(&server);
    trial_start_bots(&bots, &server, self->load, ARGS("--world", BIG_SCENE_WORLD));
    usage_wait(self->load.warmup);
    tick_record joining = probe_ticks_since(&server, &empty), joined = probe_ticks(&server);
    double cores = usage_cores(server.process.pid, self->load.seconds);
    tick_record playing = probe_ticks_since(&server, &joined);
    trial run = trial_finish_bots(&bots, self->load);
    series_add(&self->moving, probe_awake(&server, BIG_SCENE_WORLD));
    server_process_stop(&server);

    health_add(served, &run);
    series_add(&self->seen, run.bodies_seen);
    series_add(&self->bytes, run.bytes_per_snapshot * SNAPSHOT_RATE);
    series_add(&self->cores, cores);
    series_add(&self->client_cost, 1000 * (cores - empty_cores) / self->load.players);
    series_add(&self->joining_lateness, probe_milliseconds(&joining.lateness, 1));
    series_add(&self->joining_skips, (double)joining.skipped_ticks);
    series_add(&self->lateness, probe_milliseconds(&playing.lateness, 0.99));
}

// If it followed the world's size, the ratio would be 4. The bound leaves room for noise, and for the
// small world's having more of its players near a wall, where there is less to see.
static void compare(const char *label, series big, series small, double bound) {
    report_estimate(label, series_estimate(big));
    report_estimate_at_most(LABEL("%s, over a quarter world's", label), series_ratio(big, small), bound);
}

void bench_big(void) {
    venue big = open_venue(BIG_SIDE), small = open_venue(SMALL_SIDE);
    health served = {0};
    for (int round = 0; round < ROUNDS; round++) {
        play_round(&big, &served);
        play_round(&small, &served);
    }
    scratch_remove(&big.scene);
    scratch_remove(&small.scene);

    health_report(&served);
    report_require("bodies moving", series_least(big.moving), 2000, INFINITY);
    report_require("bodies that a player sees", series_mean(big.seen), 90, 110);
    report_figure("bodies that a player sees", series_mean(big.seen));
    report_figure("  in a quarter of the world", series_mean(small.seen));
    report_figure("CPU, share of one core", series_mean(big.cores));
    report_figure("tick lateness: 99th percentile, ms", series_mean(big.lateness));
    report_figure("while all join: latest tick, ms", series_mean(big.joining_lateness));
    report_at_most("while all join: skipped ticks", series_most(big.joining_skips), 0);
    compare("bytes per client-second", big.bytes, small.bytes, 1.25);
    compare("CPU, ms per client-second", big.client_cost, small.client_cost, 1.5);
}
