// Measures a world's tick rate from the snapshots that arrive.

#pragma once

#include <stdint.h>

// A running least-squares fit of tick against arrival time, for one connection. Unlike the first and
// last arrivals alone, it is hardly moved by a snapshot that is read late. Zero is an empty one.
typedef struct {
    uint64_t count;
    double mean_time, mean_tick;
    double time_squares, products; // sums over the deviations from those means
} tick_meter;

void tick_meter_record(tick_meter *reading, double time, uint64_t tick);

// Pools a connection's reading into a total, which is then good only for the rate.
void tick_meter_add(tick_meter *total, const tick_meter *reading);

// Hz, or zero with too few snapshots to tell.
double tick_meter_rate(const tick_meter *reading);
