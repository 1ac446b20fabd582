// A test's own server, with a client that has joined its one world, "yard", for plain snapshots.
//
// The yard is paused at tick 0 and has no gravity. Its bodies, by id, are "floor" (static), "box"
// (1 kg, at the origin), "ball", and the seats "red" and "blue". The joint "rod" ties the ball to the floor.

#pragma once

#include "check.h"
#include "detent.h"
#include "server_process.h"

enum { FLOOR = 1, BOX, BALL, RED, BLUE, YARD_BODIES = BLUE, CAR };

typedef struct {
    server_process server;
    detent_client *client;
} test_client;

int test_client_setup(void **state);
int test_client_teardown(void **state);
#define CLIENT_TEST(name) cmocka_unit_test_setup_teardown(name, test_client_setup, test_client_teardown)

// The same, with the seat "car" too: a top-down `reference` vehicle, at (0, 50).
int test_client_setup_with_car(void **state);
#define CAR_TEST(name) cmocka_unit_test_setup_teardown(name, test_client_setup_with_car, test_client_teardown)

// A game in place of the yard, also named "yard" and paused. The world's `round` is 1. The seats "red" and
// "blue" are 10 m apart, on teams 1 and 2, and are hidden by line of sight. Each has a `health` of 100. The
// opaque "wall" is not between them, but would be if "blue" were at (0, 20). The prefab "bullet" lives for 12
// ticks.
enum { GAME_RED = 1, GAME_BLUE, GAME_WALL };
int test_client_setup_with_game(void **state);
#define GAME_TEST(name)                                                                                      \
    cmocka_unit_test_setup_teardown(name, test_client_setup_with_game, test_client_teardown)

detent_client *test_client_connect(const test_client *test);
void test_client_create_yard(detent_client *client);

// Fails unless the request gets a reply.
const detent_message *reply_to(detent_client *client, detent_request request);

// Fails unless the call that gave `result` failed with this code. Returns the error.
const detent_error *failure_of(const detent_client *client, const void *result, detent_error_code code);

// Polls past other messages to one of this kind.
const detent_message *next_of_kind(detent_client *client, detent_message_kind kind);

// Steps the paused yard, and returns a body as it then is.
const detent_body *test_client_step(const test_client *test, uint32_t ticks, uint32_t body);

// Returns a body of the paused yard once the mirror has every change made so far.
const detent_body *test_client_body(const test_client *test, uint32_t body);

// One turn of a loop that waits for something in the running yard. Fails once that has run too long.
void test_client_await_snapshot(const test_client *test);
