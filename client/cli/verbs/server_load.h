// How hard the server worked between two moments, by its own account.

#pragma once

#include "context.h"
#include "histogram.h"

// Of all its workers and worlds.
typedef struct {
    uint64_t elapsed, cpu_time; // µs
    uint64_t skipped_ticks;
    uint64_t connections; // at the later moment
    size_t workers;
    histogram lateness, tick_time; // µs
} server_load;

// Marks a moment. It does not wait, so the bots are not held up.
detent_request server_load_ask(detent_client *client);

// Waits for the answer, which counts from the server's start. On failure, the reason is in detent_last_error.
bool server_load_await(const context *ctx, detent_request request, server_load *reading);

// The same with no wait: false while the answer is on its way.
bool server_load_take(const context *ctx, detent_request request, server_load *reading);

void server_load_add(server_load *load, const server_load *other);
void server_load_subtract(server_load *load, const server_load *before);

// Bounds on when the server started, in µs since 1970 by its own clock. Those that any two of its clients
// find overlap, whatever their addresses for it, and are too narrow to overlap another server's.
typedef struct {
    uint64_t earliest, latest;
} server_start;

// Also takes a reading. On failure, the reason is in detent_last_error.
bool server_load_identify(const context *ctx, server_start *start, server_load *reading);
