// The protocol over WebSocket, frame by frame.

#include "frame.h"
#include "message.h"
#include "test_server.h"
#include "ws.h"

#include <signal.h>

#define HELLO "'hello': {'protocolVersion': 1}"

// Returns the message that was last queued, without its length. It lasts until the next is queued.
static frame take_queued(wire *client) {
    frame queued;
    assert_int_equal(frame_parse(client->out.data, client->out.size, FRAME_MAX_REQUEST, &queued),
                     FRAME_COMPLETE);
    client->out.size = 0;
    return queued;
}

static void send_frame(wire *client, uint8_t first_byte, const void *payload, size_t size) {
    buffer bytes = {0};
    ws_append(&bytes, first_byte, payload, size);
    wire_write(client, bytes.data, bytes.size);
    buffer_free(&bytes);
}

static void send_request(wire *client, const char *request) {
    wire_queue(client, "%s", request);
    frame queued = take_queued(client);
    send_frame(client, WS_FINAL | WS_BINARY, queued.payload, queued.payload_size);
}

// The frame lasts until the next.
static ws_frame next_frame(wire *client) {
    ws_frame found;
    while (!ws_parse(client->in.data, client->in.size, &found))
        require(wire_receive(client), "the server closed the connection");
    arena_reset(&client->memory);
    found.payload =
        memcpy(arena_alloc(&client->memory, found.payload_size), found.payload, found.payload_size);
    buffer_consume(&client->in, found.size);
    return found;
}

static const pb_server_message *next_message(wire *client) {
    ws_frame found = next_frame(client);
    assert_int_equal(found.first_byte, WS_FINAL | WS_BINARY);
    const pb_server_message *message =
        message_decode(&pb_server_message_descriptor, found.payload, found.payload_size, &client->memory);
    require(message, "that is not a ServerMessage");
    return message;
}

static void expect_closing(wire *client, int code) {
    ws_frame found = next_frame(client);
    assert_int_equal(found.first_byte, WS_FINAL | WS_CLOSE);
    assert_int_equal(found.payload_size, 2);
    assert_int_equal(found.payload[0] << 8 | found.payload[1], code);
    wire_expect_end(client);
}

// The hello goes in the same write as the request.
static wire *connect_with(test_server *test, const char *hello, int receive_buffer) {
    wire *client = test_server_open(test, receive_buffer);
    buffer bytes = {0};
    buffer_append(&bytes, WS_REQUEST, strlen(WS_REQUEST));
    if (hello) {
        wire_queue(client, "%s", hello);
        frame queued = take_queued(client);
        ws_append(&bytes, WS_FINAL | WS_BINARY, queued.payload, queued.payload_size);
    }
    wire_write(client, bytes.data, bytes.size);
    buffer_free(&bytes);
    const uint8_t *end = NULL;
    while (!client->in.size || !(end = memmem(client->in.data, client->in.size, "\r\n\r\n", 4)))
        require(wire_receive(client), "the server closed the connection");
    assert_non_null(memmem(client->in.data, client->in.size, WS_ACCEPT, strlen(WS_ACCEPT)));
    buffer_consume(&client->in, (size_t)(end + 4 - client->in.data));
    return client;
}

static wire *greet(test_server *test) {
    wire *client = connect_with(test, HELLO, 0);
    assert_matches(next_message(client), "'reply': {'welcome': {}}");
    return client;
}

static void messages_of_every_length_go_both_ways_and_follow_a_move_to_a_worker(void **state) {
    test_server *test = *state;
    for (int i = 0; i < 40; i++)
        wire_ask(test->backend, "'world': 'yard', 'spawn': {'type': 'static', 'userData': '%04000d'}", i);
    wire *client = connect_with(test, HELLO, 2048);
    send_request(client, "'world': 'yard', 'join': {'takeSeat': true}");
    send_frame(client, WS_FINAL | WS_PING, "mid", 3);
    next_message(client);
    size_t pongs = 0, bodies = 0;
    while (pongs == 0 || bodies == 0) { // A pong must not land inside the snapshot.
        ws_frame found = next_frame(client);
        const pb_server_message *message =
            message_decode(&pb_server_message_descriptor, found.payload, found.payload_size, &client->memory);
        if (found.first_byte == (WS_FINAL | WS_PONG))
            pongs++;
        else if (message->kind_case == PB_SERVER_MESSAGE_KIND_SNAPSHOT)
            bodies = message->snapshot->n_added_bodies;
    }
    assert_int_equal(bodies, 44);
    wire_queue(client, "'spawn': {'type': 'static', 'userData': '%0300d'}", 7);
    frame queued = take_queued(client);
    send_frame(client, WS_FINAL | WS_BINARY, queued.payload, queued.payload_size);
    const pb_server_message *message;
    while ((message = next_message(client))->kind_case != PB_SERVER_MESSAGE_KIND_SNAPSHOT)
        continue;
    assert_int_equal(strlen(message->snapshot->added_bodies[0]->body->user_data), 300);
}

static void a_message_may_come_in_fragments_with_pings_between(void **state) {
    wire *client = greet(*state);
    wire_queue(client, "'ping': {'clientTime': 77}");
    frame queued = take_queued(client);
    send_frame(client, WS_BINARY, NULL, 0);
    for (size_t i = 0; i < queued.payload_size; i++) {
        send_frame(client, WS_MORE, queued.payload + i, 1);
        send_frame(client, WS_FINAL | WS_PONG, "unasked", 7);
        send_frame(client, WS_FINAL | WS_PING, &i, sizeof i);
        ws_frame pong = next_frame(client);
        assert_int_equal(pong.first_byte, WS_FINAL | WS_PONG);
        assert_memory_equal(pong.payload, &i, sizeof i);
    }
    send_frame(client, WS_FINAL | WS_MORE, NULL, 0);
    assert_matches(next_message(client), "'reply': {'pong': {'clientTime': 77}}");
}

static void a_closing_is_echoed_and_what_came_before_it_takes_effect(void **state) {
    test_server *test = *state;
    wire *client = greet(test);
    wire_ask(test->backend, "'world': 'yard', 'subscribe': {}");
    send_request(client, "'world': 'yard', 'join': {'takeSeat': true}");
    next_message(client);
    next_message(client);
    wire_queue(client, "'leave': {}");
    frame queued = take_queued(client);
    buffer bytes = {0};
    ws_append(&bytes, WS_FINAL | WS_BINARY, queued.payload, queued.payload_size);
    ws_append(&bytes, WS_FINAL | WS_CLOSE, "\x0f\xa0", 2);
    wire_write(client, bytes.data, bytes.size);
    buffer_free(&bytes);
    expect_closing(client, 4000);
    wire_await(test->backend, "'event': {'playerLeft': {'reason': 'left'}}");
}

static void a_frame_that_breaks_the_rules_closes_that_connection_alone(void **state) {
#define CASE(code, bytes)                                                                                    \
    { code, bytes, sizeof(bytes) - 1 }
    static const struct {
        int code;
        const char *bytes;
        size_t size;
    } cases[] = {
        CASE(1002, "\x82\x00"),                 // not masked
        CASE(1002, "\xc2\x80mask"),             // a reserved bit
        CASE(1002, "\x83\x80mask"),             // no such opcode
        CASE(1002, "\x80\x80mask"),             // continues nothing
        CASE(1002, "\x02\x80mask\x82\x80mask"), // starts within another
        CASE(1002, "\x09\x80mask"),             // a ping in fragments
        CASE(1002, "\x89\xfe\x00\x7emask"),     // a long ping
        CASE(1002, "\x88\x82\0\0\0\0\x03\xed"), // a code that may not be sent
        CASE(1003, "\x81\x82\0\0\0\0{}"),       // text
    };
    test_server *test = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        wire *client = greet(test);
        wire_write(client, cases[i].bytes, cases[i].size);
        expect_closing(client, cases[i].code);
    }
    wire_ask(test->backend, "'world': 'yard', 'step': {}");
}

static void the_limits_are_those_of_any_connection(void **state) {
    test_server *test = *state;
    wire *client = greet(test);
    wire_write(client, "\x82\xff\0\0\0\0\x40\0\0\0mask!", 15); // claims a gibibyte
    assert_matches(next_message(client), "'goodbye': {'code': 'frameTooLarge'}");
    expect_closing(client, 1009);

    static const char filler[5000];
    client = connect_with(test, NULL, 0);
    send_frame(client, WS_BINARY, filler, sizeof filler);
    send_frame(client, WS_MORE, filler, sizeof filler);
    assert_matches(next_message(client), "'goodbye': {'code': 'frameTooLarge'}");

    client = greet(test);
    send_frame(client, WS_BINARY, filler, 1);
    assert_matches(next_message(client), "'goodbye': {'code': 'timeout'}");
    expect_closing(client, 1008);

    client = greet(test);
    buffer flood = {0};
    for (int i = 0; i < 3000; i++)
        ws_append(&flood, WS_FINAL | WS_PONG, NULL, 0);
    wire_write(client, flood.data, flood.size);
    buffer_free(&flood);
    assert_matches(next_message(client), "'goodbye': {'code': 'rateLimited'}");
}

static void a_connection_too_many_is_told_why_here_too(void **state) {
    wire *client = connect_with(*state, HELLO, 0);
    assert_matches(next_message(client), "'goodbye': {'code': 'limitExceeded'}");
    expect_closing(client, 1008);
}

static void a_token_is_needed_here_too(void **state) {
    wire *client = connect_with(*state, HELLO, 0);
    assert_matches(next_message(client), "'goodbye': {'code': 'unauthenticated'}");
    expect_closing(client, 1008);
}

static void a_server_that_stops_says_that_it_is_going_away(void **state) {
    wire *client = greet(*state);
    outcome result = test_server_stop(*state, SIGTERM);
    assert_matches(next_message(client), "'goodbye': {'code': 'shuttingDown'}");
    expect_closing(client, 1001);
    outcome_free(&result);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(messages_of_every_length_go_both_ways_and_follow_a_move_to_a_worker),
        SERVER_TEST(a_message_may_come_in_fragments_with_pings_between),
        SERVER_TEST(a_closing_is_echoed_and_what_came_before_it_takes_effect),
        SERVER_TEST(a_frame_that_breaks_the_rules_closes_that_connection_alone),
        SERVER_TEST_WITH(the_limits_are_those_of_any_connection, "--max-rate", "50", "--frame-timeout",
                         "0.2"),
        SERVER_TEST_WITH(a_connection_too_many_is_told_why_here_too, "--max-connections", "1"),
        SECURE_TEST(a_token_is_needed_here_too),
        SERVER_TEST(a_server_that_stops_says_that_it_is_going_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
