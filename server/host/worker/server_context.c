#include "server_context.h"

#include "message.h"

unsigned server_context_stalled_workers(const server_context *self) {
    unsigned count = 0;
    for (unsigned i = 0; i < self->options.workers; i++)
        count += worker_is_stalled(&self->workers[i]);
    return count;
}

pb_pong *server_context_answer_ping(const server_context *self, const pb_ping *ping, arena *memory) {
    pb_pong *pong = message_create(&pb_pong_descriptor, memory);
    pong->client_time = ping->client_time;
    pong->server_time = self->clock_offset + uv_hrtime() / 1000;
    return pong;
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

static pb_worker_load *describe_worker(const worker *each, arena *memory) {
    pb_worker_load *out = message_create(&pb_worker_load_descriptor, memory);
    out->cpu_time = load_read_clock(each->cpu_clock);
    out->skipped_ticks = each->ticker.skipped_ticks;
    out->lateness = describe_counts(each->ticker.lateness.counts, memory);
    out->tick_time = describe_counts(each->ticker.tick_time.counts, memory);
    return out;
}

pb_load *server_context_describe_load(const server_context *self, arena *memory) {
    pb_load *out = message_create(&pb_load_descriptor, memory);
    out->uptime = uv_hrtime() / 1000 - self->started;
    out->cpu_time = load_read_clock(CLOCK_PROCESS_CPUTIME_ID);
    out->connections = self->connections;
    out->n_workers = self->options.workers;
    out->workers = arena_alloc(memory, out->n_workers * sizeof *out->workers);
    for (size_t i = 0; i < out->n_workers; i++)
        out->workers[i] = describe_worker(&self->workers[i], memory);
    return out;
}
