#include "bridge.h"

#include "alloc.h"
#include "frame.h"
#include "ws.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_DESCRIPTORS = 1024, READ_SIZE = 64 << 10 };

// By descriptor. Writes block, which at these sizes on loopback they never do.
typedef struct {
    int partner;
    bool is_server;
    buffer in;
} side;

static void check(bool fine, const char *what) {
    if (!fine) {
        perror(what);
        _Exit(EXIT_FAILURE);
    }
}

static struct sockaddr_in loopback(uint16_t port) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static void watch(int poller, int fd) {
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    check(fd < MAX_DESCRIPTORS &&
              epoll_ctl(poller, EPOLL_CTL_ADD, fd, &(struct epoll_event){EPOLLIN, {.fd = fd}}) == 0,
          "bridge: watch");
}

static int dial(uint16_t port, bool websocket) {
    struct sockaddr_in address = loopback(port);
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    check(connect(fd, (struct sockaddr *)&address, sizeof address) == 0, "bridge: connect");
    char response[512];
    check(!websocket ||
              (send(fd, WS_REQUEST, strlen(WS_REQUEST), 0) > 0 && recv(fd, response, sizeof response, 0) > 0),
          "bridge: upgrade");
    return fd;
}

// Takes one frame of either kind from the input. Returns false if there is none.
static bool convert(side *from, buffer *out) {
    ws_frame message;
    frame framed;
    if (from->is_server && ws_parse(from->in.data, from->in.size, &message)) {
        if (message.first_byte == (WS_FINAL | WS_BINARY)) {
            frame_append_varint(out, message.payload_size);
            buffer_append(out, message.payload, message.payload_size);
        }
        buffer_consume(&from->in, message.size);
        return true;
    }
    if (from->is_server ||
        frame_parse(from->in.data, from->in.size, FRAME_MAX_REQUEST, &framed) != FRAME_COMPLETE)
        return false;
    ws_append(out, WS_FINAL | WS_BINARY, framed.payload, framed.payload_size);
    buffer_consume(&from->in, framed.size);
    return true;
}

static void forward(side *sides, int fd, bool websocket, buffer *converted) {
    side *from = &sides[fd];
    ssize_t size = recv(fd, buffer_reserve(&from->in, READ_SIZE), READ_SIZE, MSG_DONTWAIT);
    if (size <= 0) {
        shutdown(from->partner, SHUT_WR);
        close(fd);
        sides[from->partner].partner =
            from->partner; // Its own end comes next, and must not reach a reused descriptor.
        return;
    }
    from->in.size += (size_t)size;
    while (websocket && convert(from, converted))
        continue;
    buffer *out = websocket ? converted : &from->in;
    if (from->partner != fd)
        send(from->partner, out->data, out->size, MSG_NOSIGNAL);
    out->size = 0;
}

static _Noreturn void run(int listener, uint16_t port, bool websocket) {
    side *sides = alloc(MAX_DESCRIPTORS * sizeof *sides);
    buffer converted = {0};
    int poller = epoll_create1(0);
    watch(poller, listener);
    for (struct epoll_event event;;) {
        check(epoll_wait(poller, &event, 1, -1) == 1, "bridge: wait");
        if (event.data.fd != listener) {
            forward(sides, event.data.fd, websocket, &converted);
            continue;
        }
        int client = accept(listener, NULL, NULL), server = dial(port, websocket);
        watch(poller, client);
        watch(poller, server);
        sides[client] = (side){.partner = server};
        sides[server] = (side){.partner = client, .is_server = true};
    }
}

server_process bridge_start(const server_process *server, bool websocket) {
    struct sockaddr_in address = loopback(0);
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    check(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
              listen(listener, SOMAXCONN) == 0 &&
              getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0,
          "bridge: listen");
    server_process bridge = {.port = ntohs(address.sin_port), .process.pid = fork()};
    check(bridge.process.pid >= 0, "bridge: fork");
    if (bridge.process.pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        run(listener, server->port, websocket);
    }
    close(listener);
    snprintf(bridge.address, sizeof bridge.address, "127.0.0.1:%u", bridge.port);
    return bridge;
}

void bridge_stop(const server_process *bridge) {
    kill(bridge->process.pid, SIGKILL);
    waitpid(bridge->process.pid, NULL, 0);
}
