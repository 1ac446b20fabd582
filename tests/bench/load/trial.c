#include "trial.h"

#include "usage.h"

#include <math.h>
#include <stdio.h>

const char *trial_format(char text[static 32], double value) {
    snprintf(text, 32, "%.10g", value);
    return text;
}

workload trial_arenas(int worlds, double seconds) {
    return (workload){.worlds = worlds, .players = ARENA_PLAYERS, .warmup = ARENA_WARMUP, .seconds = seconds};
}

void trial_set_rates(trial *self, workload load, double tick_rate, double inputs, double snapshots) {
    double players = load.worlds * load.players;
    self->tick_rate = tick_rate;
    self->pace = fmin(tick_rate / TICK_RATE, fmin(inputs / INPUT_RATE, snapshots / SNAPSHOT_RATE) / players);
}

double trial_world_cost(const trial *self, workload load) {
    return 1000 * self->cores / (load.worlds * self->tick_rate / TICK_RATE);
}

double trial_figure(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

void trial_start_bots(child *bots, const server_process *server, workload load, const char *const options[]) {
    child_start(bots,
                ARGS(DETENT_PATH, "--server", server->address, "bots", "--json", "--players",
                     NUMBER(load.players), "--warmup", NUMBER(load.warmup), "--seconds",
                     NUMBER(load.seconds)),
                options);
}

trial trial_finish_bots(child *bots, workload load) {
    outcome ending = child_finish(bots);
    if (ending.status != 0)
        fputs(ending.err, stderr);
    json_t *summary = json_loads(ending.out, 0, NULL);
    outcome_free(&ending);

    double absent = load.worlds * load.players - trial_figure(summary, "clients");
    trial result = {.cores = NAN,
                    .peak_megabytes = NAN,
                    .moving_bodies = trial_figure(summary, "movingBodiesSeen"),
                    .bytes_per_moving_body = trial_figure(summary, "bytesPerMovingBody"),
                    .bodies_seen = trial_figure(summary, "bodiesSeen"),
                    .bytes_per_input = trial_figure(summary, "bytesPerInput"),
                    .bytes_per_snapshot = trial_figure(summary, "bytesPerSnapshot"),
                    .faults = trial_figure(summary, "errors") + absent,
                    .skipped_ticks = trial_figure(summary, "skippedTicks")};
    double seconds = trial_figure(summary, "seconds");
    trial_set_rates(&result, load, trial_figure(summary, "tickHz"), trial_figure(summary, "inputs") / seconds,
                    trial_figure(summary, "snapshots") / seconds);
    json_decref(summary);
    return result;
}

// The bots count their warm-up from when all have joined, so they are still playing when this
// window ends.
trial trial_play_arenas(const server_process *server, const server_process *front, workload load,
                        const char *option) {
    child bots;
    trial_start_bots(&bots, front, load, ARGS("--scene", "arena", "--worlds", NUMBER(load.worlds), option));
    usage_wait(load.warmup);
    double cores = usage_cores(server->process.pid, load.seconds);
    trial result = trial_finish_bots(&bots, load);
    result.cores = cores;
    result.peak_megabytes = usage_peak_megabytes(server->process.pid);
    return result;
}

trial trial_run(workload load, const char *option) {
    server_process server;
    server_process_start_with_defaults(&server, ARGS("--workers", "1"));
    trial result = trial_play_arenas(&server, &server, load, option);
    server_process_stop(&server);
    return result;
}
