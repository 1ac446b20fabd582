// Bytes as they really arrive: in pieces, cut short or wrong.

#include "frame.h"
#include "test_server.h"

#include <sys/socket.h>

// A string literal as a pointer and a size, without its NUL.
#define BYTES(literal) literal, sizeof(literal) - 1

// Queues a session that crosses threads and has a frame with a length of two bytes.
static void queue_session(wire *client) {
    wire_queue(client, "'hello': {'protocolVersion': 1}");
    wire_queue(client, "'world': 'yard', 'join': {}");
    wire_queue(client, "'atTick': 9, 'spawn': {'type': 'static', 'userData': '%0130d'}", 0);
    wire_queue(client, "'ping': {'clientTime': 42}");
}

static void expect_session(wire *client) {
    wire_expect(client, "'seq': 1, 'reply': {'welcome': {}}");
    wire_expect(client, "'snapshot': {'full': true}");
    wire_expect(client, "'seq': 2, 'reply': {'joined': {}}");
    wire_expect(client, "'seq': 3, 'reply': {'tick': 9}");
    wire_expect(client, "'seq': 4, 'reply': {'pong': {'clientTime': 42}}");
}

// A round trip through both threads gives the server its turn to read this piece by itself.
static void write_piece(test_server *test, const wire *client, size_t from, size_t to) {
    wire_write(client, client->out.data + from, to - from);
    wire_ask(test->backend, "'world': 'yard', 'ping': {}");
}

static void a_session_can_be_split_at_any_byte(void **state) {
    for (size_t cut = 1, size = SIZE_MAX; cut < size; cut++) {
        wire *client = test_server_open(*state, 0);
        queue_session(client);
        size = client->out.size;
        write_piece(*state, client, 0, cut);
        write_piece(*state, client, cut, size);
        expect_session(client);
        wire_close(client);
    }
}

static void a_session_can_come_one_byte_at_a_time(void **state) {
    wire *client = test_server_open(*state, 0);
    queue_session(client);
    for (size_t i = 0; i < client->out.size; i++)
        write_piece(*state, client, i, i + 1);
    expect_session(client);
}

static void a_client_that_has_stopped_sending_still_gets_its_answers(void **state) {
    wire *client = test_server_open(*state, 0);
    queue_session(client);
    uint32_t step = wire_send(client, "'step': {'ticks': 1000}");
    assert_int_equal(shutdown(client->fd, SHUT_WR), 0);
    expect_session(client);
    assert_int_equal(wire_reply(client, step)->tick, 1000);
    wire_expect_end(client);
}

static void expect_only_this_closed(test_server *test, const void *bytes, size_t size, const char *code) {
    wire *bystander = test_server_join(test, "yard", ""), *culprit = test_server_join(test, "yard", "");
    wire_write(culprit, bytes, size);
    wire_await_goodbye(culprit, code);
    wire_ask(bystander, "'step': {}");
}

static void an_oversized_frame_is_known_by_its_length(void **state) {
    buffer length = {0};
    frame_append_varint(&length, FRAME_MAX_REQUEST + 1);
    expect_only_this_closed(*state, length.data, length.size, "frameTooLarge");
    buffer_free(&length);
}

static void a_stranger_may_not_start_with_a_large_frame(void **state) {
    wire *stranger = test_server_open(*state, 0);
    wire_write(stranger, BYTES("\x80\x80\x04")); // 64 KiB
    wire_await_goodbye(stranger, "frameTooLarge");
}

static void a_malformed_frame_closes_only_its_connection(void **state) {
    expect_only_this_closed(*state, BYTES("\x80\x80\x80\x80\x80\x01"), "malformedFrame"); // an endless length
    expect_only_this_closed(*state, BYTES("\x02\x2a\x7f"), "malformedFrame"); // a field that overruns it
}

// Makes the buffer the value of a field.
static void enclose(buffer *contents, uint32_t field) {
    buffer outer = {0};
    frame_append_varint(&outer, field << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
    frame_append_varint(&outer, contents->size);
    buffer_append(&outer, contents->data, contents->size);
    buffer_free(contents);
    *contents = outer;
}

static void a_frame_that_would_swell_when_decoded_closes_only_its_connection(void **state) {
    buffer message = {0}, framed = {0};
    for (int i = 0; i < 100000; i++)
        buffer_append(&message, BYTES("\x22\x00")); // an empty entry of Scene.bodies
    enclose(&message, PB_CREATE_WORLD_SOURCE_SCENE);
    enclose(&message, PB_CLIENT_MESSAGE_REQUEST_CREATE_WORLD);
    frame_append_varint(&framed, message.size);
    buffer_append(&framed, message.data, message.size);
    expect_only_this_closed(*state, framed.data, framed.size, "frameTooLarge");
    buffer_free(&message);
    buffer_free(&framed);
}

static void an_unfinished_frame_times_out_but_silence_does_not(void **state) {
    expect_only_this_closed(*state, BYTES("\x10\x08"), "timeout");
}

static void a_client_that_never_says_hello_times_out(void **state) {
    test_server *test = *state;
    wire *silent = test_server_open(test, 0), *halting = test_server_open(test, 0);
    wire_write(halting, BYTES("\x04\x22"));
    wire_await_goodbye(silent, "timeout");
    wire_await_goodbye(halting, "timeout");
    wire_ask(test->backend, "'ping': {}");
}

static void what_protobuf_lets_through_is_refused_by_name(void **state) {
    static const struct {
        const char *payload;
        size_t size;
        const char *code, *path, *message;
    } cases[] = {
        {BYTES("\x9a\x06\x00"), "unsupported", "", "field 99 of ClientMessage"},
        {BYTES("\x2a\x02\x78\x01"), "unsupported", "ping", "field 15 of Ping"},
        {BYTES("\x5a\x02\x10\x09"), "unsupported", "clearTargets.target", "value 9"},
        {BYTES("\x12\x01\xff\x2a\x00"), "invalidArgument", "world", "UTF-8"},
        {BYTES("\x4a\x09\x11\0\0\0\0\0\0\xf8\x7f"), "invalidArgument", "setTargetAngle.angle", "nan"},
    };
    wire *member = test_server_join(*state, "yard", "");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        wire_write_frame(member, cases[i].payload, cases[i].size);
        const pb_server_message *answer =
            wire_expect(member, "'error': {'code': '%s', 'path': '%s'}", cases[i].code, cases[i].path);
        assert_contains(answer->error->message, cases[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(a_session_can_be_split_at_any_byte),
        SERVER_TEST(a_session_can_come_one_byte_at_a_time),
        SERVER_TEST(a_client_that_has_stopped_sending_still_gets_its_answers),
        SERVER_TEST(an_oversized_frame_is_known_by_its_length),
        SERVER_TEST(a_stranger_may_not_start_with_a_large_frame),
        SERVER_TEST(a_malformed_frame_closes_only_its_connection),
        SERVER_TEST(a_frame_that_would_swell_when_decoded_closes_only_its_connection),
        SERVER_TEST_WITH(an_unfinished_frame_times_out_but_silence_does_not, "--frame-timeout", "0.2"),
        SERVER_TEST_WITH(a_client_that_never_says_hello_times_out, "--handshake-timeout", "1"),
        SERVER_TEST(what_protobuf_lets_through_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
