#include "tcp.h"

#include "alloc.h"
#include "conn.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <unistd.h>

enum {
    READ_SIZE = 32 << 10, // per turn of the loop, so that one flood cannot hold up the rest
    // Left alone, the kernel would queue megabytes of ever staler snapshots for a stalled reader.
    KERNEL_BACKLOG = 32 << 10,
    // Few, so that a client is heard before those that came after it can push it out.
    ACCEPTS_PER_TURN = 4,
    PAUSE_MS = 100,
};

typedef struct {
    transport base;
    int fd;
    int polled;      // the events that `poll` is watching
    uv_poll_t *poll; // null unless it is watched. libuv frees it later than a connection may move or end.
} tcp;

static tcp *tcp_of(const transport *base) {
    return (tcp *)base;
}

// Returns how many bytes a system call has moved.
static size_t check(conn *link, ssize_t result) {
    if (result < 0 && errno != EAGAIN && errno != EINTR)
        link->ended = link->broken = true;
    return result > 0 ? (size_t)result : 0;
}

static void tcp_receive(transport *base) {
    conn *link = base->conn;
    uint8_t bytes[READ_SIZE];
    ssize_t result = recv(tcp_of(base)->fd, bytes, sizeof bytes, 0);
    size_t size = check(link, result);
    link->ended |= result == 0;
    link->peer_active |= size > 0;
    counter_add(&link->home->received, size);
    buffer_append(&base->in, bytes, size);
}

static void tcp_send(transport *base) {
    conn *link = base->conn;
    int fd = tcp_of(base)->fd;
    struct iovec parts[SEND_QUEUE_PARTS];
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = send_queue_peek(&base->out, parts)};
    if (message.msg_iovlen == 0)
        return;
    size_t sent =
        check(link, message.msg_iovlen == 1 ? send(fd, parts[0].iov_base, parts[0].iov_len, MSG_NOSIGNAL)
                                            : sendmsg(fd, &message, MSG_NOSIGNAL));
    link->blocked = sent != send_queue_size(&base->out);
    send_queue_pop(&base->out, sent);
    counter_add(&link->home->sent, sent);
}

static void tcp_finish(transport *base, pb_error_code reason) {
    (void)reason;
    shutdown(tcp_of(base)->fd, SHUT_WR);
}

static void tcp_destroy(transport *base) {
    close(tcp_of(base)->fd);
    free(base);
}

static void on_poll(uv_poll_t *poll, int status, int events) {
    conn *link = poll->data;
    if (status < 0) // libuv has stopped polling.
        link->ended = link->broken = true;
    if (events & UV_READABLE)
        conn_receive(link);
    if (events & UV_WRITABLE) {
        link->blocked = false;
        link->home->awaited = link->peer_active = true;
    }
    loop_defer(link->home, &link->service);
}

static void tcp_watch(transport *base, bool for_input) {
    tcp *self = tcp_of(base);
    conn *link = base->conn;
    int events = (for_input ? UV_READABLE : 0) | (link->blocked ? UV_WRITABLE : 0);
    if (events == self->polled)
        return;
    if (!self->poll) {
        uv_poll_t *poll = alloc(sizeof *poll);
        if (uv_poll_init_socket(&link->home->uv, poll, self->fd) != 0) {
            free(poll);
            link->ended = link->broken = true;
            loop_defer(link->home, &link->service);
            return;
        }
        poll->data = link;
        self->poll = poll;
    }
    uv_poll_start(self->poll, events, on_poll); // With no events, this stops it.
    self->polled = events;
}

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

static void tcp_unwatch(transport *base) {
    tcp *self = tcp_of(base);
    if (self->poll)
        uv_close((uv_handle_t *)self->poll, free_handle);
    self->poll = NULL;
    self->polled = 0;
}

static endpoint tcp_local_address(const transport *base) {
    endpoint local = {0};
    getsockname(tcp_of(base)->fd, &local.any, &(socklen_t){sizeof local});
    return local;
}

static endpoint tcp_peer_address(const transport *base) {
    endpoint peer = {0};
    getpeername(tcp_of(base)->fd, &peer.any, &(socklen_t){sizeof peer});
    return peer;
}

transport *tcp_accept(int fd) {
    static const transport_type type = {tcp_receive,
                                        tcp_finish,
                                        tcp_destroy,
                                        .send = tcp_send,
                                        .watch = tcp_watch,
                                        .unwatch = tcp_unwatch,
                                        .local_address = tcp_local_address,
                                        .peer_address = tcp_peer_address};
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){KERNEL_BACKLOG}, sizeof(int));
    tcp *self = alloc(sizeof *self);
    *self = (tcp){.base.type = &type, .fd = fd};
    return &self->base;
}

static void on_pause_over(uv_timer_t *pause);

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    tcp_listener *self = CONTAINER_OF(poll, tcp_listener, poll);
    for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
        int fd = accept4(self->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd >= 0) {
            self->on_accept(self, tcp_accept(fd));
            continue;
        }
        if (errno != EAGAIN) { // Out of descriptors, say. Trying again at once would spin.
            uv_poll_stop(poll);
            uv_timer_start(&self->pause, on_pause_over, PAUSE_MS, 0);
        }
        return;
    }
}

static void on_pause_over(uv_timer_t *pause) {
    uv_poll_start(&CONTAINER_OF(pause, tcp_listener, pause)->poll, UV_READABLE, on_readable);
}

int tcp_listen(tcp_listener *self, loop *home, const endpoint *where) {
    self->fd = socket(where->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (self->fd < 0)
        return errno;
    socklen_t size = sizeof self->bound;
    bool listening = setsockopt(self->fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
                     bind(self->fd, &where->any, sizeof *where) == 0 && listen(self->fd, SOMAXCONN) == 0 &&
                     getsockname(self->fd, &self->bound.any, &size) == 0;
    int error = listening ? -uv_poll_init_socket(&home->uv, &self->poll, self->fd) : errno;
    if (error) {
        close(self->fd);
        return error;
    }
    uv_timer_init(&home->uv, &self->pause);
    uv_poll_start(&self->poll, UV_READABLE, on_readable);
    return 0;
}

void tcp_stop_listening(tcp_listener *self) {
    uv_close((uv_handle_t *)&self->poll, NULL);
    uv_close((uv_handle_t *)&self->pause, NULL);
    close(self->fd);
}
