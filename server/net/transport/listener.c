#include "listener.h"

#include "alloc.h"
#include "tcp.h"

#include <errno.h>
#include <unistd.h>

enum { ACCEPTS_PER_TURN = 64, PAUSE_MS = 100 };

static void on_pause_over(uv_timer_t *pause);

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    listener *self = CONTAINER_OF(poll, listener, poll);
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
    uv_poll_start(&CONTAINER_OF(pause, listener, pause)->poll, UV_READABLE, on_readable);
}

int listener_open(listener *self, loop *home, const endpoint *where) {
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

void listener_close(listener *self) {
    uv_close((uv_handle_t *)&self->poll, NULL);
    uv_close((uv_handle_t *)&self->pause, NULL);
    close(self->fd);
}
