#include "connection.h"

#include "monotonic.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    MIN_READ = 8 << 10,       // bytes of room for each read
    TLS_READ = 16 << 10,      // bytes of room for each read that has to be decrypted
    MAX_READ_BURST = 1 << 20, // bytes read before the deadline is looked at again
    MAX_UNSENT = 16 << 20,    // bytes
};

static bool configure(int fd) {
    return fcntl(fd, F_SETFD, FD_CLOEXEC) != -1 && fcntl(fd, F_SETFL, O_NONBLOCK) != -1 &&
           setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0;
}

// A name such as "localhost" can have several addresses, with the server on only one.
static void try_candidates(connection *link, const struct addrinfo *first, int error) {
    for (link->trying = first; link->trying; link->trying = link->trying->ai_next) {
        if (link->fd >= 0)
            close(link->fd);
        link->fd = socket(link->trying->ai_family, SOCK_STREAM, 0);
        link->counter->sockets_opened++;
        if (link->fd >= 0 && configure(link->fd) &&
            (connect(link->fd, link->trying->ai_addr, link->trying->ai_addrlen) == 0 || errno == EINPROGRESS))
            return;
        error = errno;
    }
    connection_fail(link, DETENT_ERROR_UNREACHABLE, "cannot connect to %s: %s", link->address,
                    strerror(error));
}

// For a socket that has become writable, as one does when it has either connected or failed to.
static void finish_connecting(connection *link) {
    int error;
    if (getsockopt(link->fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error}) != 0)
        error = errno;
    if (error) {
        try_candidates(link, link->trying->ai_next, error);
        return;
    }
    char host[128], port[8];
    if (getnameinfo(link->trying->ai_addr, link->trying->ai_addrlen, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) == 0)
        snprintf(link->address, sizeof link->address, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
    link->trying = NULL;
}

static buffer *plain_output(connection *link) {
    return link->tls.ssl ? &link->unencrypted : &link->out;
}

// Moves what is to be sent towards the socket, as far as the handshakes allow.
static void pass_down(connection *link) {
    if (link->wrapper.type)
        link->wrapper.type->send(link->wrapper.state, &link->wrapper.frames, plain_output(link));
    if (link->tls.ssl)
        tls_send(&link->tls, &link->unencrypted, &link->out);
}

void connection_open(connection *link, const endpoint *server, detent_session *counter) {
    *link = (connection){.fd = -1, .counter = counter};
    snprintf(link->address, sizeof link->address, "%s", server->address);
    link->closed =
        server->trust && !tls_start(&link->tls, server->trust, server->name, &link->out, &link->reason);
    if ((link->wrapper.type = server->wrapper.type))
        link->wrapper.state = link->wrapper.type->open(server->wrapper.url, plain_output(link));
    if (!link->closed)
        try_candidates(link, server->candidates, 0);
}

void connection_close(connection *link, const fault *reason) {
    link->closed = true;
    link->reason = *reason;
    shutdown(link->fd, SHUT_RDWR);
}

static void flush(connection *link) {
    while (link->trying && !link->closed && poll(&(struct pollfd){link->fd, POLLOUT, 0}, 1, 0) > 0)
        finish_connecting(link);
    while (link->out.size > 0 && !link->trying && !link->closed) {
        ssize_t size = send(link->fd, link->out.data, link->out.size, MSG_NOSIGNAL);
        if (size >= 0) {
            link->counter->bytes_written += (size_t)size;
            buffer_consume(&link->out, (size_t)size);
        } else if (errno == EAGAIN) {
            return;
        } else {
            link->out.size = 0; // Reading will find the end, after any goodbye that explains it.
        }
    }
}

bool connection_send(connection *link, const ProtobufCMessage *message, fault *why) {
    size_t unsent = link->out.size + link->unencrypted.size + link->wrapper.frames.size;
    if (link->closed) {
        *why = link->reason;
        return false;
    }
    if (unsent >= MAX_UNSENT)
        return fault_local(why, DETENT_ERROR_QUEUE_FULL, "the server has yet to read %zu bytes", unsent);
    frame_append(link->wrapper.type ? &link->wrapper.frames : plain_output(link), message);
    pass_down(link);
    link->sent_at = monotonic_now();
    if (unsent == 0 || link->trying)
        flush(link);
    return true;
}

// Returns the size read, 0 at the end, or -1 with errno set. `*room` is the size that was asked for.
static ssize_t read_once(connection *link, size_t *room) {
    uint8_t encrypted[TLS_READ];
    buffer *plain = link->wrapper.type ? &link->wrapper.came : &link->in;
    uint8_t *into = link->tls.ssl ? encrypted : buffer_reserve(plain, MIN_READ);
    *room = link->tls.ssl ? sizeof encrypted : plain->capacity - plain->size;
    ssize_t size = recv(link->fd, into, *room, 0);
    if (size <= 0)
        return size;
    link->counter->bytes_read += (size_t)size;
    link->read_at = monotonic_now();
    fault why;
    if (!link->tls.ssl)
        plain->size += (size_t)size;
    if ((!link->tls.ssl || tls_receive(&link->tls, encrypted, (size_t)size, plain, &link->out, &why)) &&
        (!link->wrapper.type || link->wrapper.type->receive(link->wrapper.state, plain, &link->in, &why)))
        pass_down(link);
    else
        connection_close(link, &why);
    return size;
}

static void fill(connection *link) {
    buffer_consume(&link->in, link->parsed);
    link->parsed = 0;
    for (size_t total = 0, room; total < MAX_READ_BURST && !link->closed;) {
        ssize_t size = read_once(link, &room);
        // What has just been read comes first. The next read will find the end again.
        if (total == 0 && (size == 0 || (size < 0 && errno != EAGAIN)))
            connection_fail(link, DETENT_ERROR_DISCONNECTED, "lost the connection to %s%s: %s", link->address,
                            link->tls.ssl && !link->tls.ready ? " during the TLS handshake" : "",
                            size == 0 ? "the server closed it" : strerror(errno));
        if (size < (ssize_t)room)
            break;
        total += (size_t)size;
    }
    if (link->tls.ssl || link->wrapper.type)
        flush(link);
}

static bool take_frame(connection *link, frame *found) {
    if (link->parsed == link->in.size)
        return false;
    frame_status status =
        frame_parse(link->in.data + link->parsed, link->in.size - link->parsed, FRAME_MAX_RESPONSE, found);
    if (status == FRAME_COMPLETE)
        link->parsed += found->size;
    else if (status != FRAME_INCOMPLETE)
        connection_fail(link, DETENT_ERROR_BAD_RESPONSE, "%s sent a frame of impossible length",
                        link->address);
    return status == FRAME_COMPLETE;
}

bool connection_receive(connection *link, double deadline, frame *found) {
    while (!link->closed) {
        if (take_frame(link, found))
            return true;
        int timeout = monotonic_timeout(deadline);
        if (link->closed || (timeout == 0 && link->has_read))
            break;
        if (timeout != 0)
            poll(&(struct pollfd){link->fd, link->out.size ? POLLIN | POLLOUT : POLLIN, 0}, 1, timeout);
        flush(link);
        if (!link->trying && !link->closed)
            fill(link);
        link->has_read = true;
    }
    link->has_read = false;
    return false;
}

// Closing over unread bytes resets the connection, which can cost the server the last that it was sent.
static void close_gracefully(connection *link) {
    if (link->wrapper.type)
        link->wrapper.type->finish(link->wrapper.state);
    pass_down(link);
    if (link->tls.ssl)
        tls_finish(&link->tls, &link->out);
    flush(link);
    uint8_t unread[MIN_READ];
    for (size_t total = 0; total < MAX_READ_BURST; total += sizeof unread) {
        if (recv(link->fd, unread, sizeof unread, 0) < (ssize_t)sizeof unread)
            break;
    }
}

void connection_free(connection *link) {
    if (!link->closed && !link->trying)
        close_gracefully(link);
    if (link->fd >= 0)
        close(link->fd);
    SSL_free(link->tls.ssl);
    if (link->wrapper.type)
        link->wrapper.type->destroy(link->wrapper.state);
    buffer_free(&link->wrapper.came);
    buffer_free(&link->wrapper.frames);
    buffer_free(&link->in);
    buffer_free(&link->out);
    buffer_free(&link->unencrypted);
}
