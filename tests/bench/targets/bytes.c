// The bytes that an arena's players read for each body that moves.
//
// They depend on the course of a game and not on the machine. So the rounds run at the same time, each with
// worlds and a seed of its own.

#include "benchmarks.h"
#include "health.h"
#include "report.h"
#include "settings.h"

enum { ROUNDS = 8, WORLDS = 16 / ROUNDS, SECONDS = 5 };

// `option`, or NULL, is for the bots.
static series measure(const char *program, const char *option, health *served) {
    workload load = trial_arenas(WORLDS, SECONDS);
    server_process server;
    server_process_start_under(&server, ARGS(program), ARGS("--workers", "1"));
    child bots[ROUNDS];
    for (int i = 0; i < ROUNDS; i++)
        trial_start_bots(
            &bots[i], &server, load,
            ARGS("--scene", "arena", "--worlds", NUMBER(WORLDS), "--seed", NUMBER(i + 1), option));
    series bytes = {0};
    for (int i = 0; i < ROUNDS; i++) {
        trial run = trial_finish_bots(&bots[i], load);
        health_add(served, &run);
        series_add(&bytes, run.bytes_per_moving_body);
    }
    server_process_stop(&server);
    return bytes;
}

void bench_bytes(void) {
    health served = {0};
    series bytes = measure(DETENTD_PATH, NULL, &served);
    report_estimate_at_most("bytes per moving body", series_estimate(bytes), 1.9);
    if (settings.other_server)
        report_change("bytes", bytes, measure(settings.other_server, NULL, &served), MARGIN_OF_COUNT);
    report_estimate("in the released compact format",
                    series_estimate(measure(DETENTD_PATH, "--compact-version=1", &served)));
    report_estimate("in plain snapshots", series_estimate(measure(DETENTD_PATH, "--plain", &served)));
    health_report(&served);
}
