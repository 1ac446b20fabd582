#include "load.h"

#include "vec2.h"

void load_record(tick_times *times, uint64_t nanoseconds) {
    counter_add(&times->counts[histogram_bucket(nanoseconds / 1000)], 1);
    counter_add(&times->sum, nanoseconds);
}

uint64_t load_read_clock(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)(now.tv_sec * 1000000 + now.tv_nsec / 1000);
}

// Processor time leaves out what other programs took. Bounding it by the ticks' time, with half as much again
// for their reads, leaves out requests such as a long step, which give way to ticks.
void load_meter_update(load_meter *self, uint64_t busy) {
    const double weight = 0.4; // of the newest reading
    uint64_t now = uv_hrtime() / 1000, cpu = load_read_clock(CLOCK_THREAD_CPUTIME_ID);
    busy /= 1000;
    double spent = lesser((double)(cpu - self->cpu), 1.5 * (double)(busy - self->busy));
    if (self->read_at != 0 && now > self->read_at)
        self->measured =
            (unsigned)((1 - weight) * self->measured + weight * 1e6 * spent / (double)(now - self->read_at));
    self->promised -= (unsigned)(weight * self->promised);
    self->read_at = now;
    self->cpu = cpu;
    self->busy = busy;
}

void load_meter_promise(load_meter *self, double share) {
    self->promised += (unsigned)(1e6 * lesser(share, 1));
}

double load_meter_share(const load_meter *self) {
    return (self->measured + self->promised) / 1e6;
}

// It leaves room for load to grow while worlds are being moved, however high `max_load` is.
double load_busy_threshold(double max_load) {
    return 0.75 * lesser(max_load, 0.8);
}
