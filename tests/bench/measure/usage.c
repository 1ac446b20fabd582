#include "usage.h"

#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <time.h>

static double seconds_on(clockid_t clock) {
    struct timespec now;
    return clock_gettime(clock, &now) == 0 ? (double)now.tv_sec + (double)now.tv_nsec / 1e9 : NAN;
}

double usage_now(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

void usage_wait(double seconds) {
    poll(NULL, 0, (int)(1000 * fmax(seconds, 0)));
}

double usage_seconds(pid_t pid) {
    clockid_t processor;
    return clock_getcpuclockid(pid, &processor) == 0 ? seconds_on(processor) : NAN;
}

double usage_cores(pid_t pid, double seconds) {
    double began = usage_now(), used = usage_seconds(pid);
    usage_wait(seconds);
    return (usage_seconds(pid) - used) / (usage_now() - began);
}

double usage_peak_megabytes(pid_t pid) {
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%d/status", pid);
    FILE *status = fopen(path, "r");
    if (!status)
        return NAN;
    double kibibytes = NAN;
    while (fgets(line, sizeof line, status))
        sscanf(line, "VmHWM: %lf", &kibibytes);
    fclose(status);
    return kibibytes * 1024 / 1e6;
}
