#include "stopwatch.h"

#include "test_world.h"

#include <time.h>

enum { ROUNDS = 10, TICKS_PER_TURN = 10 };

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double time_turn(sim *world) {
    double start = cpu_seconds();
    test_world_step(world, TICKS_PER_TURN);
    return cpu_seconds() - start;
}

stopwatch_race stopwatch_compare(sim *first, sim *second, int ticks) {
    int turns = ticks / (ROUNDS * TICKS_PER_TURN); // in a round
    series firsts = {.count = ROUNDS}, seconds = {.count = ROUNDS};
    for (int turn = 0; turn < ROUNDS * turns; turn++) {
        firsts.values[turn / turns] += time_turn(first) / (turns * TICKS_PER_TURN);
        seconds.values[turn / turns] += time_turn(second) / (turns * TICKS_PER_TURN);
    }
    sim_destroy(first);
    sim_destroy(second);
    return (stopwatch_race){series_mean(firsts), series_mean(seconds), series_ratio(seconds, firsts)};
}
