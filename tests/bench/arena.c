// What an arena costs in processor time and in bytes, beside the floor and the peer.
//
// A shared machine's speed drifts, so Detent and the floor take turns, and their ratio is the median
// of the rounds' own ratios.

#include "baseline.h"
#include "benchmarks.h"
#include "health.h"
#include "report.h"
#include "series.h"

#include <math.h>

enum { WORLDS = 16, SECONDS = 5 };

// The runs are chaotic, so they never have quite the same number of bodies awake.
#define AWAKE_TOLERANCE 0.1

typedef struct {
    series cost, floor_cost, ratio;
    series moving, floor_moving, floor_pace;
    series bytes, megabytes;
    health served;
} contest;

static void play_round(contest *self, workload load) {
    trial ours = trial_run(load, NULL), bare = baseline_run_floor(load, &ours);
    double cost = trial_world_cost(&ours, load), floor_cost = trial_world_cost(&bare, load);
    series_add(&self->cost, cost);
    series_add(&self->floor_cost, floor_cost);
    series_add(&self->ratio, cost / floor_cost);
    series_add(&self->moving, ours.moving_bodies);
    series_add(&self->floor_moving, bare.moving_bodies);
    series_add(&self->floor_pace, bare.pace);
    series_add(&self->bytes, ours.bytes_per_moving_body);
    series_add(&self->megabytes, ours.peak_megabytes);
    health_add(&self->served, &ours);
}

static contest compare_with_floor(workload load) {
    contest all = {0};
    for (int round = 0; round < ROUNDS; round++)
        play_round(&all, load);

    health_report(&all.served);
    report_figure("bodies awake", series_median(all.moving));
    report_near("floor: bodies awake, over Detent's",
                series_median(all.floor_moving) / series_median(all.moving), 1, AWAKE_TOLERANCE);
    report_at_least("floor: share of the workload served", series_least(all.floor_pace), FULL_PACE);
    report_figure("floor: CPU, ms per world-second", series_median(all.floor_cost));
    report_figure("CPU, ms per world-second", series_median(all.cost));
    report_at_most("CPU, over the floor's", series_median(all.ratio), 1.2);
    report_figure("  in the best round", series_least(all.ratio));
    report_figure("  in the worst round", series_most(all.ratio));
    report_figure("peak memory, MB", series_median(all.megabytes));
    report_at_most("bytes per moving body", series_median(all.bytes), 2.5);
    return all;
}

// The peer is judged by the cheaper of its two runs.
static void compare_with_peer(workload load, const contest *ours) {
    if (!baseline_peer_is_installed()) {
        report_at_most("CPU, over the peer's", NAN, 1.0 / 3);
        return;
    }
    trial floats = baseline_run_peer(load, "float"), shorts = baseline_run_peer(load, "16-bit");
    double cost = fmin(trial_world_cost(&floats, load), trial_world_cost(&shorts, load));
    report_figure("peer: bytes per moving body", floats.bytes_per_moving_body);
    report_figure("  with 16-bit fields", shorts.bytes_per_moving_body);
    report_figure("peer: bodies awake, over Detent's", floats.moving_bodies / series_median(ours->moving));
    report_at_least("peer: share of the workload served", fmin(floats.pace, shorts.pace), FULL_PACE);
    report_figure("peer: peak memory, MB", fmin(floats.peak_megabytes, shorts.peak_megabytes));
    report_figure("peer: CPU, ms per world-second", cost);
    report_at_most("CPU, over the peer's", series_median(ours->cost) / cost, 1.0 / 3);
}

void bench_floor(void) {
    compare_with_floor(trial_arenas(WORLDS, SECONDS));
}

void bench_arena(void) {
    workload load = trial_arenas(WORLDS, SECONDS);
    contest ours = compare_with_floor(load);
    report_figure("  with plain snapshots", trial_run(load, "--plain").bytes_per_moving_body);
    compare_with_peer(load, &ours);
}
