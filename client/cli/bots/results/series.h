// The runs' timelines as one, lined up by the machines' clocks.

#pragma once

#include "summary.h"

typedef struct {
    double p50, p99; // ms
} percentiles;

// What was not measured in it is NaN.
typedef struct {
    double from, to;                                            // s after the first run began
    double bots;                                                // in their worlds, on average
    double inputs, snapshots, kilobytes, errors, skipped_ticks; // a second
    double bot_cores, server_cores;
    percentiles latency, effect, gaps, own_lateness, tick_lateness, tick_time;
} series_point;

typedef ARRAY(series_point) series;

// There is at least one point. Free `items`.
series series_of(const summary *figures);
