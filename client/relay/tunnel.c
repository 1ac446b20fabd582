#include "tunnel.h"

#include "alloc.h"
#include "monotonic.h"

#include <errno.h>
#include <math.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { READ_SIZE = 64 << 10 };

static bool watch(tunnel *self, int fd) {
    struct epoll_event wanted = {EPOLLIN | EPOLLOUT | EPOLLET, {.ptr = self}};
    return epoll_ctl(self->poller, EPOLL_CTL_ADD, fd, &wanted) == 0;
}

// Closing alone would leave it watched, if a child that was just forked still has it.
static void release(const tunnel *self, int *fd) {
    if (*fd < 0)
        return;
    epoll_ctl(self->poller, EPOLL_CTL_DEL, *fd, NULL);
    close(*fd);
    *fd = -1;
}

static bool adopt(tunnel *self, const tunnel_end *end) {
    setsockopt(end->fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (end->sent.conditions.bandwidth > 0) // Or the kernel would hide the cap from the sender for megabytes.
        setsockopt(end->fd, SOL_SOCKET, SO_RCVBUF, &(int){CHANNEL_QUEUE}, sizeof(int));
    return watch(self, end->fd);
}

static bool has_failed(int fd) {
    int error = 0;
    return getsockopt(fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error}) != 0 || error != 0;
}

// Starts to connect to the first of these addresses that does not fail at once.
static bool dial(tunnel *self, const struct addrinfo *address) {
    for (; (self->dialling = address); address = address->ai_next) {
        release(self, &self->server.fd);
        int fd = self->server.fd = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        if (fd >= 0 && (connect(fd, address->ai_addr, address->ai_addrlen) == 0 || errno == EINPROGRESS))
            return adopt(self, &self->server);
    }
    return false;
}

// Returns false if no address is left to try.
static bool keep_dialling(tunnel *self) {
    struct sockaddr_storage peer;
    if (getpeername(self->server.fd, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}) == 0)
        self->dialling = NULL;
    return !self->dialling || !has_failed(self->server.fd) || dial(self, self->dialling->ai_next);
}

tunnel *tunnel_open(int poller, int client, const struct addrinfo *server,
                    const network_conditions *conditions, uint64_t number) {
    double now = monotonic_now();
    tunnel *self = alloc(sizeof *self);
    *self = (tunnel){.client = {.fd = client, .sent = channel_open(conditions, 2 * number, now)},
                     .server = {.fd = -1, .sent = channel_open(conditions, 2 * number + 1, now)},
                     .poller = poller,
                     .timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)};
    if (self->timer >= 0 && watch(self, self->timer) && adopt(self, &self->client) && dial(self, server))
        return self;
    tunnel_close(self);
    free(self);
    return NULL;
}

void tunnel_close(tunnel *self) {
    release(self, &self->client.fd);
    release(self, &self->server.fd);
    release(self, &self->timer);
    channel_free(&self->client.sent);
    channel_free(&self->server.sent);
}

bool tunnel_is_closed(const tunnel *self) {
    return self->client.fd < 0;
}

// Returns whether it stopped for lack of room, and so may have left bytes that no event will announce.
static bool take_in(tunnel_end *from, double now) {
    if (from->ended)
        from->reset |= has_failed(from->fd);
    for (uint8_t bytes[READ_SIZE]; !from->ended;) {
        size_t room = channel_room(&from->sent);
        if (room == 0)
            return true;
        ssize_t size = recv(from->fd, bytes, room < sizeof bytes ? room : sizeof bytes, 0);
        if (size > 0) {
            channel_send(&from->sent, bytes, (size_t)size, now);
        } else if (size < 0 && errno == EAGAIN) {
            break;
        } else {
            from->ended = true;
            from->reset |= size < 0;
            from->closed = !from->reset;
            channel_end(&from->sent, now);
        }
    }
    return false;
}

static void deliver(tunnel_end *from, tunnel_end *to, double now) {
    const uint8_t *bytes;
    for (size_t size; (size = channel_receive(&from->sent, now, &bytes)) > 0;) {
        ssize_t written = send(to->fd, bytes, size, MSG_NOSIGNAL);
        if (written < 0 && errno == EAGAIN)
            return;
        to->reset |= written < 0;
        channel_consume(&from->sent, written < 0 ? size : (size_t)written);
    }
}

// Returns when this direction next needs a pump, if no socket asks for one sooner.
static double forward(tunnel_end *from, tunnel_end *to, double now) {
    bool was_full = take_in(from, now);
    deliver(from, to, now);
    return was_full && channel_room(&from->sent) > 0 ? now : channel_next_arrival(&from->sent, now);
}

// Passes on a close or a reset, behind the bytes that came before it. Returns false for a reset, which
// closing the tunnel then sends.
static bool pass_end(tunnel_end *from, const tunnel_end *to, double now) {
    if (!channel_is_finished(&from->sent, now))
        return true;
    if (from->reset)
        setsockopt(to->fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
    if (from->closed && !from->end_passed)
        shutdown(to->fd, SHUT_WR);
    from->end_passed = true;
    return !from->reset;
}

static void wake_at(const tunnel *self, double when) {
    struct itimerspec timer = {0};
    if (isfinite(when))
        timer.it_value = (struct timespec){(time_t)when, (long)(fmod(when, 1) * 1e9)};
    timerfd_settime(self->timer, TFD_TIMER_ABSTIME, &timer, NULL);
}

bool tunnel_pump(tunnel *self) {
    if (self->dialling && !keep_dialling(self))
        return false;
    if (self->dialling)
        return true;
    tunnel_end *client = &self->client, *server = &self->server;
    double now = monotonic_now(), next_up = forward(client, server, now);
    wake_at(self, fmin(next_up, forward(server, client, now)));
    return pass_end(client, server, now) && pass_end(server, client, now) &&
           !(client->end_passed && server->end_passed);
}
