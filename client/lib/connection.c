#include "connection.h"

#include "local_fault.h"
#include "monotonic.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MIN_READ = 8 << 10,       // bytes of room for each read
    MAX_READ_BURST = 1 << 20, // bytes read before the deadline is looked at again
    MAX_UNSENT = 16 << 20,    // bytes
};

#define close_because(link, ...) ((link)->closed = true, local_fault(&(link)->reason, __VA_ARGS__))

static void forget_candidates(connection *link) {
    if (link->candidates)
        freeaddrinfo(link->candidates);
    link->candidates = link->trying = NULL;
}

// A name such as "localhost" can have several addresses, with the server on only one.
static void try_candidates(connection *link, struct addrinfo *first, int error) {
    for (link->trying = first; link->trying; link->trying = link->trying->ai_next) {
        if (link->fd >= 0)
            close(link->fd);
        link->fd = socket(link->trying->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        if (link->fd >= 0 && setsockopt(link->fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0 &&
            (connect(link->fd, link->trying->ai_addr, link->trying->ai_addrlen) == 0 || errno == EINPROGRESS))
            return;
        error = errno;
    }
    close_because(link, DETENT_ERROR_UNREACHABLE, "cannot connect to %s: %s", link->address, strerror(error));
}

static void finish_connecting(connection *link) {
    char host[128], port[8];
    if (getnameinfo(link->trying->ai_addr, link->trying->ai_addrlen, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) == 0)
        snprintf(link->address, sizeof link->address, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
    forget_candidates(link);
}

static bool split_address(const char *address, char host[256], char port[6]) {
    int end = 0;
    if (sscanf(address, "[%255[^]]]:%5[0-9]%n", host, port, &end) != 2 &&
        sscanf(address, "%255[^:[]:%5[0-9]%n", host, port, &end) != 2)
        return false;
    long number = strtol(port, NULL, 10);
    return address[end] == '\0' && number >= 1 && number <= UINT16_MAX;
}

void connection_open(connection *link, const char *address, detent_session *counter) {
    *link = (connection){.fd = -1, .counter = counter};
    snprintf(link->address, sizeof link->address, "%s", address);
    char host[256], port[6];
    if (!split_address(address, host, port)) {
        close_because(link, DETENT_ERROR_INVALID_ARGUMENT,
                      "the address must be HOST:PORT, as in " DETENT_DEFAULT_ADDRESS ", got \"%s\"", address);
        return;
    }
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int error = getaddrinfo(host, port, &hints, &link->candidates);
    if (error)
        close_because(link, DETENT_ERROR_UNREACHABLE, "cannot find %s: %s", host, gai_strerror(error));
    else
        try_candidates(link, link->candidates, 0);
}

void connection_close(connection *link, const fault *reason) {
    link->closed = true;
    link->reason = *reason;
    shutdown(link->fd, SHUT_RDWR);
}

void connection_free(connection *link) {
    if (link->fd >= 0)
        close(link->fd);
    forget_candidates(link);
    buffer_free(&link->in);
    buffer_free(&link->out);
}

// A socket that is still connecting takes nothing, and one that could not connect says why. So the
// first bytes sent are all the state that connecting needs.
static void flush(connection *link) {
    while (link->out.size > 0 && !link->closed) {
        ssize_t size = send(link->fd, link->out.data, link->out.size, MSG_NOSIGNAL);
        if (size >= 0) {
            if (link->trying)
                finish_connecting(link);
            link->counter->bytes_written += (size_t)size;
            buffer_consume(&link->out, (size_t)size);
        } else if (errno == EAGAIN) {
            return;
        } else if (link->trying) {
            try_candidates(link, link->trying->ai_next, errno);
        } else {
            link->out.size = 0; // Reading will find the end, after any goodbye that explains it.
        }
    }
}

bool connection_send(connection *link, const ProtobufCMessage *message, fault *why) {
    size_t size = protobuf_c_message_get_packed_size(message), unsent = link->out.size;
    if (link->closed) {
        *why = link->reason;
        return false;
    }
    if (size > FRAME_MAX_REQUEST)
        return local_fault(why, DETENT_ERROR_FRAME_TOO_LARGE, "the request takes %zu bytes; the most is %d",
                           size, FRAME_MAX_REQUEST);
    if (unsent + size > MAX_UNSENT)
        return local_fault(why, DETENT_ERROR_QUEUE_FULL, "the server has yet to read %zu bytes", unsent);
    frame_append(&link->out, message);
    if (unsent == 0)
        flush(link);
    return true;
}

static void fill(connection *link) {
    buffer_consume(&link->in, link->parsed);
    link->parsed = 0;
    for (size_t total = 0; total < MAX_READ_BURST;) {
        uint8_t *end = buffer_reserve(&link->in, MIN_READ);
        size_t room = link->in.capacity - link->in.size;
        ssize_t size = recv(link->fd, end, room, 0);
        if (size <= 0) {
            // What has just been read comes first. The next read will find the end again.
            if (total == 0 && (size == 0 || errno != EAGAIN))
                close_because(link, DETENT_ERROR_DISCONNECTED, "lost the connection to %s: %s", link->address,
                              size == 0 ? "the server closed it" : strerror(errno));
            return;
        }
        link->in.size += (size_t)size;
        link->counter->bytes_read += (size_t)size;
        total += (size_t)size;
        if ((size_t)size < room)
            return;
    }
}

static bool take_frame(connection *link, frame *found) {
    if (link->parsed == link->in.size)
        return false;
    frame_status status =
        frame_parse(link->in.data + link->parsed, link->in.size - link->parsed, FRAME_MAX_RESPONSE, found);
    if (status == FRAME_COMPLETE) {
        link->parsed += found->size;
    } else if (status != FRAME_INCOMPLETE) {
        fault why;
        local_fault(&why, DETENT_ERROR_BAD_RESPONSE, "%s sent a frame of impossible length", link->address);
        connection_close(link, &why);
    }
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
