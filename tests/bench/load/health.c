#include "health.h"

#include "report.h"

#include <math.h>

void health_add(health *self, const trial *run) {
    self->faults += run->faults;
    self->skipped_ticks += run->skipped_ticks;
    self->lost_tick_rate = fmax(self->lost_tick_rate, 1 - run->tick_rate / TICK_RATE);
    self->lost_pace = fmax(self->lost_pace, 1 - run->pace);
}

void health_report(const health *self) {
    report_require("errors, and bots that did not join", self->faults, -INFINITY, 0);
    report_require("skipped ticks", self->skipped_ticks, -INFINITY, 0);
    report_require("tick rate, as a share of 60 Hz", 1 - self->lost_tick_rate, 0.99, INFINITY);
    report_require("share of the load served", 1 - self->lost_pace, FULL_PACE, INFINITY);
}
