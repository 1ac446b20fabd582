// A server and its sidecar, as Agones runs them.

#pragma once

#include "sidecar.h"

typedef struct {
    sidecar sidecar;
    server_fixture server;
    bool running;
    wire backend; // while it runs; has said hello only if the server has no secret
} pod;

// The sidecar is open but not listening, and there is no server yet. The teardown stops one that runs.
int pod_setup(void **state);
int pod_teardown(void **state);
#define POD_TEST(name) cmocka_unit_test_setup_teardown(name, pod_setup, pod_teardown)

// `arguments` may be NULL.
void pod_start(pod *self, const char *const arguments[]);

// Starts the sidecar and then the server, and returns once the server has reported ready.
void pod_start_ready(pod *self, const char *const arguments[]);

void pod_await_log(const pod *self, const char *text);

void pod_kill(pod *self);

// Fails unless the server ends with status 0. Free the result.
outcome pod_finish(pod *self);

// Fails unless the server asks to be shut down, and then ends without complaint, having logged the text.
void pod_expect_shutdown(pod *self, const char *logged);
