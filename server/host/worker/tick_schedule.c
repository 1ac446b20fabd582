#include "tick_schedule.h"

#define SECOND UINT64_C(1000000000)

uint64_t tick_schedule_deadline(const tick_schedule *self) {
    return self->second + self->tick * SECOND / self->rate;
}

static void skip(tick_schedule *self, uint64_t ticks) {
    ticks += self->tick;
    self->second += ticks / self->rate * SECOND;
    self->tick = (uint32_t)(ticks % self->rate);
}

// Moves to the first tick after `now`, and returns how many that passes over.
static uint64_t skip_past(tick_schedule *self, uint64_t now) {
    uint64_t skipped = 0;
    if (now > tick_schedule_deadline(self)) {
        skipped = (now - tick_schedule_deadline(self)) / SECOND * self->rate;
        skip(self, skipped);
    }
    for (; tick_schedule_deadline(self) <= now; skipped++)
        skip(self, 1);
    return skipped;
}

tick_schedule tick_schedule_start(uint32_t rate, unsigned phase, uint64_t now) {
    tick_schedule self = {.rate = rate,
                          .second = phase % TICK_SCHEDULE_PHASES * SECOND / rate / TICK_SCHEDULE_PHASES};
    skip_past(&self, now);
    return self;
}

uint64_t tick_schedule_advance(tick_schedule *self, uint64_t now) {
    skip(self, 1);
    return now > tick_schedule_deadline(self) + TICK_SCHEDULE_MAX_LAG ? skip_past(self, now) : 0;
}
