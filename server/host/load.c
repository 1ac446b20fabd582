#include "load.h"

#include "message.h"
#include "server.h"

#include <time.h>

static void record(tick_times *times, uint64_t nanoseconds) {
    counter_add(&times->counts[histogram_bucket(nanoseconds / 1000)], 1);
    counter_add(&times->sum, nanoseconds);
}

void load_record_tick(tick_load *self, uint64_t lateness, uint64_t duration, uint64_t skipped) {
    record(&self->lateness, lateness);
    record(&self->tick_time, duration);
    counter_add(&self->skipped_ticks, skipped);
}

static pb_histogram *describe_counts(const counter *counts, arena *memory) {
    pb_histogram *out = message_create(&pb_histogram_descriptor, memory);
    out->bounds = arena_alloc(memory, HISTOGRAM_BUCKETS * sizeof *out->bounds);
    out->counts = arena_alloc(memory, HISTOGRAM_BUCKETS * sizeof *out->counts);
    for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++) {
        out->bounds[out->n_counts] = histogram_bound(i);
        out->counts[out->n_counts] = counts[i];
        out->n_counts += out->counts[out->n_counts] > 0;
    }
    out->n_bounds = out->n_counts;
    return out;
}

static uint64_t microseconds_on(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)(now.tv_sec * 1000000 + now.tv_nsec / 1000);
}

uint64_t load_process_time(void) {
    return microseconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

// Processor time leaves out what other programs took. Bounding it by the ticks' time, with half as much again
// for their reads, leaves out requests such as a long step, which give way to ticks.
void load_gauge_update(load_gauge *self, uint64_t busy) {
    const double weight = 0.4; // of the newest reading
    uint64_t now = uv_hrtime() / 1000, cpu = microseconds_on(CLOCK_THREAD_CPUTIME_ID);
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

void load_gauge_promise(load_gauge *self, double share) {
    self->promised += (unsigned)(1e6 * lesser(share, 1));
}

double load_gauge_share(const load_gauge *self) {
    return (self->measured + self->promised) / 1e6;
}

static pb_worker_load *describe_worker(const worker *each, arena *memory) {
    pb_worker_load *out = message_create(&pb_worker_load_descriptor, memory);
    const tick_load *load = &each->ticker.load;
    out->cpu_time = microseconds_on(each->cpu_clock);
    out->skipped_ticks = load->skipped_ticks;
    out->lateness = describe_counts(load->lateness.counts, memory);
    out->tick_time = describe_counts(load->tick_time.counts, memory);
    return out;
}

pb_load *load_describe(const server *owner, arena *memory) {
    pb_load *out = message_create(&pb_load_descriptor, memory);
    out->uptime = uv_hrtime() / 1000 - owner->started;
    out->cpu_time = load_process_time();
    out->connections = owner->connections;
    out->n_workers = owner->options.workers;
    out->workers = arena_alloc(memory, out->n_workers * sizeof *out->workers);
    for (size_t i = 0; i < out->n_workers; i++)
        out->workers[i] = describe_worker(&owner->workers[i], memory);
    return out;
}
