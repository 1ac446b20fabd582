// More clients than the server has descriptors for. This is a program of its own because the limit
// that the server inherits cannot be raised again.

#include "test_server.h"

#include <sys/resource.h>
#include <time.h>

enum { DESCRIPTORS = 96 };

// Returns a client that the server has welcomed, or NULL if it was told that the server is full.
static wire *try_to_connect(test_server *test) {
    wire *client = test_server_open(test, 0);
    wire_send(client, "'hello': {'protocolVersion': 1}");
    const pb_server_message *answer = wire_next(client);
    if (answer->kind_case == PB_SERVER_MESSAGE_KIND_REPLY)
        return client;
    assert_matches(answer, "'goodbye': {'code': 'limitExceeded'}");
    wire_expect_end(client);
    wire_close(client);
    return NULL;
}

static void a_client_too_many_is_told_why_and_gets_in_once_there_is_room(void **state) {
    test_server *test = *state;
    wire *early = test_server_join(test, "yard", "");
    int admitted = 0;
    while (try_to_connect(test))
        admitted++;
    assert_in_range(admitted, DESCRIPTORS / 3, DESCRIPTORS);
    wire_ask(early, "'step': {}");

    wire_close(early);
    test_server_await_clients(test, 0);
    for (time_t began = time(NULL); !try_to_connect(test);) // Those turned away count until they have gone.
        require(time(NULL) - began < PATIENCE_MS / 1000, "there is still no room");
}

int main(void) {
    if (setrlimit(RLIMIT_NOFILE, &(struct rlimit){DESCRIPTORS, DESCRIPTORS}) != 0)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_client_too_many_is_told_why_and_gets_in_once_there_is_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
