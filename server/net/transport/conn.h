// A connection: frames in, bytes out, and no blocking.
//
// It is a socket and its buffers under a uv_poll_t, with no requests in flight inside libuv. So it
// can leave one loop and join another at any moment, taking its unread and unsent bytes along.

#pragma once

#include "frame.h"
#include "loop.h"
#include "send_queue.h"
#include "tls.h"
#include "websocket.h"

typedef struct conn {
    int fd;
    loop *home; // null between loops
    uv_poll_t *poll;
    int polled;   // the events that `poll` is watching
    task service; // the owner's; runs when there is something to read, to write or to notice
    buffer in;
    size_t in_start; // what is before this has been dealt with
    send_queue out;
    // Filters, either of which may be null. With one, bytes go from `out` through it to `sealed`.
    tls *tls;
    websocket *websocket;
    send_queue sealed;
    buffer between; // the two filters, and empty but for a moment
    bool spoke;     // It has been given something to send since the owner last cleared this.
    bool lively;    // The peer has sent or taken something since the owner last cleared this.
    bool deaf;
    bool blocked; // the socket did not take all that it was last given
    bool ended;   // the peer will send no more
    bool broken;  // nothing more can be sent either
} conn;

// Takes ownership of a non-blocking socket. `service` reads frames and ends with conn_flush and
// conn_listen.
void conn_init(conn *self, int fd, void (*service)(task *));
void conn_attach(conn *self, loop *home);
void conn_detach(conn *self);
void conn_close(conn *self);

// Reads what the peer sent before the connection broke.
void conn_salvage(conn *self);

// Takes all that is unread, and all that follows, for TLS.
void conn_start_tls(conn *self, tls_identity *identity);

// Likewise for WebSocket. What is in the output so far still goes as it is.
void conn_start_websocket(conn *self);

// The bytes that are unread, or NULL if there are none.
const uint8_t *conn_input(const conn *self);

// The frame stays valid until conn_pop.
frame_status conn_peek(const conn *self, size_t max_payload, frame *next);
void conn_pop(conn *self, size_t size);
size_t conn_unread(const conn *self);
bool conn_is_mid_frame(const conn *self); // given that conn_peek finds no whole one

// Counts what the peer has sent since the last call that was not a frame, and took as long to read.
unsigned conn_take_extras(conn *self);

// Returns the buffer to append to. All that is appended in one turn of the loop goes in one write.
buffer *conn_output(conn *self);

// Appends bytes that other connections may be sending too. Large ones are not copied.
void conn_output_shared(conn *self, shared_buffer *bytes);

size_t conn_unsent(const conn *self);
void conn_flush(conn *self);

// Throws away all input, now and from now on.
void conn_ignore_input(conn *self);

// Tells the peer that nothing more is coming. The code is for a WebSocket.
void conn_end_output(conn *self, uint16_t code);

// Says whether to read more. Not reading is what pushes back on a peer.
void conn_listen(conn *self, bool for_input);
