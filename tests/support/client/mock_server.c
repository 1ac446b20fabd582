#include "mock_server.h"

#include "check.h"
#include "frame.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

mock_server mock_server_reserve(void) {
    mock_server mock = {.listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), .peer = -1};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    assert_int_equal(bind(mock.listener, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(mock.listener, (struct sockaddr *)&address, &size), 0);
    snprintf(mock.address, sizeof mock.address, "127.0.0.1:%u", ntohs(address.sin_port));
    return mock;
}

void mock_server_listen(const mock_server *mock) {
    assert_int_equal(listen(mock->listener, 1), 0);
}

void mock_server_accept(mock_server *mock) {
    assert_int_equal(poll(&(struct pollfd){.fd = mock->listener, .events = POLLIN}, 1, PATIENCE_MS), 1);
    mock->peer = accept4(mock->listener, NULL, NULL, SOCK_CLOEXEC);
    assert_int_equal(setsockopt(mock->peer, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)), 0);
}

void mock_server_send(const mock_server *mock, const pb_server_message *message) {
    buffer bytes = {0};
    frame_append(&bytes, &message->base);
    mock_server_send_bytes(mock, bytes.data, bytes.size);
    buffer_free(&bytes);
}

void mock_server_send_bytes(const mock_server *mock, const void *bytes, size_t size) {
    assert_int_equal(send(mock->peer, bytes, size, MSG_NOSIGNAL), size);
}

void mock_server_hang_up(mock_server *mock) {
    if (mock->peer >= 0)
        close(mock->peer);
    mock->peer = -1;
}

void mock_server_close(mock_server *mock) {
    mock_server_hang_up(mock);
    close(mock->listener);
}
