// The server's clock, as pings show it. The one with the least round trip waited in the fewest queues, and
// so is the most to be believed. Times are in seconds. Zero is a clock that knows nothing.

#pragma once

#include <stddef.h>

enum { SERVER_CLOCK_SAMPLES = 16 };

typedef struct {
    double round_trip;
    double offset; // the server's time less the client's
} clock_sample;

typedef struct {
    clock_sample samples[SERVER_CLOCK_SAMPLES]; // a ring
    size_t pings, pongs;
    double next_ping;
} server_clock;

void server_clock_note_ping(server_clock *self, double now);
void server_clock_record(server_clock *self, double sent, double received, double server_time);

// Returns NULL before the first pong.
const clock_sample *server_clock_best(const server_clock *self);
