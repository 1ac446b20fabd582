// A connection: frames in, bytes out, and no blocking.
//
// It is a socket and two buffers under a uv_poll_t, with no requests in flight inside libuv. So it
// can leave one loop and join another at any moment, taking its unread and unsent bytes along.

#pragma once

#include "frame.h"
#include "loop.h"
#include "parcel.h"

typedef struct conn {
    int fd;
    loop *home; // null between loops
    uv_poll_t *poll;
    int polled;   // the events that `poll` is watching
    task service; // the owner's; runs when there is something to read, to write or to notice
    void (*before_read)(struct conn *self); // the owner's, which must set it
    buffer in, out;
    size_t in_start, out_start; // what is before these has been dealt with
    struct {
        parcel *parcel; // or null
        size_t after;   // bytes of `out` that are still to go before it
        size_t sent;
    } shared;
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

// The frame stays valid until conn_pop.
frame_status conn_peek(const conn *self, size_t max_payload, frame *next);
void conn_pop(conn *self, size_t size);
size_t conn_unread(const conn *self);

// Returns the buffer to append to. All that is appended in one turn of the loop goes in one write.
buffer *conn_output(conn *self);

// Appends bytes that other connections may be sending too. Large ones are not copied.
void conn_output_shared(conn *self, parcel *bytes);

size_t conn_unsent(const conn *self);
void conn_flush(conn *self);

// Tells the peer that nothing more is coming.
void conn_end_output(conn *self);

// Says whether to read more. Not reading is what pushes back on a peer.
void conn_listen(conn *self, bool for_input);
