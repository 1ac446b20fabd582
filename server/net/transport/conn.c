#include "conn.h"

#include "alloc.h"

enum { CACHE_LINE = 64, PREFETCHED_BYTES = 3 * CACHE_LINE };

enum { ENCODE_SIZE = 32 << 10 }; // at a time, so that a large snapshot is not copied whole

void conn_init(conn *self, transport *bottom, void (*service)(task *)) {
    *self = (conn){.top = bottom, .bottom = bottom, .service.run = service};
    bottom->conn = self;
}

void conn_attach(conn *self, loop *home) {
    self->home = home;
    loop_defer(home, &self->service);
}

void conn_detach(conn *self) {
    loop_cancel(self->home, &self->service);
    self->bottom->type->unwatch(self->bottom);
    self->home = NULL;
}

void conn_close(conn *self) {
    conn_detach(self);
    for (transport *each; (each = self->top);) {
        self->top = each->lower;
        buffer_free(&each->in);
        send_queue_free(&each->out);
        each->type->destroy(each);
    }
}

void conn_push(conn *self, transport *upper) {
    upper->conn = self;
    upper->lower = self->top;
    self->top = self->top->upper = upper;
    upper->type->receive(upper);
}

void conn_receive(conn *self) {
    for (size_t i = 0; i < COUNT_OF(self->prefetched); i++) {
        for (size_t offset = 0; self->prefetched[i] && offset < PREFETCHED_BYTES; offset += CACHE_LINE)
            __builtin_prefetch((const char *)self->prefetched[i] + offset);
    }
    transport *each = self->bottom;
    each->type->receive(each);
    if (self->ignoring_input)
        transport_consume(each, transport_unread(each));
    for (; each->upper && transport_unread(each) > 0; each = each->upper)
        each->upper->type->receive(each->upper);
}

frame_status conn_peek(const conn *self, size_t max_payload, frame *next) {
    if (conn_unread(self) > 0)
        return frame_parse(conn_input(self), conn_unread(self), max_payload, next);
    next->payload_size = self->message_size;
    return next->payload_size > max_payload ? FRAME_TOO_LARGE : FRAME_INCOMPLETE;
}

void conn_pop(conn *self, size_t size) {
    transport_consume(self->top, size);
}

buffer *conn_output(conn *self) {
    loop_defer(self->home, &self->service);
    self->has_output = true;
    return &self->top->out.own;
}

void conn_send(conn *self, const ProtobufCMessage *message) {
    frame_append(conn_output(self), message);
}

void conn_output_shared(conn *self, shared_buffer *bytes) {
    conn_output(self);
    send_queue_share(&self->top->out, bytes);
}

size_t conn_unsent(const conn *self) {
    size_t size = 0;
    for (const transport *each = self->top; each; each = each->lower)
        size += send_queue_size(&each->out) + each->held;
    return size;
}

static void send_down(transport *upper) {
    struct iovec parts[SEND_QUEUE_PARTS];
    if (send_queue_size(&upper->out) == 0)
        upper->type->encode(upper, NULL, 0);
    while (send_queue_size(&upper->lower->out) < ENCODE_SIZE && send_queue_peek(&upper->out, parts) > 0) {
        size_t size = parts[0].iov_len < ENCODE_SIZE ? parts[0].iov_len : ENCODE_SIZE;
        upper->type->encode(upper, parts[0].iov_base, size);
        send_queue_pop(&upper->out, size);
    }
}

void conn_flush(conn *self) {
    while (conn_unsent(self) > 0 && !self->blocked && !self->broken) {
        for (transport *each = self->top; each->lower; each = each->lower)
            send_down(each);
        self->bottom->type->send(self->bottom);
    }
}

void conn_ignore_input(conn *self) {
    self->ignoring_input = true;
    conn_pop(self, conn_unread(self));
}

void conn_end_output(conn *self, pb_error_code reason) {
    for (transport *each = self->top; each && conn_unsent(self) == 0; each = each->lower) {
        each->type->finish(each, reason);
        conn_flush(self);
    }
}

void conn_listen(conn *self, bool for_input) {
    if (!self->broken)
        self->bottom->type->watch(self->bottom, for_input && !self->ended);
}
