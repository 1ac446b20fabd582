// What the verbs that follow a world share: how they start, receive, draw and end.

#pragma once

#include "context.h"

#define END_LINE "\033[K\n" // erases what the last frame left on it

typedef struct {
    context *ctx;
    size_t subscriptions; // to worlds that it has not joined
    uint64_t shown, most; // frames; `most` is zero for no end
    bool on_screen;       // This frame replaces the last.
    exit_status status;
} stream;

// From here on, Ctrl-C ends the program with status 0.
void stream_start(stream *self, context *ctx, uint32_t most_frames);

// Whether another frame is wanted: --count allows it, and the last could be written.
bool stream_has_room(const stream *self);

// Returns the next message. Returns NULL after --count frames, once the worlds or the reader have gone,
// or with a complaint and a status if the server has, or has refused a request.
const detent_message *stream_next(stream *self);

// Starts a frame of text, which on a terminal replaces the last. Returns the room for it.
console_size stream_start_text(stream *self);

// Writes out what has been printed since the last frame.
void stream_end_frame(stream *self);
