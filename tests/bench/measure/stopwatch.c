#include "stopwatch.h"

#include "test_world.h"

#include <time.h>

enum { TICKS_PER_TURN = 10 };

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
    stopwatch_race race = {0};
    for (int turn = 0; turn < ticks / TICKS_PER_TURN; turn++) {
        race.first += time_turn(first) / ticks;
        race.second += time_turn(second) / ticks;
    }
    sim_destroy(first);
    sim_destroy(second);
    return race;
}
