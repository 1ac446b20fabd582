// A server and its sidecar, as Agones runs them.

#pragma once

#include "sidecar.h"

typedef struct {
    sidecar sidecar;
    server_process server;
    bool running;
    wire backend; // while it runs; has said hello only if the server has no secret
} agones_server;

// The sidecar is open but not listening, and there is no server yet. The teardown stops one that runs.
int agones_server_setup(void **state);
int agones_server_teardown(void **state);
#define AGONES_TEST(name) cmocka_unit_test_setup_teardown(name, agones_server_setup, agones_server_teardown)

// `arguments` may be NULL.
void agones_server_start(agones_server *self, const char *const arguments[]);

// Starts the sidecar and then the server, and returns once the server has reported ready.
void agones_server_start_ready(agones_server *self, const char *const arguments[]);

void agones_server_await_log(const agones_server *self, const char *text);

void agones_server_kill(agones_server *self);

// Fails unless the server ends with status 0. Free the result.
outcome agones_server_finish(agones_server *self);

// Fails unless the server asks to be shut down, and then ends without complaint, having logged the text.
void agones_server_expect_shutdown(agones_server *self, const char *logged);
