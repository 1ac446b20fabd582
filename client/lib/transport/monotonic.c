#include "monotonic.h"

#include <limits.h>
#include <math.h>
#include <time.h>

double monotonic_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double monotonic_deadline(int timeout_ms) {
    return timeout_ms < 0 ? INFINITY : monotonic_now() + timeout_ms / 1e3;
}

int monotonic_timeout(double deadline) {
    return isinf(deadline) ? -1 : (int)fmin(fmax(0, ceil((deadline - monotonic_now()) * 1e3)), INT_MAX);
}
