// What the parts of a session share: session.c for its frames, opening.c and conduct.c.

#pragma once

#include "server.h"
#include "session.h"

// ms on the loop's clock.
static inline uint64_t session_now(const session *self) {
    return uv_now(&self->home->loop.uv);
}

static inline const server_options *session_options(const session *self) {
    return &self->home->server->options;
}

static inline bool session_is_backend(const session *self) {
    return self->state == SESSION_OPEN && self->who.role == PB_ROLE_BACKEND;
}

// Closes with no goodbye, once what is in the output has been read or that long has passed.
void session_wind_up(session *self, uint32_t linger_ms);

// Takes an opening session a step further. Returns false if that needs more input.
bool opening_proceed(session *self);

// These return false, and the fault, for a session that is to be closed.
bool conduct_check_vacancy(const session *self, fault *why);
bool conduct_spend(session *self, unsigned cost, fault *why);
