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

typedef struct {
    char state;
    double peak_kibibytes;
} process_status;

static process_status read_status(pid_t pid) {
    char path[64], line[256];
    snprintf(path, sizeof path, "/proc/%d/status", pid);
    process_status found = {'?', NAN};
    FILE *file = fopen(path, "r");
    if (!file)
        return found;
    while (fgets(line, sizeof line, file)) {
        sscanf(line, "State: %c", &found.state);
        sscanf(line, "VmHWM: %lf", &found.peak_kibibytes);
    }
    fclose(file);
    return found;
}

double usage_peak_megabytes(pid_t pid) {
    return read_status(pid).peak_kibibytes * 1024 / 1e6;
}

bool usage_is_running(pid_t pid) {
    return read_status(pid).state == 'R';
}
