// The clock that a prediction runs on. It is as far ahead of the server's as it takes for an input that is
// sent now to arrive just before its tick.
//
// Times are in seconds. Each report of an arrival says which tick the server had reached at a known time of
// sending. That does not depend on how the input was stamped, so there is no feedback loop to settle.

#pragma once

#include "schema.h"

#include <stdbool.h>

enum { CLOCK_SAMPLES = 32, CLOCK_STAMPS = 256 };

typedef struct {
    double rate;                  // Hz; 0 while it is stopped
    double offset, wanted_offset; // ticks, from `rate` times the time
    double read_at;
    double samples[CLOCK_SAMPLES]; // of the offset at which an input would be just in time; newest first
    size_t sample_count;
    struct {
        uint64_t stamp;
        double time;
    } sent[CLOCK_STAMPS]; // by stamp
    uint64_t last_stamp;
    double last_sent_at;
    double round_trip, earliness; // s, smoothed
} input_clock;

// `now` is when `predict` was sent.
void input_clock_init(input_clock *self, double now);

// Call for each message about a running world, which had reached `tick`. `arrival` may be null.
void input_clock_follow(input_clock *self, double rate, uint64_t tick, const pb_arrival *arrival, double now);
void input_clock_stop(input_clock *self, double now);

// In ticks. It runs at 0.9 to 1.1 times the server's, and jumps only if it is far out.
double input_clock_read(input_clock *self, double now);

// The tick for an input that is sent now, which is never below `earliest` or the last.
uint64_t input_clock_stamp(input_clock *self, uint64_t earliest, double now);
void input_clock_note_sent(input_clock *self, uint64_t stamp, double now);
