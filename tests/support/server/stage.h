// A test's own server, with two workers, one world and the connections that the test makes.
//
// The world, "yard", is on worker 0, paused at tick 0, and has no gravity. Its bodies, by id, are
// "floor" (static), "box" (1 kg, at the origin) and the seats "red" and "blue".

#pragma once

#include "alloc.h"
#include "check.h"
#include "scratch.h"
#include "server_fixture.h"
#include "wire.h"

typedef struct {
    server_fixture server;
    scratch secret; // if its path is not empty
    bool stopped;
    wire *backend; // has joined no world
    ARRAY(wire *) wires;
} stage;

int stage_setup(void **state);
int stage_teardown(void **state);
#define STAGE_TEST(name) cmocka_unit_test_setup_teardown(name, stage_setup, stage_teardown)

// The same, with these arguments for the server.
#define STAGE_TEST_WITH(name, ...)                                                                           \
    cmocka_unit_test_prestate_setup_teardown(name, stage_setup, stage_teardown, (void *)ARGS(__VA_ARGS__))

// The same again, on a server that has a secret. The arguments come after that.
#define STAGE_SECRET "the secret of a test, which is long enough"
int stage_setup_secure(void **state);
#define SECURE_TEST(name) cmocka_unit_test_setup_teardown(name, stage_setup_secure, stage_teardown)
#define SECURE_TEST_WITH(name, ...)                                                                          \
    cmocka_unit_test_prestate_setup_teardown(name, stage_setup_secure, stage_teardown,                       \
                                             (void *)ARGS(__VA_ARGS__))

typedef struct {
    char text[1024];
} token;

// The claims are given as in pattern.h, and the algorithm as in "HS256".
token token_sign(const char *algorithm, const char *secret, const char *claims);
token token_for(const char *role, const char *subject, const char *world);

// Connects with a token for that role.
wire *stage_connect_as(stage *self, const char *role, const char *subject, const char *world);

// Connects as a player and joins.
wire *stage_play(stage *self, const char *subject, const char *world, const char *options);

// Each of these goes one step further than the last. The stage closes the connection in the end.
wire *stage_open(stage *self, int receive_buffer);
wire *stage_connect(stage *self);
wire *stage_join(stage *self, const char *world, const char *options);

// Creates a paused world like the yard, and returns the index of its worker.
uint32_t stage_create(stage *self, const char *world);

// Asks for the list of worlds until the yard has this many clients.
void stage_await_clients(stage *self, uint32_t clients);

// Stops the server ahead of the teardown, and fails unless its status is 0.
outcome stage_stop(stage *self, int signal);
