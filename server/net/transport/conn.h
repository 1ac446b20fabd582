// A connection: frames in, bytes out, and no blocking, over any stack of transports.
//
// It has no requests in flight inside libuv. So it can leave one loop and join another at any moment, taking
// its unread and unsent bytes along.

#pragma once

#include "frame.h"
#include "loop.h"
#include "transport.h"

typedef struct conn {
    transport *top, *bottom;
    loop *home;   // null between loops
    task service; // the owner's; runs when there is something to read, to write or to notice
    // What the owner will touch when input comes. It has left the cache since the last, and is fetched during
    // the system call. Nothing reads it here, so any may be null or stale.
    const void *prefetched[7];
    bool ignoring_input;
    bool has_output; // It has been given something to send since the owner last cleared this.

    // The transports keep the rest.
    bool peer_active; // The peer has sent or taken something since the owner last cleared this.
    bool encrypted;
    bool blocked;          // the network did not take all that it was last given
    bool ended;            // the peer will send no more
    bool broken;           // nothing more can be sent either
    bool mid_message;      // A transport is holding back a frame until it is whole,
    uint64_t message_size; // and this is the least that it will come to.
    unsigned overhead;     // pings and the like, which cost as much to read as frames, since the owner last
                           // cleared this
} conn;

// Takes ownership of the transport. `service` reads frames and ends with conn_flush and conn_listen.
void conn_init(conn *self, transport *bottom, void (*service)(task *));
void conn_attach(conn *self, loop *home);
void conn_detach(conn *self);
void conn_close(conn *self);

// Takes ownership of a transport, which gets all that is unread and all that follows. What is in the output
// so far still goes as it is.
void conn_push(conn *self, transport *upper);

// Reads what has come. The owner needs it only for what the peer sent before the connection broke.
void conn_receive(conn *self);

// The bytes that are unread, or NULL if there are none.
static inline const uint8_t *conn_input(const conn *self) {
    return transport_input(self->top);
}

static inline size_t conn_unread(const conn *self) {
    return transport_unread(self->top);
}

// The frame stays valid until conn_pop.
frame_status conn_peek(const conn *self, size_t max_payload, frame *next);
void conn_pop(conn *self, size_t size);

// Returns the buffer to append to. All that is appended in one turn of the loop goes in one write.
buffer *conn_output(conn *self);

// Appends a message as a frame.
void conn_send(conn *self, const ProtobufCMessage *message);

// Appends bytes that other connections may be sending too. Large ones are not copied.
void conn_output_shared(conn *self, shared_buffer *bytes);

size_t conn_unsent(const conn *self);
void conn_flush(conn *self);

// Throws away all input, now and from now on.
void conn_ignore_input(conn *self);

// If all has been sent, tells the peer that nothing more is coming. `reason` is that of the goodbye, if there
// was one.
void conn_end_output(conn *self, pb_error_code reason);

// Says whether to read more. Not reading is what pushes back on a peer.
void conn_listen(conn *self, bool for_input);
