#include "prometheus.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

// A power of two is always the edge of one of a histogram's buckets, so these need no estimate.
enum { LEAST_BOUND_US = 1 << 5, GREATEST_BOUND_US = 1 << 20 };

__attribute__((format(printf, 2, 3))) static void print(buffer *out, const char *format, ...) {
    enum { LINE_SIZE = 512 };
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf((char *)buffer_reserve(out, LINE_SIZE), LINE_SIZE, format, arguments);
    va_end(arguments);
    out->size += size < LINE_SIZE ? (size_t)size : LINE_SIZE - 1;
}

void prometheus_describe(buffer *out, const char *name, const char *type, const char *help) {
    print(out, "# HELP %s %s\n", name, help);
    print(out, "# TYPE %s %s\n", name, type);
}

void prometheus_sample(buffer *out, const char *name, const char *label, const char *label_value,
                       double value) {
    if (label)
        print(out, "%s{%s=\"%s\"} %.16g\n", name, label, label_value, value);
    else
        print(out, "%s %.16g\n", name, value);
}

void prometheus_histogram(buffer *out, const char *name, const prometheus_times *times) {
    uint64_t below = 0, total = histogram_total(&times->counts);
    size_t bucket = 0;
    for (uint64_t bound = LEAST_BOUND_US; bound <= GREATEST_BOUND_US; bound *= 2) {
        for (; histogram_bound(bucket) < bound; bucket++)
            below += times->counts.counts[bucket];
        print(out, "%s_bucket{le=\"%.6f\"} %" PRIu64 "\n", name, (double)bound / 1e6, below);
    }
    print(out, "%s_bucket{le=\"+Inf\"} %" PRIu64 "\n", name, total);
    print(out, "%s_sum %.6f\n", name, (double)times->sum / 1e6);
    print(out, "%s_count %" PRIu64 "\n", name, total);
}
