#include "conn.h"

#include "alloc.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    READ_SIZE = 32 << 10,    // per turn of the loop, so that one flood cannot hold up the rest
    KEPT_CAPACITY = 8 << 10, // a buffer that an unusual burst has grown past this is given back
    // Left alone, the kernel would queue megabytes of ever staler snapshots for a stalled reader.
    KERNEL_BACKLOG = 32 << 10,
    WORTH_SHARING = 16 << 10,
};

static bool would_block(void) {
    return errno == EAGAIN || errno == EINTR;
}

static void receive(conn *self) {
    uint8_t bytes[READ_SIZE];
    ssize_t size = recv(self->fd, bytes, sizeof bytes, 0);
    if (size > 0)
        buffer_append(&self->in, bytes, (size_t)size);
    else if (size == 0)
        self->ended = true;
    else if (!would_block())
        self->ended = self->broken = true;
}

static void on_poll(uv_poll_t *poll, int status, int events) {
    conn *self = poll->data;
    if (status < 0) { // libuv has stopped polling.
        self->ended = self->broken = true;
        self->polled = 0;
    }
    if (events & UV_READABLE) {
        self->before_read(self);
        receive(self);
    }
    if (events & UV_WRITABLE) {
        self->blocked = false;
        self->home->awaited = true;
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
    buffer_free(&self->out);
    parcel_release(self->shared.parcel);
}

// Drops the bytes before `*start`, once moving the rest costs no more than they did.
static void compact(buffer *bytes, size_t *start) {
    if (*start < bytes->size - *start)
        return;
    // A steady stream of large messages keeps its buffer: it uses much of it each time.
    if (*start == bytes->size && bytes->capacity > KEPT_CAPACITY && bytes->capacity > 4 * bytes->size)
        buffer_free(bytes);
    else
        buffer_consume(bytes, *start);
    *start = 0;
}

frame_status conn_peek(const conn *self, size_t max_payload, frame *next) {
    if (conn_unread(self) == 0)
        return FRAME_INCOMPLETE;
    return frame_parse(self->in.data + self->in_start, conn_unread(self), max_payload, next);
}

void conn_pop(conn *self, size_t size) {
    self->in_start += size;
    compact(&self->in, &self->in_start);
}

size_t conn_unread(const conn *self) {
    return self->in.size - self->in_start;
}

buffer *conn_output(conn *self) {
    loop_defer(self->home, &self->service);
    return &self->out;
}

void conn_output_shared(conn *self, parcel *bytes) {
    buffer *out = conn_output(self);
    if (self->shared.parcel || bytes->bytes.size < WORTH_SHARING) {
        buffer_append(out, bytes->bytes.data, bytes->bytes.size);
        return;
    }
    buffer_reserve(out, 0); // so that it has an address to count from
    self->shared.after = conn_unsent(self);
    self->shared.sent = 0;
    self->shared.parcel = parcel_retain(bytes);
}

static size_t shared_unsent(const conn *self) {
    return self->shared.parcel ? self->shared.parcel->bytes.size - self->shared.sent : 0;
}

size_t conn_unsent(const conn *self) {
    return self->out.size - self->out_start + shared_unsent(self);
}

static ssize_t send_unsent(const conn *self) {
    uint8_t *own = self->out.data + self->out_start;
    size_t size = self->out.size - self->out_start, after = self->shared.after;
    if (!self->shared.parcel)
        return send(self->fd, own, size, MSG_NOSIGNAL);
    struct iovec parts[] = {{own, after},
                            {self->shared.parcel->bytes.data + self->shared.sent, shared_unsent(self)},
                            {own + after, size - after}};
    return sendmsg(self->fd, &(struct msghdr){.msg_iov = parts, .msg_iovlen = COUNT_OF(parts)}, MSG_NOSIGNAL);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static void note_sent(conn *self, size_t size) {
    if (self->shared.parcel) {
        size_t before = least(size, self->shared.after), within = least(size - before, shared_unsent(self));
        self->shared.after -= before;
        self->shared.sent += within;
        size -= within;
        if (shared_unsent(self) == 0) {
            parcel_release(self->shared.parcel);
            self->shared.parcel = NULL;
        }
    }
    self->out_start += size;
    compact(&self->out, &self->out_start);
}

void conn_flush(conn *self) {
    size_t size = conn_unsent(self);
    if (size == 0 || self->blocked || self->broken)
        return;
    ssize_t sent = send_unsent(self);
    if (sent < 0 && !would_block())
        self->ended = self->broken = true;
    self->blocked = sent != (ssize_t)size;
    if (sent > 0)
        note_sent(self, (size_t)sent);
}

void conn_end_output(conn *self) {
    shutdown(self->fd, SHUT_WR);
}

void conn_listen(conn *self, bool for_input) {
    int events = (for_input && !self->ended ? UV_READABLE : 0) | (self->blocked ? UV_WRITABLE : 0);
    if (events != self->polled && !self->broken)
        uv_poll_start(self->poll, events, on_poll); // With no events, this stops it.
    self->polled = events;
}
