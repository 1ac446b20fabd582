// What the verbs that follow a world share: how they start, receive, draw and end.

#pragma once

#include "job.h"

#define CURSOR_HOME "\033[H"
#define END_LINE "\033[K\n" // erases what the last frame left on it
#define END_SCREEN "\033[J"

typedef struct {
    job *work;
    size_t subscriptions; // to worlds that it has not joined
    uint64_t shown;       // frames
    exit_status status;
} stream;

// From here on, Ctrl-C ends the program with status 0.
void stream_start(stream *self, job *work);

// Starts, and joins the world or complains and returns false.
bool stream_open(stream *self, job *work, const detent_join_options *options);

// Whether another frame is wanted: --count allows it, and the last could be written.
bool stream_has_room(const stream *self);

// Returns the next message. Returns NULL after --count frames, once the worlds or the reader have gone,
// or with a complaint and a status if the server has.
const detent_message *stream_next(stream *self);

// Writes out what has been printed since the last frame.
void stream_end_frame(stream *self);

// The room for a frame on the terminal, in characters.
typedef struct {
    int rows, columns;
} stream_screen;

stream_screen stream_measure_screen(void);
