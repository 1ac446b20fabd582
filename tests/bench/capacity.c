// Whether one worker holds a thousand players.

#include "benchmarks.h"
#include "health.h"
#include "report.h"

enum { WORLDS = 64, SECONDS = 10 };

void bench_capacity(void) {
    workload load = trial_arenas(WORLDS, SECONDS);
    trial run = trial_run(load, NULL);
    health served = {0};
    health_add(&served, &run);
    health_report(&served);
    report_figure("CPU, ms per world-second", trial_world_cost(&run, load));
    report_figure("CPU, share of one core", run.cores);
    report_at_most("peak memory, MB", run.peak_megabytes, 64);
}
