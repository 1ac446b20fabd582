// Processor time, for the benchmarks that run in process.

#pragma once

#include <time.h>

static inline double stopwatch_cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
