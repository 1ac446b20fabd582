// What WebSocket costs the server.

#include "benchmarks.h"
#include "health.h"
#include "report.h"
#include "series.h"

#include <stdbool.h>
#include <stdio.h>

enum { WORLDS = 16, SECONDS = 4 };

static double world_cost(bool websocket, health *served) {
    workload load = trial_arenas(WORLDS, SECONDS);
    server_process server;
    server_process_start_with_defaults(&server, ARGS("--workers", "1"));
    server_process front = {0};
    snprintf(front.address, sizeof front.address, "%s127.0.0.1:%u", websocket ? "ws://" : "", server.port);
    trial run = trial_play_arenas(&server, &front, load, NULL);
    server_process_stop(&server);
    health_add(served, &run);
    return trial_world_cost(&run, load);
}

void bench_websocket(void) {
    series framed = {0}, wrapped = {0}, ratio = {0};
    health served = {0};
    for (int round = 0; round < ROUNDS; round++) {
        double over_tcp = world_cost(false, &served), over_websocket = world_cost(true, &served);
        series_add(&framed, over_tcp);
        series_add(&wrapped, over_websocket);
        series_add(&ratio, over_websocket / over_tcp);
    }
    health_report(&served);
    report_figure("framed TCP: CPU, ms per world-second", series_median(framed));
    report_figure("WebSocket: CPU, ms per world-second", series_median(wrapped));
    report_at_most("WebSocket over framed TCP", series_median(ratio), 1.15);
}
