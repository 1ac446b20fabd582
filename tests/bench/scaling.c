// Whether a world costs more for having neighbours. The two loads take turns, as in arena.c.

#include "benchmarks.h"
#include "health.h"
#include "report.h"
#include "series.h"

enum { FEW = 4, MANY = 40, SECONDS = 3 };

static double world_cost(int worlds, health *served) {
    workload load = trial_arenas(worlds, SECONDS);
    trial run = trial_run(load, NULL);
    health_add(served, &run);
    return trial_world_cost(&run, load);
}

void bench_scaling(void) {
    series few = {0}, many = {0}, ratio = {0};
    health served = {0};
    for (int round = 0; round < ROUNDS; round++) {
        double among_few = world_cost(FEW, &served), among_many = world_cost(MANY, &served);
        series_add(&few, among_few);
        series_add(&many, among_many);
        series_add(&ratio, among_many / among_few);
    }
    health_report(&served);
    report_figure("4 worlds: CPU, ms per world-second", series_median(few));
    report_figure("40 worlds: CPU, ms per world-second", series_median(many));
    report_at_most("cost of a world, at 40 over at 4", series_median(ratio), 1.15);
}
