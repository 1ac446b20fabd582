#include "listener.h"

#include "alloc.h"

#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { ACCEPTS_PER_TURN = 64, PAUSE_MS = 100 };

bool endpoint_resolve(const char *text, endpoint *where, fault *why) {
    const char *colon = strrchr(text, ':');
    const char *port = colon ? colon + 1 : "";
    if (!colon || colon == text || !*port || port[strspn(port, "0123456789")] ||
        strtoul(port, NULL, 10) > UINT16_MAX)
        return fault_invalid(why, "", "must be HOST:PORT with a port of 0 to 65535, got \"%s\"", text);

    int bracket = text[0] == '[' && colon[-1] == ']';
    char host[NI_MAXHOST];
    snprintf(host, sizeof host, "%.*s", (int)(colon - text) - 2 * bracket, text + bracket);
    struct addrinfo *found;
    int error = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (error)
        return fault_invalid(why, "", "cannot resolve \"%s\": %s", host, gai_strerror(error));

    // A name with both kinds of address means the IPv4 one, which is where clients look by default.
    const struct addrinfo *chosen = found;
    for (const struct addrinfo *other = found->ai_next; other && chosen->ai_family != AF_INET;
         other = other->ai_next)
        chosen = other->ai_family == AF_INET ? other : chosen;
    *where = (endpoint){0};
    memcpy(where, chosen->ai_addr, chosen->ai_addrlen);
    freeaddrinfo(found);
    return true;
}

bool endpoint_is_loopback(const endpoint *where) {
    if (where->any.sa_family == AF_INET)
        return ntohl(where->v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return IN6_IS_ADDR_LOOPBACK(&where->v6.sin6_addr);
}

endpoint_text endpoint_describe(const endpoint *where) {
    char host[INET6_ADDRSTRLEN];
    uv_ip_name(&where->any, host, sizeof host);
    endpoint_text result;
    if (where->any.sa_family == AF_INET)
        snprintf(result.text, sizeof result.text, "%s:%u", host, ntohs(where->v4.sin_port));
    else
        snprintf(result.text, sizeof result.text, "[%s]:%u", host, ntohs(where->v6.sin6_port));
    return result;
}

static void on_pause_over(uv_timer_t *pause);

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    listener *self = CONTAINER_OF(poll, listener, poll);
    for (int i = 0; i < ACCEPTS_PER_TURN; i++) {
        int fd = accept4(self->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd >= 0) {
            self->on_accept(self, fd);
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
