#include "input_clock.h"

#include "sorted.h"
#include "vec2.h"

#define MARGIN 0.75   // ticks by which even a slow input is early
#define SLOW 0.9      // the share of inputs that are faster than that one
#define MOST_SLEW 0.1 // of the clock's speed
#define SETTLING 0.25 // s in which a small error is mostly made up
#define FAR_OUT 0.25  // s
#define SHIFT 0.05    // s by which samples differ from the rest when the route or the server has changed
#define SMOOTHING 0.2

enum { SHIFT_SAMPLES = 4 };

void input_clock_init(input_clock *self, double now) {
    *self = (input_clock){.sent[0].time = now, .last_sent_at = now};
}

static int compare_samples(const void *a, const void *b) {
    return ORDER_OF(*(const double *)a, *(const double *)b);
}

// A stall gives one odd sample, or two. More in a row mean that the older ones are out of date.
static bool has_shifted(const input_clock *self) {
    size_t higher = 0, lower = 0;
    for (size_t i = 0; i < SHIFT_SAMPLES && i < self->sample_count; i++) {
        double change = (self->samples[i] + MARGIN - self->wanted_offset) / self->rate;
        higher += change > SHIFT;
        lower += change < -SHIFT;
    }
    return higher == SHIFT_SAMPLES || lower == SHIFT_SAMPLES;
}

static void add_sample(input_clock *self, double sample) {
    self->sample_count += self->sample_count < CLOCK_SAMPLES;
    sorted_open_gap(self->samples, self->sample_count, sizeof sample, 0);
    self->samples[0] = sample;
    if (has_shifted(self))
        self->sample_count = SHIFT_SAMPLES;
    double sorted[CLOCK_SAMPLES];
    memcpy(sorted, self->samples, sizeof sorted);
    qsort(sorted, self->sample_count, sizeof sample, compare_samples);
    self->wanted_offset = sorted[(size_t)(SLOW * (double)(self->sample_count - 1))] + MARGIN;
}

static void note_arrival(input_clock *self, uint64_t tick, const pb_arrival *arrival, double now) {
    if (self->sent[arrival->at_tick % CLOCK_STAMPS].stamp != arrival->at_tick)
        return;
    double sent_at = self->sent[arrival->at_tick % CLOCK_STAMPS].time;
    double arrived = (double)arrival->at_tick - arrival->earliness,
           waited = ((double)tick - arrived) / self->rate;
    if (!(waited >= -1 && waited <= 1 + now - sent_at)) // No server says so.
        return;
    double weight = self->sample_count > 0 ? SMOOTHING : 1;
    self->round_trip += weight * (greater(now - sent_at - waited, 0) - self->round_trip);
    if (arrival->at_tick)
        self->earliness += SMOOTHING * (arrival->earliness / self->rate - self->earliness);
    add_sample(self, arrived - sent_at * self->rate);
}

void input_clock_follow(input_clock *self, double rate, uint64_t tick, const pb_arrival *arrival,
                        double now) {
    bool starts = self->rate == 0;
    if (starts) {
        self->rate = rate;
        self->wanted_offset = (double)tick + (self->round_trip - now) * rate + MARGIN;
    }
    if (arrival)
        note_arrival(self, tick, arrival, now);
    if (starts) {
        self->offset = self->wanted_offset;
        self->read_at = now;
    }
}

void input_clock_stop(input_clock *self, double now) {
    if (self->round_trip == 0) // The world has been paused since `predict`, which it answered at once.
        self->round_trip = now - self->sent[0].time;
    self->rate = 0;
    self->sample_count = 0;
    self->last_stamp = 0;
}

double input_clock_read(input_clock *self, double now) {
    double elapsed = greater(now - self->read_at, 0), error = self->wanted_offset - self->offset;
    double most = MOST_SLEW * self->rate * elapsed;
    self->offset += fabs(error) > FAR_OUT * self->rate
                        ? error
                        : clamp(error * lesser(elapsed / SETTLING, 1), -most, most);
    self->read_at += elapsed;
    return clamp(now * self->rate + self->offset, 0, 1e15);
}

uint64_t input_clock_stamp(input_clock *self, uint64_t earliest, double now) {
    uint64_t stamp = (uint64_t)input_clock_read(self, now) + 1;
    stamp = stamp > earliest ? stamp : earliest;
    return self->last_stamp = stamp > self->last_stamp ? stamp : self->last_stamp;
}

void input_clock_note_sent(input_clock *self, uint64_t stamp, double now) {
    self->sent[stamp % CLOCK_STAMPS].stamp = stamp;
    self->sent[stamp % CLOCK_STAMPS].time = self->last_sent_at = now;
}
