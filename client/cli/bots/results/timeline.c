#include "timeline.h"

const char *const phase_names[PHASE_COUNT] = {"joining", "warming up", "measuring"};

void slice_add(slice *self, const slice *other) {
    self->bot_seconds += other->bot_seconds;
    self->cpu_time += other->cpu_time;
    self->relay_cpu_time += other->relay_cpu_time;
    self->inputs += other->inputs;
    self->snapshots += other->snapshots;
    self->bytes_read += other->bytes_read;
    self->errors += other->errors;
    histogram_add(&self->latency, &other->latency);
    histogram_add(&self->effect, &other->effect);
    histogram_add(&self->gaps, &other->gaps);
    histogram_add(&self->own_lateness, &other->own_lateness);
    server_load_add(&self->server, &other->server);
}

double slice_middle(const slice *self) {
    return (self->from + self->to) / 2;
}

double timeline_step(const timeline *self) {
    return exp2((double)self->halvings);
}

static void halve(timeline *self) {
    self->halvings++;
    double step = timeline_step(self);
    slice *last = self->slices.items;
    for (size_t i = 1; i < self->slices.count; i++) {
        const slice *next = &self->slices.items[i];
        if (next->phase == last->phase &&
            floor(slice_middle(next) / step) == floor(slice_middle(last) / step)) {
            slice_add(last, next);
            last->to = next->to;
        } else {
            *++last = *next;
        }
    }
    self->slices.count = (size_t)(last - self->slices.items) + 1;
}

void timeline_add(timeline *self, const slice *next) {
    while (self->slices.count == MAX_SLICES)
        halve(self);
    *ARRAY_PUSH(&self->slices) = *next;
}
