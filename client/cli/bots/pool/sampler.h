// Cuts a running pool's figures, and its server's, into a timeline. `now` is on the monotonic clock.

#pragma once

#include "bot_stats.h"
#include "timeline.h"

typedef struct {
    const context *ctx;
    timeline *line;
    double epoch; // s to add to the monotonic clock, for the time since 1970

    // Of the slice that is open.
    double from, until, noted_at;
    double bot_seconds;
    double thread_time, process_time; // s of processor time, at its start
    bot_stats before;

    detent_request asked; // the server's load at the end of the last slice, or 0 once it has said
    server_load load;     // its last answer
} sampler;

void sampler_start(sampler *self, const context *ctx, timeline *line, const server_load *load, double now);

// Takes it that so many bots have been playing since the last call. Returns whether a cut is due.
bool sampler_note_bots(sampler *self, size_t playing, double now);

// Ends a slice. Whoever then empties the counts must also empty `before`.
void sampler_cut(sampler *self, run_phase phase, const bot_stats *counts, double now);

// Takes the server's load at the end of the last slice.
void sampler_note_load(sampler *self, const server_load *load);
