// A real detentd on a free port of the loopback interface.

#pragma once

#include "child.h"

typedef struct {
    child process;
    char address[64]; // HOST:PORT
    uint16_t port;
} server_fixture;

// Returns once the server is listening. `arguments` may be NULL.
void server_fixture_start(server_fixture *server, const char *const arguments[]);

// The same for `detentd replay --listen`.
void server_fixture_replay(server_fixture *server, const char *recording);

// Sends SIGTERM, and fails unless the server exits with status 0.
void server_fixture_stop(server_fixture *server);
