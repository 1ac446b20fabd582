// Bytes to and from a peer.
//
// A connection is a stack of transports. The lowest reaches the network, as TCP does. Each of the others,
// such as TLS or WebSocket, reads the `in` of the one below and writes to its `out`.

#pragma once

#include "endpoint.h"
#include "send_queue.h"

typedef struct transport transport;

// Nothing here blocks. A transport says how the peer is doing in the fields of its `conn`.
typedef struct {
    // Appends what has come to `in`.
    void (*receive)(transport *self);
    // Tells the peer that nothing more is coming. `reason` is that of the goodbye, if there was one.
    void (*finish)(transport *self, pb_error_code reason);
    void (*destroy)(transport *self);

    // For all but the lowest. Puts some of `out` into that of the one below. It is called even with no bytes,
    // as it may have something of its own to say.
    void (*encode)(transport *self, const uint8_t *bytes, size_t size);

    // The rest are for the lowest alone.

    void (*send)(transport *self); // as much of `out` as the network takes
    // Until `unwatch`, which ends all ties to the loop, it defers the connection's `service` when it is no
    // longer blocked, and with `for_input` after calling conn_receive.
    void (*watch)(transport *self, bool for_input);
    void (*unwatch)(transport *self);
    endpoint (*local_address)(const transport *self);
    endpoint (*peer_address)(const transport *self);
} transport_type;

// Embed one in each kind.
struct transport {
    const transport_type *type;
    struct conn *conn;
    transport *lower, *upper; // or null
    buffer in;
    size_t in_start; // what is before this has been dealt with
    send_queue out;
    size_t held; // bytes of its own that it has yet to send
};

static inline size_t transport_unread(const transport *self) {
    return self->in.size - self->in_start;
}

// The bytes that are unread, or NULL if there are none.
static inline const uint8_t *transport_input(const transport *self) {
    return transport_unread(self) > 0 ? self->in.data + self->in_start : NULL;
}

static inline void transport_consume(transport *self, size_t size) {
    self->in_start += size;
    buffer_compact(&self->in, &self->in_start);
}
