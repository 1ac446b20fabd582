// The first things that a client meets: hello, ping and refusals.

#include "test_server.h"

#include <time.h>

static void hello_is_welcomed_with_an_id_of_its_own(void **state) {
    test_server *test = *state;
    wire *client = test_server_open(test, 0);
    const pb_welcome *welcome = wire_ask(client, "'hello': {'protocolVersion': 1}")->welcome;
    assert_matches(welcome, "'protocolVersion': 1, 'serverVersion': '" DETENT_VERSION "'");
    assert_int_not_equal(welcome->client_id, 0);
    assert_int_not_equal(welcome->client_id, test->backend->client_id);
}

static void the_welcome_lists_each_capability_once(void **state) {
    const pb_welcome *welcome =
        wire_ask(test_server_open(*state, 0), "'hello': {'protocolVersion': 1}")->welcome;
    assert_true(welcome->n_capabilities > 0);
    for (size_t i = 0; i < welcome->n_capabilities; i++) {
        for (size_t k = 0; k < i; k++)
            assert_string_not_equal(welcome->capabilities[i], welcome->capabilities[k]);
    }
}

static void a_request_before_hello_ends_the_connection(void **state) {
    wire *client = test_server_open(*state, 0);
    wire_send(client, "'listWorlds': {}");
    wire_await_goodbye(client, "handshakeRequired");
}

static void a_newer_client_is_told_the_version_whatever_its_hello_holds(void **state) {
    static const uint8_t version_2_and_field_15[] = {0x22, 4, 0x08, 2, 0x78, 1};
    wire *client = test_server_open(*state, 0);
    wire_write_frame(client, version_2_and_field_15, sizeof version_2_and_field_15);
    const pb_server_message *last =
        wire_expect(client, "'goodbye': {'code': 'unsupportedVersion', 'path': 'hello.protocolVersion'}");
    assert_contains(last->goodbye->message, "speaks version 1");
    wire_expect_end(client);
}

static void ping_gives_the_tick_of_the_world_that_is_named_or_joined(void **state) {
    test_server *test = *state;
    wire_ask(test->backend, "'world': 'yard', 'step': {'ticks': 7}");
    assert_int_equal(wire_ask(test->backend, "'ping': {}")->tick, 0);
    assert_int_equal(wire_ask(test->backend, "'world': 'yard', 'ping': {}")->tick, 7);
    wire *member = test_server_join(test, "yard", "");
    assert_int_equal(wire_ask(member, "'ping': {}")->tick, 7);
}

static void ping_gives_both_clocks(void **state) {
    test_server *test = *state;
    const pb_pong *pong = wire_ask(test->backend, "'ping': {'clientTime': 123456789012}")->pong;
    assert_int_equal(pong->client_time, 123456789012);
    assert_near((double)pong->server_time / 1e6, (double)time(NULL), 60);
    uint64_t earlier = pong->server_time;
    assert_true(wire_ask(test->backend, "'ping': {}")->pong->server_time > earlier);
}

static void a_refusal_has_a_code_and_a_path_and_the_connection_goes_on(void **state) {
    static const struct {
        const char *request, *code, *path;
    } cases[] = {
        {"", "invalidArgument", ""},
        {"'hello': {'protocolVersion': 1}", "wrongState", "hello"},
        {"'atTick': 5, 'listWorlds': {}", "invalidArgument", "atTick"},
        {"'pause': {}", "invalidArgument", "world"},
        {"'join': {}", "invalidArgument", "world"},
        {"'leave': {}", "wrongState", "leave"},
        {"'world': 'yrad', 'join': {}", "unknownWorld", "world"},
        {"'world': 'yrad', 'step': {}", "unknownWorld", "world"},
        {"'world': 'yrad', 'destroyWorld': {}", "unknownWorld", "world"},
        {"'world': 'yard', 'input': {}", "noSeat", "input"},
        {"'world': 'yard', 'step': {'ticks': 0}", "invalidArgument", "step.ticks"},
        {"'world': 'yard', 'step': {'ticks': 1000001}", "limitExceeded", "step.ticks"},
        {"'world': 'yard', 'destroyBody': {'body': 'ghost'}", "unknownBody", "destroyBody.body"},
        {"'world': 'yard', 'createWorld': {'builtinScene': 'empty'}", "nameTaken", "world"},
        {"'createWorld': {}", "invalidArgument", "createWorld"},
        {"'createWorld': {'builtinScene': 'moon'}", "unknownScene", "createWorld.builtinScene"},
        {"'createWorld': {'scene': {'bodies': [{'shapes': [{'circle': {'radius': -1}}]}]}}",
         "invalidArgument", "createWorld.scene.bodies[0].shapes[0].circle.radius"},
    };
    test_server *test = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        wire_refused(test->backend, cases[i].request, cases[i].code, cases[i].path);
    assert_matches(wire_ask(test->backend, "'listWorlds': {}")->world_list,
                   "'worlds': [{'name': 'yard', 'tick': 0, 'bodies': 4, 'clients': 0}]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(hello_is_welcomed_with_an_id_of_its_own),
        SERVER_TEST(the_welcome_lists_each_capability_once),
        SERVER_TEST(a_request_before_hello_ends_the_connection),
        SERVER_TEST(a_newer_client_is_told_the_version_whatever_its_hello_holds),
        SERVER_TEST(ping_gives_the_tick_of_the_world_that_is_named_or_joined),
        SERVER_TEST(ping_gives_both_clocks),
        SERVER_TEST(a_refusal_has_a_code_and_a_path_and_the_connection_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
