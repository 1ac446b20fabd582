// Times one bot's inputs: until a snapshot acknowledges each, and until the picture that a game would draw
// reaches that snapshot. The caller supplies the time, in seconds.
//
// Both run from when an input was due, not from when it was sent. One that a stall kept from being sent at
// all is answered along with the next one that was, so a stall cannot hide itself.

#pragma once

#include "bot_stats.h"
#include "playback.h"

typedef struct {
    detent_request request;
    double due;
    uint32_t dropped; // inputs that were due just before this one, a turn apart
    uint64_t tick;    // of the snapshot that acknowledged it
} timed_input;

// Zero, but for the first two, is one on a new connection.
typedef struct {
    bot_stats *counts;
    const double *counted_from; // Inputs that were due before then are left out.
    ARRAY(timed_input) inputs;  // the oldest first
    size_t acknowledged;        // how many of them
    playback picture;
} input_timer;

void input_timer_note_input(input_timer *self, timed_input sent);
void input_timer_note_snapshot(input_timer *self, const detent_world *world, double now);

// Forgets what is still awaited. That counts as if it came now, if it is already later than is usual.
void input_timer_finish(input_timer *self, double now, double usual_latency, double usual_effect);

// Leaves it as on a new connection.
void input_timer_free(input_timer *self);
