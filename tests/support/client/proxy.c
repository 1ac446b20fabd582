#include "proxy.h"

#include "check.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

enum { MAX_ENDS = 64 };

// The ends come in pairs: a client's at an even index, and then the server's.
typedef struct {
    struct pollfd control, listener, ends[MAX_ENDS];
    int sockets[MAX_ENDS]; // -1 if free. An end that is not being read has -1 in `ends` alone.
    bool refusing;
} relay;

static void close_pair(relay *state, size_t either) {
    for (size_t end = either & ~1U; end <= (either | 1); end++) {
        if (state->sockets[end] >= 0)
            close(state->sockets[end]);
        state->sockets[end] = state->ends[end].fd = -1;
    }
}

static void admit(proxy *self, relay *state) {
    int client = accept4(self->front.listener, NULL, NULL, SOCK_CLOEXEC);
    self->connections++;
    size_t first = 0;
    while (first < MAX_ENDS && state->sockets[first] >= 0)
        first += 2;
    if (first == MAX_ENDS || client < 0)
        abort();
    int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (server < 0)
        abort();
    state->sockets[first] = state->ends[first].fd = client;
    state->sockets[first + 1] = state->ends[first + 1].fd = server;
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(server, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(self->server_port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    if (state->refusing || connect(server, (struct sockaddr *)&address, sizeof address) != 0)
        close_pair(state, first);
}

static void pass_on(relay *state, size_t from) {
    char bytes[4096];
    ssize_t size = read(state->sockets[from], bytes, sizeof bytes);
    if (size <= 0 || send(state->sockets[from ^ 1], bytes, (size_t)size, MSG_NOSIGNAL) != size)
        close_pair(state, from);
}

static void obey(relay *state, proxy_order order) {
    if (order == PROXY_REFUSE || order == PROXY_ADMIT)
        state->refusing = order == PROXY_REFUSE;
    for (size_t end = 0; end < MAX_ENDS; end++) {
        if (order == PROXY_CUT || order == PROXY_STOP)
            close_pair(state, end);
        else if (order == PROXY_FREEZE || (order == PROXY_DEAFEN && end % 2 == 1))
            state->ends[end].fd = -1;
    }
}

static void *run(void *context) {
    proxy *self = context;
    relay state = {.control = {self->control[1], POLLIN, 0}, .listener = {self->front.listener, POLLIN, 0}};
    for (size_t end = 0; end < MAX_ENDS; end++)
        state.ends[end] = (struct pollfd){state.sockets[end] = -1, POLLIN, 0};

    for (proxy_order order = PROXY_ADMIT; order != PROXY_STOP;) {
        struct pollfd watched[2 + MAX_ENDS] = {state.control, state.listener};
        memcpy(watched + 2, state.ends, sizeof state.ends);
        poll(watched, 2 + MAX_ENDS, -1);
        for (size_t end = 0; end < MAX_ENDS; end++) {
            if (watched[2 + end].revents && state.ends[end].fd >= 0)
                pass_on(&state, end);
        }
        if (watched[1].revents)
            admit(self, &state);
        if (watched[0].revents && read(self->control[1], &order, sizeof order) == sizeof order) {
            obey(&state, order);
            send(self->control[1], "", 1, 0);
        }
    }
    return NULL;
}

void proxy_start(proxy *self, uint16_t server_port) {
    *self = (proxy){.front = mock_server_reserve(), .server_port = server_port};
    assert_int_equal(listen(self->front.listener, MAX_ENDS), 0);
    assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, self->control), 0);
    assert_int_equal(pthread_create(&self->thread, NULL, run, self), 0);
}

void proxy_do(const proxy *self, proxy_order order) {
    assert_int_equal(send(self->control[0], &order, sizeof order, 0), sizeof order);
    assert_int_equal(recv(self->control[0], &(char){0}, 1, 0), 1);
}

void proxy_stop(proxy *self) {
    proxy_do(self, PROXY_STOP);
    pthread_join(self->thread, NULL);
    close(self->control[0]);
    close(self->control[1]);
    mock_server_close(&self->front);
}
