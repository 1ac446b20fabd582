#include "bottlenecks.h"

static const double max_cpu_share = 0.9;
static const double max_lateness = 25;   // ms: half of a bot's turn
static const double least_window = 0.05; // s: a turn
static const double least_slice = 0.25;  // s. A burst of work can fill a shorter one, and do no harm.

bottleneck bottleneck_of_window(const run_record *run) {
    bottleneck self = {run, PHASE_MEASURING, run->measured_from, run->measured_from + run->seconds,
                       .lateness = format_percentile_ms(&run->counts.own_lateness, 0.99)};
    for (size_t i = 0; i < run->timeline.slices.count && run->seconds > 0; i++) {
        const slice *part = &run->timeline.slices.items[i];
        if (part->phase == PHASE_MEASURING) {
            self.cpu_share += part->cpu_time / run->seconds;
            self.relay_cpu_share += part->relay_cpu_time / run->seconds;
        }
    }
    return self;
}

bool bottleneck_is_real(const bottleneck *self) {
    return self->to - self->from >= least_window &&
           (fmax(self->cpu_share, self->relay_cpu_share) > max_cpu_share || self->lateness > max_lateness);
}

static bottleneck of_slice(const run_record *run, const slice *part) {
    double seconds = fmax(part->to - part->from, least_slice);
    return (bottleneck){run,
                        part->phase,
                        part->from,
                        part->to,
                        part->cpu_time / seconds,
                        part->relay_cpu_time / seconds,
                        format_percentile_ms(&part->own_lateness, 0.99)};
}

static void find_in(const run_record *run, bottleneck_list *found) {
    bottleneck *open = NULL;
    for (size_t i = 0; i < run->timeline.slices.count; i++) {
        bottleneck next = of_slice(run, &run->timeline.slices.items[i]);
        if (!bottleneck_is_real(&next)) {
            open = NULL;
        } else if (open && open->phase == next.phase) {
            open->to = next.to;
            open->cpu_share = fmax(open->cpu_share, next.cpu_share);
            open->relay_cpu_share = fmax(open->relay_cpu_share, next.relay_cpu_share);
            open->lateness = fmax(open->lateness, next.lateness);
        } else {
            open = ARRAY_PUSH(found);
            *open = next;
        }
    }
}

bottleneck_list bottlenecks_find(const run_record *runs, size_t count) {
    bottleneck_list found = {0};
    for (size_t i = 0; i < count; i++)
        find_in(&runs[i], &found);
    return found;
}
