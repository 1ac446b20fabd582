// What the bots measure of the snapshots that they receive.

#pragma once

#include <stdint.h>

// Of one connection, and zero at the start of the measurement.
typedef struct {
    uint64_t snapshots, moving_bodies;
    // A running least-squares fit of tick against arrival time. Unlike the first and last arrivals
    // alone, it is hardly moved by a snapshot that is read late.
    double mean_time, mean_tick;
    double time_squares, products; // sums over the deviations from those means
} meter;

void meter_record(meter *reading, double time, uint64_t tick, uint64_t moving_bodies);

// Pools a connection's reading into a total, which is then good only for the counts and the rate.
void meter_add(meter *total, const meter *reading);

// Hz, or zero with too few snapshots to tell.
double meter_tick_rate(const meter *reading);
