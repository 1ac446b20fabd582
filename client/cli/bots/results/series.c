#include "series.h"

// Equal steps of time, of which the first and the last are cut short.
typedef struct {
    double origin, step; // s
    size_t count;
} grid;

static grid choose_grid(const summary *figures) {
    double step = 1;
    for (size_t i = 0; i < figures->run_count; i++)
        step = fmax(step, timeline_step(&figures->runs[i].timeline));
    while ((figures->ended - figures->began) / step > MAX_SLICES)
        step *= 2;
    double origin = floor(figures->began / step) * step;
    return (grid){origin, step, (size_t)fmax(1, ceil((figures->ended - origin) / step))};
}

static size_t place_of(const grid *steps, double time) {
    return (size_t)fmin((time - steps->origin) / steps->step, (double)(steps->count - 1));
}

// A slice that spans several points, as after a stall, is spread evenly over them.
static void add_rates(series_point *point, const slice *part, double began) {
    double overlap = fmin(point->to, part->to - began) - fmax(point->from, part->from - began);
    if (overlap <= 0)
        return;
    double share = overlap / (part->to - part->from) / (point->to - point->from);
    point->bots += share * part->bot_seconds;
    point->inputs += share * (double)part->inputs;
    point->snapshots += share * (double)part->snapshots;
    point->kilobytes += share * (double)part->bytes_read / 1e3;
    point->errors += share * (double)part->errors;
    point->bot_cores += share * (part->cpu_time + part->relay_cpu_time);
}

static percentiles percentiles_of(const histogram *times) {
    return histogram_total(times) > 0
               ? (percentiles){format_percentile_ms(times, 0.5), format_percentile_ms(times, 0.99)}
               : (percentiles){NAN, NAN};
}

static void add_bots(series_point *points, const grid *steps, const summary *figures) {
    slice *sums = alloc(steps->count * sizeof *sums);
    for (const run_record *run = figures->runs; run < figures->runs + figures->run_count; run++) {
        for (size_t i = 0; i < run->timeline.slices.count; i++) {
            const slice *part = &run->timeline.slices.items[i];
            slice_add(&sums[place_of(steps, slice_middle(part))], part);
            for (size_t k = place_of(steps, part->from); k <= place_of(steps, part->to); k++)
                add_rates(&points[k], part, figures->began);
        }
    }
    for (size_t k = 0; k < steps->count; k++) {
        points[k].latency = percentiles_of(&sums[k].latency);
        points[k].effect = percentiles_of(&sums[k].effect);
        points[k].gaps = percentiles_of(&sums[k].gaps);
        points[k].own_lateness = percentiles_of(&sums[k].own_lateness);
    }
    free(sums);
}

// Of the runs that watched a server in a step, the one that did so for longest speaks for it.
static void prefer_longer(server_load *best, const grid *steps, const run_record *run) {
    server_load *own = alloc(steps->count * sizeof *own);
    for (size_t i = 0; i < run->timeline.slices.count; i++) {
        const slice *part = &run->timeline.slices.items[i];
        server_load_add(&own[place_of(steps, slice_middle(part))], &part->server);
    }
    for (size_t k = 0; k < steps->count; k++) {
        if (own[k].elapsed > best[k].elapsed)
            best[k] = own[k];
    }
    free(own);
}

static void add_server(series_point *points, server_load *sums, const grid *steps, const summary *figures,
                       size_t server) {
    server_load *best = alloc(steps->count * sizeof *best);
    for (size_t i = server; i < figures->run_count; i++) {
        if (summary_server_of(figures, i) == server)
            prefer_longer(best, steps, &figures->runs[i]);
    }
    for (size_t k = 0; k < steps->count; k++) {
        if (best[k].elapsed == 0)
            continue;
        server_load_add(&sums[k], &best[k]);
        points[k].server_cores += (double)best[k].cpu_time / (double)best[k].elapsed;
        points[k].skipped_ticks += 1e6 * (double)best[k].skipped_ticks / (double)best[k].elapsed;
    }
    free(best);
}

static void add_servers(series_point *points, const grid *steps, const summary *figures) {
    server_load *sums = alloc(steps->count * sizeof *sums);
    for (size_t i = 0; i < figures->run_count; i++) {
        if (summary_server_of(figures, i) == i)
            add_server(points, sums, steps, figures, i);
    }
    for (size_t k = 0; k < steps->count; k++) {
        points[k].tick_lateness = percentiles_of(&sums[k].lateness);
        points[k].tick_time = percentiles_of(&sums[k].tick_time);
        if (sums[k].elapsed == 0)
            points[k].server_cores = points[k].skipped_ticks = NAN;
    }
    free(sums);
}

series series_of(const summary *figures) {
    grid steps = choose_grid(figures);
    series self = {alloc(steps.count * sizeof(series_point)), steps.count, steps.count};
    for (size_t k = 0; k < steps.count; k++) {
        double from = steps.origin + (double)k * steps.step;
        self.items[k] = (series_point){.from = fmax(from, figures->began) - figures->began,
                                       .to = fmin(from + steps.step, figures->ended) - figures->began};
    }
    add_bots(self.items, &steps, figures);
    add_servers(self.items, &steps, figures);
    return self;
}
