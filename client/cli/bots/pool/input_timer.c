#include "input_timer.h"

#include "behaviour.h"

#include <string.h>

// Records the input and those that were dropped before it, but none that has waited for less than `least`.
static void record(const input_timer *self, histogram *times, const timed_input *input, double now,
                   double least) {
    for (uint32_t earlier = 0; earlier <= input->dropped; earlier++) {
        double due = input->due - (double)earlier / TURN_RATE;
        if (due >= *self->counted_from && now - due >= least)
            bot_stats_record_time(times, now - due);
    }
}

// The picture runs evenly between two calls, so there is no need to draw frames to know when it passed a
// tick.
static void advance_picture(input_timer *self, double now) {
    playback *picture = &self->picture;
    double from = picture->shown, since = picture->shown_at, shown = playback_advance(picture, now);
    double speed = picture->starved ? picture->tick_rate : (shown - from) / (now - since); // ticks a second
    size_t done = 0;
    for (; done < self->acknowledged; done++) {
        const timed_input *input = &self->inputs.items[done];
        double tick = fmin((double)input->tick, picture->newest); // A world can go back.
        if (tick > shown)
            break;
        double when = tick > from && now > since ? fmin(now, since + (tick - from) / speed) : now;
        record(self, &self->counts->effect, input, when, 0);
    }
    self->acknowledged -= done;
    self->inputs.count -= done;
    if (done > 0)
        memmove(self->inputs.items, self->inputs.items + done, self->inputs.count * sizeof(timed_input));
}

void input_timer_note_input(input_timer *self, timed_input sent) {
    *ARRAY_PUSH(&self->inputs) = sent;
}

void input_timer_note_snapshot(input_timer *self, const detent_world *world, double now) {
    if (self->inputs.count == 0 && self->picture.shown_at == 0) // Some bots never send one.
        return;
    advance_picture(self, now);
    for (; self->acknowledged < self->inputs.count; self->acknowledged++) {
        timed_input *input = &self->inputs.items[self->acknowledged];
        if (input->request > world->last_input)
            break;
        input->tick = world->tick;
        record(self, &self->counts->latency, input, now, 0);
    }
    if (world->tick_rate > 0 && world->snapshot_rate > 0)
        playback_record(&self->picture, world, now);
    advance_picture(self, now);
}

void input_timer_finish(input_timer *self, double now, double usual_latency, double usual_effect) {
    advance_picture(self, now);
    for (size_t i = 0; i < self->inputs.count; i++) {
        if (i >= self->acknowledged)
            record(self, &self->counts->latency, &self->inputs.items[i], now, usual_latency);
        record(self, &self->counts->effect, &self->inputs.items[i], now, usual_effect);
    }
    self->inputs.count = self->acknowledged = 0;
}

void input_timer_free(input_timer *self) {
    free(self->inputs.items);
    playback_free(&self->picture);
    *self = (input_timer){.counts = self->counts, .counted_from = self->counted_from};
}
