// A request from this process to an HTTP server, on a connection of its own. It never blocks.

#pragma once

#include "endpoint.h"
#include "loop.h"

enum { HTTP_CALL_MAX_LINE = 4 << 20 };

// Set the first five fields, and leave the rest zero. It can be started again each time that it has ended.
typedef struct http_call {
    const char *method, *path;
    const char *json; // the body, or null
    // Optional. Is given each line of a successful response as it comes, and returns false to end the call.
    bool (*on_line)(struct http_call *self, const char *line, size_t size, fault *why);
    // `failure` is null after the whole of a response whose status is 2xx.
    void (*on_end)(struct http_call *self, const fault *failure);
    struct http_attempt *attempt; // null unless it is under way
} http_call;

// The call fails unless it ends, or brings its first line, within `timeout_ms`. Its callbacks come later,
// from the loop.
void http_call_start(http_call *self, loop *home, const endpoint *peer, uint64_t timeout_ms);

// Ends the call, if it is under way, with no callback. Not for use in its `on_line`.
void http_call_cancel(http_call *self);
