#include "sampler.h"

#include <time.h>

static double read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void open_slice(sampler *self, double now) {
    double step = timeline_step(self->line);
    self->from = self->noted_at = now;
    self->until = (floor((now + self->epoch) / step) + 1) * step - self->epoch;
    self->bot_seconds = 0;
    self->thread_time = read_clock(CLOCK_THREAD_CPUTIME_ID);
    self->process_time = read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void sampler_start(sampler *self, const context *ctx, timeline *line, const server_load *load, double now) {
    *self = (sampler){.ctx = ctx,
                      .line = line,
                      .epoch = read_clock(CLOCK_REALTIME) - read_clock(CLOCK_MONOTONIC),
                      .load = *load};
    open_slice(self, now);
}

bool sampler_note_bots(sampler *self, size_t playing, double now) {
    self->bot_seconds += (double)playing * (now - self->noted_at);
    self->noted_at = now;
    return now >= self->until;
}

void sampler_note_load(sampler *self, const server_load *load) {
    server_load fresh = *load;
    server_load_subtract(&fresh, &self->load);
    server_load_add(&self->line->slices.items[self->line->slices.count - 1].server, &fresh);
    self->load = *load;
    self->asked = 0;
}

static histogram since(histogram times, const histogram *before) {
    histogram_subtract(&times, before);
    return times;
}

// The server's answer is collected a slice later, so that the bots never wait for it.
void sampler_cut(sampler *self, run_phase phase, const bot_stats *counts, double now) {
    server_load load;
    if (self->asked && server_load_take(self->ctx, self->asked, &load))
        sampler_note_load(self, &load);
    if (!self->asked)
        self->asked = server_load_ask(self->ctx->client);

    const bot_stats *before = &self->before;
    double process_time = read_clock(CLOCK_PROCESS_CPUTIME_ID) - self->process_time;
    double thread_time = read_clock(CLOCK_THREAD_CPUTIME_ID) - self->thread_time;
    timeline_add(self->line, &(slice){.phase = phase,
                                      .from = self->from + self->epoch,
                                      .to = now + self->epoch,
                                      .bot_seconds = self->bot_seconds,
                                      .cpu_time = thread_time,
                                      .relay_cpu_time = fmax(0, process_time - thread_time),
                                      .inputs = counts->inputs - before->inputs,
                                      .snapshots = counts->snapshots - before->snapshots,
                                      .bytes_read = counts->bytes_read - before->bytes_read,
                                      .errors = counts->failures.total - before->failures.total,
                                      .latency = since(counts->latency, &before->latency),
                                      .effect = since(counts->effect, &before->effect),
                                      .gaps = since(counts->gaps, &before->gaps),
                                      .own_lateness = since(counts->own_lateness, &before->own_lateness)});
    self->before = *counts;
    open_slice(self, now);
}
