// One client's connection, from its handshake to its end. requests.c handles what it asks for.

#pragma once

#include "member.h"
#include "worker.h"

typedef enum {
    SESSION_OPENING,  // waiting for the first bytes, which say whether it is TLS, HTTP or frames
    SESSION_GREETING, // waiting for hello
    SESSION_OPEN,
    SESSION_CLOSING, // has said goodbye, and is giving the peer time to read it
} session_state;

typedef struct session {
    conn conn;
    worker *home;
    session_state state;
    inbox *inbox; // null once it is closing
    member member;
    uint64_t deadline;     // ms on the loop's clock, or 0
    unsigned silence;      // patrols since the peer last showed life
    unsigned reticence;    // patrols since it was last sent anything
    uint16_t close_code;   // for a WebSocket
    double allowance;      // messages that it may still send
    uint64_t allowance_at; // ms on the loop's clock
    bool paid;             // for the next request
    bool surplus;          // It is over the limit on connections, and will be told so in its own transport.
    identity who;
    task arrival;
    LIST_ENTRY(session) link;
} session;

// Takes ownership of the socket.
void session_open(worker *lobby, int fd, uint64_t client);

// Leaves the world and says goodbye. The session ends by itself afterwards.
void session_close(session *self, fault *why);

// Sends what the socket will take, and ends the session now.
void session_destroy(session *self);

// Call every WORKER_PATROL_MS.
void session_patrol(session *self);
