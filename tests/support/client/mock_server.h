// A server that says only what the test tells it to, to one client.

#pragma once

#include "schema.h"

typedef struct {
    int listener, peer;
    char address[32];
} mock_server;

// Holds a free port on which connections are refused, until mock_server_listen.
mock_server mock_server_reserve(void);
void mock_server_listen(const mock_server *mock);
void mock_server_accept(mock_server *mock);

void mock_server_send(const mock_server *mock, const pb_server_message *message);
void mock_server_send_bytes(const mock_server *mock, const void *bytes, size_t size);

void mock_server_hang_up(mock_server *mock);
void mock_server_close(mock_server *mock);
