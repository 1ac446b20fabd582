#include "summary.h"

#include "bottlenecks.h"
#include "sorted.h"

// A stretch of something that only grows, such as a clock or a count, as one run saw it.
typedef struct {
    double from, to;
    size_t server;
    const char *world; // or ""
    const run_record *run;
} stretch;

typedef ARRAY(stretch) stretch_list;

static int compare_subjects(const stretch *a, const stretch *b) {
    return a->server != b->server ? ORDER_OF(a->server, b->server) : strcmp(a->world, b->world);
}

static int compare_stretches(const void *left, const void *right) {
    const stretch *a = left, *b = right;
    int order = compare_subjects(a, b);
    return order ? order : ORDER_OF(a->from, b->from);
}

size_t summary_server_of(const summary *self, size_t run) {
    const server_start *own = &self->runs[run].server_start;
    for (size_t i = 0; i < run; i++) {
        const server_start *other = &self->runs[i].server_start;
        if (own->earliest <= other->latest && other->earliest <= own->latest)
            return summary_server_of(self, i);
    }
    return run;
}

// A server's counts run from its start, so the part of a window that is new can be had exactly.
static void add_servers(summary *self) {
    stretch_list windows = {0};
    for (size_t i = 0; i < self->run_count; i++) {
        const run_record *run = &self->runs[i];
        *ARRAY_PUSH(&windows) = (stretch){(double)run->first_load.elapsed, (double)run->last_load.elapsed,
                                          summary_server_of(self, i), "", run};
    }
    ARRAY_SORT(&windows, compare_stretches);
    for (size_t i = 0; i < windows.count; self->servers++) {
        server_load total = {0};
        const server_load *counted = &windows.items[i].run->first_load; // up to which
        for (size_t server = windows.items[i].server; i < windows.count && windows.items[i].server == server;
             i++) {
            const run_record *run = windows.items[i].run;
            if (run->last_load.elapsed <= counted->elapsed)
                continue;
            server_load fresh = run->last_load;
            server_load_subtract(&fresh,
                                 run->first_load.elapsed > counted->elapsed ? &run->first_load : counted);
            server_load_add(&total, &fresh);
            counted = &run->last_load;
        }
        server_load_add(&self->server, &total);
        self->server_cpu_share += total.elapsed ? (double)total.cpu_time / (double)total.elapsed : 0;
    }
    free(windows.items);
}

static void add_worlds(summary *self) {
    stretch_list seen = {0};
    for (size_t i = 0; i < self->run_count; i++) {
        const run_record *run = &self->runs[i];
        size_t server = summary_server_of(self, i);
        for (size_t k = 0; k < run->worlds.count; k++) {
            const world_record *world = &run->worlds.items[k];
            *ARRAY_PUSH(&seen) = (stretch){(double)world->skipped_before, (double)world->skipped_after,
                                           server, world->name.text, run};
        }
    }
    ARRAY_SORT(&seen, compare_stretches);
    double counted = 0;     // the skipped tick up to which
    bool has_maker = false; // If two runs each made a world, they only used the same name.
    for (size_t i = 0; i < seen.count; i++) {
        const stretch *next = &seen.items[i];
        if (i == 0 || compare_subjects(next - 1, next) != 0 || (has_maker && next->run->made_worlds)) {
            self->worlds++;
            counted = 0;
            has_maker = false;
        }
        has_maker |= next->run->made_worlds;
        self->skipped_ticks += (uint64_t)fmax(0, next->to - fmax(next->from, counted));
        counted = fmax(counted, next->to);
    }
    free(seen.items);
}

static void add_windows(summary *self) {
    stretch_list windows = {0};
    double last_start = 0, first_end = INFINITY;
    for (size_t i = 0; i < self->run_count; i++) {
        const run_record *run = &self->runs[i];
        double from = run->measured_from - self->began, to = from + run->seconds;
        *ARRAY_PUSH(&windows) = (stretch){from, to, .world = ""};
        last_start = fmax(last_start, from);
        first_end = fmin(first_end, to);
    }
    self->shared_seconds = fmax(0, first_end - last_start);
    ARRAY_SORT(&windows, compare_stretches);
    double counted = 0; // up to when
    for (size_t i = 0; i < windows.count; i++) {
        self->seconds += fmax(0, windows.items[i].to - fmax(windows.items[i].from, counted));
        counted = fmax(counted, windows.items[i].to);
    }
    free(windows.items);
}

// Returns the processor time that it used while it was measured.
static double add_run(summary *self, const run_record *run) {
    const slice *slices = run->timeline.slices.items;
    self->began = fmin(self->began, slices[0].from);
    self->ended = fmax(self->ended, slices[run->timeline.slices.count - 1].to);
    self->clients += run->clients;
    self->tick_rate = run->tick_rate ? run->tick_rate : self->tick_rate;
    self->predicts |= run->predicts;
    self->interrupted |= run->interrupted;
    self->refused_by_address += run->refused_by_address;
    self->client_seconds += (double)run->clients * run->seconds;
    error_counts_merge(&self->setup_failures, &run->setup_failures);
    bot_stats_merge(&self->counts, &run->counts);
    bottleneck window = bottleneck_of_window(run);
    self->limited_by_bots |= bottleneck_is_real(&window);
    return (window.cpu_share + window.relay_cpu_share) * run->seconds;
}

summary summary_of(const run_record *runs, size_t count) {
    summary self = {.runs = runs, .run_count = count, .began = INFINITY};
    double cpu_time = 0;
    for (size_t i = 0; i < count; i++)
        cpu_time += add_run(&self, &runs[i]);
    add_windows(&self);
    add_servers(&self);
    add_worlds(&self);
    self.errors = self.setup_failures.total + self.counts.failures.total;
    self.cpu_share = self.seconds > 0 ? cpu_time / self.seconds : 0;
    return self;
}
