#include "server_clock.h"

enum { QUICK_PINGS = 5 }; // at the start, for a good estimate soon
static const double quick_interval = 0.1, usual_interval = 2;

void server_clock_note_ping(server_clock *self, double now) {
    self->next_ping = now + (++self->pings < QUICK_PINGS ? quick_interval : usual_interval);
}

void server_clock_record(server_clock *self, double sent, double received, double server_time) {
    if (received >= sent)
        self->samples[self->pongs++ % SERVER_CLOCK_SAMPLES] =
            (clock_sample){.round_trip = received - sent, .offset = server_time - (sent + received) / 2};
}

const clock_sample *server_clock_best(const server_clock *self) {
    const clock_sample *best = NULL;
    for (size_t i = 0; i < self->pongs && i < SERVER_CLOCK_SAMPLES; i++) {
        if (!best || self->samples[i].round_trip < best->round_trip)
            best = &self->samples[i];
    }
    return best;
}
