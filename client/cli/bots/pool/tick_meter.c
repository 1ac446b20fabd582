#include "tick_meter.h"

void tick_meter_record(tick_meter *reading, double time, uint64_t tick) {
    reading->count++;

    // Welford's method, which loses no precision to large times and ticks.
    double deviation = time - reading->mean_time;
    reading->mean_time += deviation / (double)reading->count;
    reading->mean_tick += ((double)tick - reading->mean_tick) / (double)reading->count;
    reading->time_squares += deviation * (time - reading->mean_time);
    reading->products += deviation * ((double)tick - reading->mean_tick);
}

void tick_meter_add(tick_meter *total, const tick_meter *reading) {
    total->time_squares += reading->time_squares;
    total->products += reading->products;
}

double tick_meter_rate(const tick_meter *reading) {
    return reading->time_squares > 0 ? reading->products / reading->time_squares : 0;
}
