// A protocol that carries the frames, on top of TLS or TCP. libdetent has none of its own, and so needs no
// library for one: a program brings it. Like TLS, it works from one buffer to another.

#pragma once

#include "buffer.h"
#include "fault.h"

// `lower` is always what is to be sent.
typedef struct {
    void *(*open)(const char *url, buffer *lower); // Returns the `state` of the others.

    // Empties `frames`, unless the server has yet to agree. It follows each `receive` too, for any answers.
    void (*send)(void *state, buffer *frames, buffer *lower);

    // Takes what it can of `came`, and appends whole frames to `frames`.
    bool (*receive)(void *state, buffer *came, buffer *frames, fault *why);

    void (*finish)(void *state); // Has the next `send` say that it is the last.
    void (*destroy)(void *state);
} wrapper_type;

// Zero is none. The URL must outlast every connection.
typedef struct wrapper {
    const wrapper_type *type;
    const char *url;
} wrapper;
