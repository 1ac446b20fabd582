// One client's connection, from its handshake to its end. session_loop.h drives it.

#pragma once

#include "directory.h"

typedef enum {
    SESSION_DETECTING, // waiting for the first bytes, which say whether it is TLS, HTTP or frames
    SESSION_GREETING,  // waiting for hello
    SESSION_OPEN,
    SESSION_CLOSING, // has said goodbye, and is giving the peer time to read it
} session_state;

typedef struct session {
    conn conn;
    worker *home;
    server_context *context;
    directory *worlds;
    session_state state;
    inbox *inbox; // null once it is closing
    member member;
    uint64_t deadline;            // ms on the loop's clock, or 0
    unsigned silent_rounds;       // rounds of housekeeping since the peer last showed life
    unsigned rounds_since_output; // rounds of housekeeping since it was last sent anything
    pb_error_code goodbye;        // the reason that it was given, if any
    size_t unsent;                // bytes that its last write left
    size_t burst;                 // the most bytes that came at once, while it has been over --max-queued
    bool paid;                    // for the next request
    ticket ticket;
    identity who;
    task arrival;
    LIST_ENTRY(session) link;
} session;

// `serve` is the task of its connection, and `take_turn` runs its share.
void session_create(directory *worlds, worker *home, transport *peer, void (*serve)(task *service),
                    void (*take_turn)(share *turn));

// The session belongs to the other thread as soon as this has been called.
void session_move(session *self, worker *destination);

// The two halves of that, for a member that goes with its room. Each is for that worker's thread.
void session_detach(session *self);
void session_attach(session *self, worker *home);

// Closes with no goodbye, once what is in the output has been read or that long has passed.
void session_linger(session *self, uint32_t linger_ms);

// Leaves the world and says goodbye. The session ends by itself afterwards.
void session_close(session *self, fault *why);

// Sends what the socket will take, and ends the session now.
void session_destroy(session *self);

// ms on the loop's clock.
static inline uint64_t session_now(const session *self) {
    return uv_now(&self->home->loop.uv);
}

static inline bool session_is_backend(const session *self) {
    return self->state == SESSION_OPEN && self->who.role == PB_ROLE_BACKEND;
}
