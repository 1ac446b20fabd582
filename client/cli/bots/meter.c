#include "meter.h"

void meter_record(meter *reading, double time, uint64_t tick) {
    reading->count++;

    // Welford's method, which loses no precision to large times and ticks.
    double deviation = time - reading->mean_time;
    reading->mean_time += deviation / (double)reading->count;
    reading->mean_tick += ((double)tick - reading->mean_tick) / (double)reading->count;
    reading->time_squares += deviation * (time - reading->mean_time);
    reading->products += deviation * ((double)tick - reading->mean_tick);
}

void meter_add(meter *total, const meter *reading) {
    total->time_squares += reading->time_squares;
    total->products += reading->products;
}

double meter_tick_rate(const meter *reading) {
    return reading->time_squares > 0 ? reading->products / reading->time_squares : 0;
}
