#include "conn.h"

#include "alloc.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    READ_SIZE = 32 << 10, // per turn of the loop, so that one flood cannot hold up the rest
    SEAL_SIZE = 32 << 10, // encrypted at a time, so that a large snapshot is not copied whole
    // Left alone, the kernel would queue megabytes of ever staler snapshots for a stalled reader.
    KERNEL_BACKLOG = 32 << 10,
};

static bool would_block(void) {
    return errno == EAGAIN || errno == EINTR;
}

static void transmit(conn *self, send_queue *bytes) {
    struct iovec parts[SEND_QUEUE_PARTS];
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = send_queue_peek(bytes, parts)};
    if (message.msg_iovlen == 0)
        return;
    ssize_t sent = message.msg_iovlen == 1 ? send(self->fd, parts[0].iov_base, parts[0].iov_len, MSG_NOSIGNAL)
                                           : sendmsg(self->fd, &message, MSG_NOSIGNAL);
    if (sent < 0 && !would_block())
        self->ended = self->broken = true;
    self->blocked = sent != (ssize_t)send_queue_size(bytes);
    if (sent > 0) {
        send_queue_pop(bytes, (size_t)sent);
        counter_add(&self->home->sent, (size_t)sent);
    }
}

static void unwrap(conn *self, const uint8_t *bytes, size_t size) {
    if (self->websocket)
        self->ended |= !websocket_receive(self->websocket, bytes, size, &self->in);
    else
        buffer_append(&self->in, bytes, size);
}

static void absorb(conn *self, const uint8_t *bytes, size_t size) {
    if (!self->tls) {
        unwrap(self, bytes, size);
        return;
    }
    tls_status status = tls_receive(self->tls, bytes, size, &self->between, &self->sealed.own);
    unwrap(self, self->between.data, self->between.size);
    buffer_compact(&self->between, &(size_t){self->between.size});
    self->ended |= status != TLS_OPEN;
    if (status == TLS_FAILED) { // Only its alert can still be sent.
        if (!self->blocked)
            transmit(self, &self->sealed);
        self->broken = true;
    }
}

static void receive(conn *self) {
    uint8_t bytes[READ_SIZE];
    ssize_t size = recv(self->fd, bytes, sizeof bytes, 0);
    self->lively |= size > 0;
    counter_add(&self->home->received, size > 0 ? (size_t)size : 0);
    if (size > 0 && !self->deaf)
        absorb(self, bytes, (size_t)size);
    else if (size == 0)
        self->ended = true;
    else if (size < 0 && !would_block())
        self->ended = self->broken = true;
}

static void on_poll(uv_poll_t *poll, int status, int events) {
    conn *self = poll->data;
    if (status < 0) { // libuv has stopped polling.
        self->ended = self->broken = true;
        self->polled = 0;
    }
    if (events & UV_READABLE)
        receive(self);
    if (events & UV_WRITABLE) {
        self->blocked = false;
        self->home->awaited = self->lively = true;
    }
    loop_defer(self->home, &self->service);
}

void conn_init(conn *self, int fd, void (*service)(task *)) {
    *self = (conn){.fd = fd, .service.run = service};
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){KERNEL_BACKLOG}, sizeof(int));
}

void conn_attach(conn *self, loop *home) {
    self->home = home;
    self->poll = alloc(sizeof *self->poll);
    if (uv_poll_init_socket(&home->uv, self->poll, self->fd) == 0) {
        self->poll->data = self;
    } else {
        free(self->poll);
        self->poll = NULL;
        self->ended = self->broken = true;
    }
    loop_defer(home, &self->service);
}

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

void conn_detach(conn *self) {
    loop_cancel(self->home, &self->service);
    if (self->poll)
        uv_close((uv_handle_t *)self->poll, free_handle);
    self->poll = NULL;
    self->polled = 0;
    self->home = NULL;
}

void conn_close(conn *self) {
    conn_detach(self);
    close(self->fd);
    buffer_free(&self->in);
    send_queue_free(&self->out);
    send_queue_free(&self->sealed);
    buffer_free(&self->between);
    tls_free(self->tls);
    websocket_free(self->websocket);
}

void conn_salvage(conn *self) {
    receive(self);
}

void conn_start_tls(conn *self, tls_identity *identity) {
    buffer early = self->in;
    self->in = (buffer){0};
    self->tls = tls_accept(identity);
    absorb(self, early.data, early.size);
    buffer_free(&early);
}

const uint8_t *conn_input(const conn *self) {
    return conn_unread(self) > 0 ? self->in.data + self->in_start : NULL;
}

frame_status conn_peek(const conn *self, size_t max_payload, frame *next) {
    if (conn_unread(self) > 0)
        return frame_parse(self->in.data + self->in_start, conn_unread(self), max_payload, next);
    next->payload_size = self->websocket ? websocket_incoming_size(self->websocket) : 0;
    return next->payload_size > max_payload ? FRAME_TOO_LARGE : FRAME_INCOMPLETE;
}

void conn_pop(conn *self, size_t size) {
    self->in_start += size;
    buffer_compact(&self->in, &self->in_start);
}

size_t conn_unread(const conn *self) {
    return self->in.size - self->in_start;
}

bool conn_is_mid_frame(const conn *self) {
    return conn_unread(self) > 0 || (self->websocket && websocket_is_mid_message(self->websocket));
}

unsigned conn_take_extras(conn *self) {
    return self->websocket ? websocket_take_extras(self->websocket) : 0;
}

buffer *conn_output(conn *self) {
    loop_defer(self->home, &self->service);
    self->spoke = true;
    return &self->out.own;
}

void conn_output_shared(conn *self, shared_buffer *bytes) {
    conn_output(self);
    send_queue_share(&self->out, bytes);
}

size_t conn_unsent(const conn *self) {
    return send_queue_size(&self->out) + send_queue_size(&self->sealed) +
           (self->websocket ? websocket_answers_size(self->websocket) : 0);
}

static void seal(conn *self, const uint8_t *bytes, size_t size) {
    if (!self->tls) {
        websocket_send(self->websocket, bytes, size, &self->sealed.own);
    } else if (!self->websocket) {
        tls_send(self->tls, bytes, size, &self->sealed.own);
    } else {
        websocket_send(self->websocket, bytes, size, &self->between);
        tls_send(self->tls, self->between.data, self->between.size, &self->sealed.own);
        buffer_compact(&self->between, &(size_t){self->between.size});
    }
}

static void seal_some(conn *self) {
    struct iovec parts[SEND_QUEUE_PARTS];
    if (send_queue_size(&self->out) == 0)
        seal(self, NULL, 0); // A filter may have something of its own to say.
    while (send_queue_size(&self->sealed) < SEAL_SIZE && send_queue_peek(&self->out, parts) > 0) {
        size_t size = parts[0].iov_len < SEAL_SIZE ? parts[0].iov_len : SEAL_SIZE;
        seal(self, parts[0].iov_base, size);
        send_queue_pop(&self->out, size);
    }
}

void conn_start_websocket(conn *self) {
    if (self->tls) {
        seal_some(self);
    } else {
        self->sealed = self->out;
        self->out = (send_queue){0};
    }
    buffer early = self->in;
    size_t start = self->in_start;
    self->in = (buffer){0};
    self->in_start = 0;
    self->websocket = websocket_accept();
    if (start < early.size)
        unwrap(self, early.data + start, early.size - start);
    buffer_free(&early);
}

void conn_flush(conn *self) {
    bool filtered = self->tls || self->websocket;
    while (conn_unsent(self) > 0 && !self->blocked && !self->broken) {
        if (filtered)
            seal_some(self);
        transmit(self, filtered ? &self->sealed : &self->out);
    }
}

void conn_ignore_input(conn *self) {
    self->deaf = true;
    conn_pop(self, conn_unread(self));
}

void conn_end_output(conn *self, uint16_t code) {
    if (self->websocket) {
        websocket_close(self->websocket, code);
        seal_some(self);
    }
    if (self->tls)
        tls_finish(self->tls, &self->sealed.own);
    conn_flush(self);
    if (conn_unsent(self) == 0)
        shutdown(self->fd, SHUT_WR);
}

void conn_listen(conn *self, bool for_input) {
    int events = (for_input && !self->ended ? UV_READABLE : 0) | (self->blocked ? UV_WRITABLE : 0);
    if (events != self->polled && !self->broken)
        uv_poll_start(self->poll, events, on_poll); // With no events, this stops it.
    self->polled = events;
}
