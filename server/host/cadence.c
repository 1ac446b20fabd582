#include "cadence.h"

#define SECOND UINT64_C(1000000000)

uint64_t cadence_deadline(const cadence *self) {
    return self->second + self->beat * SECOND / self->rate;
}

static void skip(cadence *self, uint64_t beats) {
    beats += self->beat;
    self->second += beats / self->rate * SECOND;
    self->beat = (uint32_t)(beats % self->rate);
}

// Moves to the first beat after `now`, and returns how many that passes over.
static uint64_t skip_past(cadence *self, uint64_t now) {
    uint64_t skipped = 0;
    if (now > cadence_deadline(self)) {
        skipped = (now - cadence_deadline(self)) / SECOND * self->rate;
        skip(self, skipped);
    }
    for (; cadence_deadline(self) <= now; skipped++)
        skip(self, 1);
    return skipped;
}

cadence cadence_start(uint32_t rate, unsigned phase, uint64_t now) {
    cadence self = {.rate = rate, .second = phase % CADENCE_PHASES * SECOND / rate / CADENCE_PHASES};
    skip_past(&self, now);
    return self;
}

uint64_t cadence_advance(cadence *self, uint64_t now) {
    skip(self, 1);
    return now > cadence_deadline(self) + CADENCE_MAX_LAG ? skip_past(self, now) : 0;
}
