// What another process uses, as the kernel counts it. Every server is measured by these.

#pragma once

#include <stdbool.h>
#include <sys/types.h>

double usage_now(void); // s
void usage_wait(double seconds);

// The processor time of all its threads so far, in user space and in the kernel.
double usage_seconds(pid_t pid);

// Watches for that long, and returns the processor seconds a second.
double usage_cores(pid_t pid, double seconds);

double usage_peak_megabytes(pid_t pid);

// Whether its main thread has work to do at this moment.
bool usage_is_running(pid_t pid);
