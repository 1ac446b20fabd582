// A test's own server, with two workers, one world and the connections that the test makes.
//
// The world, "yard", is on worker 0, paused at tick 0, and has no gravity. Its bodies, by id, are
// "floor" (static), "box" (1 kg, at the origin) and the seats "red" and "blue".

#pragma once

#include "alloc.h"
#include "check.h"
#include "scratch.h"
#include "server_process.h"
#include "wire.h"

typedef struct {
    server_process server;
    scratch secret; // if its path is not empty
    bool stopped;
    wire *backend; // has joined no world
    ARRAY(wire *) wires;
} test_server;

int test_server_setup(void **state);
int test_server_teardown(void **state);
#define SERVER_TEST(name) cmocka_unit_test_setup_teardown(name, test_server_setup, test_server_teardown)

// The same, with these arguments for the server.
#define SERVER_TEST_WITH(name, ...)                                                                          \
    cmocka_unit_test_prestate_setup_teardown(name, test_server_setup, test_server_teardown,                  \
                                             (void *)ARGS(__VA_ARGS__))

// More ticks than any machine steps during a test. A server takes them after "--max-step", ENDLESS_TICKS.
#define ENDLESS_TICKS "4000000000"

// The same again, on a server that has a secret. The arguments come after that.
#define SERVER_SECRET "the secret of a test, which is long enough"
int test_server_setup_secure(void **state);
#define SECURE_TEST(name)                                                                                    \
    cmocka_unit_test_setup_teardown(name, test_server_setup_secure, test_server_teardown)
#define SECURE_TEST_WITH(name, ...)                                                                          \
    cmocka_unit_test_prestate_setup_teardown(name, test_server_setup_secure, test_server_teardown,           \
                                             (void *)ARGS(__VA_ARGS__))

typedef struct {
    char text[1024];
} token;

// The claims are given as in pattern.h, and the algorithm as in "HS256".
token token_sign(const char *algorithm, const char *secret, const char *claims);
token token_for(const char *role, const char *subject, const char *world);

// Connects with a token for that role.
wire *test_server_connect_as(test_server *self, const char *role, const char *subject, const char *world);

// Connects as a player and joins.
wire *test_server_play(test_server *self, const char *subject, const char *world, const char *options);

// Each of these goes one step further than the last. The teardown closes the connection in the end.
wire *test_server_open(test_server *self, int receive_buffer);
wire *test_server_connect(test_server *self);
wire *test_server_join(test_server *self, const char *world, const char *options);

// Creates a paused world like the yard, and returns the index of its worker.
uint32_t test_server_create(test_server *self, const char *world);

// Asks for the list of worlds until the yard has this many clients.
void test_server_await_clients(test_server *self, uint32_t clients);

// Stops the server ahead of the teardown, and fails unless its status is 0.
outcome test_server_stop(test_server *self, int signal);
