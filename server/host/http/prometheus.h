// Prometheus's text format. Nothing is escaped, as none of the text is a client's.

#pragma once

#include "buffer.h"
#include "histogram.h"

#define PROMETHEUS_TYPE "text/plain; version=0.0.4"

// Goes before a metric's samples. `type` is "counter", "gauge" or "histogram".
void prometheus_describe(buffer *out, const char *name, const char *type, const char *help);

// The label may be null, and then so may its value.
void prometheus_sample(buffer *out, const char *name, const char *label, const char *label_value,
                       double value);

// Times in µs, which go out in seconds.
typedef struct {
    histogram counts;
    uint64_t sum;
} prometheus_times;

void prometheus_histogram(buffer *out, const char *name, const prometheus_times *times);
