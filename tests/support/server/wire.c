#include "wire.h"

#include "check.h"
#include "frame.h"
#include "json_map.h"
#include "message.h"
#include "pattern.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum { READ_SIZE = 16 << 10, MAX_TEXT = 8 << 10, PATIENCE_S = PATIENCE_MS / 1000 };

// Declares `text`, and fills it from the calling function's format and arguments.
#define FORMAT_INTO(text, format)                                                                            \
    char text[MAX_TEXT];                                                                                     \
    va_list arguments;                                                                                       \
    va_start(arguments, format);                                                                             \
    vsnprintf(text, sizeof text, format, arguments);                                                         \
    va_end(arguments)

void wire_open(wire *self, uint16_t port, int receive_buffer) {
    *self = (wire){.fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    struct timeval patience = {.tv_sec = PATIENCE_S};
    setsockopt(self->fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(self->fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(self->fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (receive_buffer)
        setsockopt(self->fd, SOL_SOCKET, SO_RCVBUF, &receive_buffer, sizeof receive_buffer);
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    require(connect(self->fd, (struct sockaddr *)&address, sizeof address) == 0, "%s", strerror(errno));
}

void wire_greet(wire *self) {
    self->client_id = wire_ask(self, "'hello': {'protocolVersion': 1}")->welcome->client_id;
}

void wire_close(wire *self) {
    if (self->fd >= 0)
        close(self->fd);
    buffer_free(&self->in);
    buffer_free(&self->out);
    arena_free(&self->memory);
    *self = (wire){.fd = -1};
}

static void queue(wire *self, const char *request) {
    json_t *json = pattern_parse(request);
    arena memory = {0};
    fault why;
    pb_client_message *message = json_map_read(&pb_client_message_descriptor, json, &memory, &why);
    require(message, "%s in %s", fault_describe(&why).text, request);
    message->seq = ++self->seq;
    frame_append(&self->out, &message->base);
    arena_free(&memory);
    json_decref(json);
}

uint32_t wire_queue(wire *self, const char *request, ...) {
    FORMAT_INTO(text, request);
    queue(self, text);
    return self->seq;
}

uint32_t wire_send(wire *self, const char *request, ...) {
    FORMAT_INTO(text, request);
    return wire_send_text(self, text);
}

uint32_t wire_send_text(wire *self, const char *request) {
    queue(self, request);
    wire_write(self, self->out.data, self->out.size);
    self->out.size = 0;
    return self->seq;
}

void wire_write(const wire *self, const void *bytes, size_t size) {
    require(send(self->fd, bytes, size, MSG_NOSIGNAL) == (ssize_t)size, "send: %s", strerror(errno));
}

void wire_write_frame(const wire *self, const void *payload, size_t size) {
    buffer framed = {0};
    frame_append_varint(&framed, size);
    buffer_append(&framed, payload, size);
    wire_write(self, framed.data, framed.size);
    buffer_free(&framed);
}

// A server that closes with requests unread ends it with a reset.
bool wire_receive(wire *self) {
    ssize_t size = recv(self->fd, buffer_reserve(&self->in, READ_SIZE), READ_SIZE, 0);
    require(size >= 0 || errno == ECONNRESET, "recv: %s", strerror(errno));
    self->in.size += size > 0 ? (size_t)size : 0;
    return size > 0;
}

static const pb_server_message *next_frame(wire *self) {
    frame next;
    while (frame_parse(self->in.data, self->in.size, FRAME_MAX_RESPONSE, &next) != FRAME_COMPLETE)
        require(wire_receive(self), "the server closed the connection");
    arena_reset(&self->memory);
    const pb_server_message *message =
        message_decode(&pb_server_message_descriptor, next.payload, next.payload_size, &self->memory);
    require(message, "the server sent a frame that is not a ServerMessage");
    self->bytes_read += next.size;
    buffer_consume(&self->in, next.size);
    return message;
}

const pb_server_message *wire_next(wire *self) {
    for (time_t began = time(NULL);;) {
        const pb_server_message *message = next_frame(self);
        if (message->kind_case != PB_SERVER_MESSAGE_KIND_HEARTBEAT || self->mute)
            return message;
        require(time(NULL) - began < PATIENCE_S, "only heartbeats have come");
        send(self->fd, "\x02\x3a\x00", 3, MSG_NOSIGNAL); // {"heartbeat": {}}
    }
}

// A running world never falls silent, so a search needs a deadline of its own.
static const pb_server_message *next_in_search(wire *self, time_t began) {
    require(time(NULL) - began < PATIENCE_S, "the message that is awaited has not come");
    return wire_next(self);
}

const pb_server_message *wire_expect(wire *self, const char *pattern, ...) {
    FORMAT_INTO(text, pattern);
    const pb_server_message *message = wire_next(self);
    pattern_require(text, json_map_write(&message->base));
    return message;
}

const pb_server_message *wire_await(wire *self, const char *pattern, ...) {
    FORMAT_INTO(text, pattern);
    json_t *wanted = pattern_parse(text);
    const pb_server_message *message;
    bool found;
    time_t began = time(NULL);
    do {
        message = next_in_search(self, began);
        json_t *json = json_map_write(&message->base);
        found = pattern_matches(wanted, json);
        json_decref(json);
    } while (!found);
    json_decref(wanted);
    return message;
}

const pb_server_message *wire_answer(wire *self, uint32_t seq) {
    for (time_t began = time(NULL);;) {
        const pb_server_message *message = next_in_search(self, began);
        if (message->seq == seq || message->kind_case == PB_SERVER_MESSAGE_KIND_GOODBYE)
            return message;
    }
}

const pb_reply *wire_reply(wire *self, uint32_t seq) {
    const pb_server_message *answer = wire_answer(self, seq);
    require(answer->kind_case == PB_SERVER_MESSAGE_KIND_REPLY, "request %u failed: %s: %s", seq,
            answer->error->path, answer->error->message);
    return answer->reply;
}

const pb_reply *wire_ask(wire *self, const char *request, ...) {
    FORMAT_INTO(text, request);
    return wire_reply(self, wire_send(self, "%s", text));
}

void wire_refused(wire *self, const char *request, const char *code, const char *path) {
    assert_matches(wire_answer(self, wire_send(self, "%s", request)), "'error': {'code': '%s', 'path': '%s'}",
                   code, path);
}

void wire_await_goodbye(wire *self, const char *code) {
    assert_matches(wire_await(self, "'goodbye': {}")->goodbye, "'code': '%s'", code);
    wire_expect_end(self);
}

void wire_expect_end(wire *self) {
    require(self->in.size == 0 && !wire_receive(self), "the server sent more");
}

void assert_matches(const void *message, const char *pattern, ...) {
    FORMAT_INTO(text, pattern);
    pattern_require(text, json_map_write(message));
}
