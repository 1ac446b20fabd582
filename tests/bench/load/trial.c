#include "trial.h"

#include "check.h"
#include "settings.h"

#include <math.h>
#include <stdio.h>

const char *trial_format(char text[static 32], double value) {
    snprintf(text, 32, "%.10g", value);
    return text;
}

workload trial_arenas(int worlds, double seconds) {
    return (workload){.worlds = worlds, .players = ARENA_PLAYERS, .warmup = ARENA_WARMUP, .seconds = seconds};
}

bool trial_other_server_knows(const char *scene) {
    if (!settings.other_server)
        return false;
    outcome ending = child_run(ARGS(settings.other_server, "simulate", scene, "--ticks", "1"), NULL);
    int status = ending.status;
    require(status <= 2, "the other commit's server ended with status %d:\n%s", status, ending.err);
    outcome_free(&ending);
    return status == 0;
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
    json_t *summary = json_loads(ending.out, 0, NULL);
    if (trial_figure(summary, "errors") != 0)
        fprintf(stderr, "The bots ended with status %d.\n%s", ending.status, ending.err);
    outcome_free(&ending);

    double absent = load.worlds * load.players - trial_figure(summary, "clients");
    trial result = {.tick_rate = trial_figure(summary, "tickHz"),
                    .snapshots = trial_figure(summary, "snapshots"),
                    .moving_bodies = trial_figure(summary, "movingBodiesSeen"),
                    .bytes_per_moving_body = trial_figure(summary, "bytesPerMovingBody"),
                    .bodies_seen = trial_figure(summary, "bodiesSeen"),
                    .bytes_per_input = trial_figure(summary, "bytesPerInput"),
                    .bytes_per_snapshot = trial_figure(summary, "bytesPerSnapshot"),
                    .faults = trial_figure(summary, "errors") + absent,
                    .skipped_ticks = trial_figure(summary, "skippedTicks")};
    double turns = fmin(trial_figure(summary, "inputs") / INPUT_RATE, result.snapshots / SNAPSHOT_RATE);
    result.pace = fmin(result.tick_rate / TICK_RATE,
                       turns / (load.worlds * load.players) / trial_figure(summary, "seconds"));
    json_decref(summary);
    return result;
}

trial trial_run(workload load) {
    server_process server;
    server_process_start_with_defaults(&server, ARGS("--workers", "1"));
    child bots;
    trial_start_bots(&bots, &server, load, ARGS("--scene", "arena", "--worlds", NUMBER(load.worlds)));
    trial result = trial_finish_bots(&bots, load);
    server_process_stop(&server);
    return result;
}
