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
void server_load_subtract(server_load *load, const server_load *before);
