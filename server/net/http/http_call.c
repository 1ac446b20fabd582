#include "http_call.h"

#include "alloc.h"
#include "buffer.h"

#include <http_parser.h>
#include <string.h>

enum { READ_SIZE = 4096 };

// Outlives its call for as long as libuv takes to close the handles.
typedef struct http_attempt {
    http_call *call; // null once it has ended
    uv_tcp_t socket;
    uv_timer_t deadline;
    unsigned open_handles;
    uv_connect_t connecting;
    uv_write_t writing;
    http_parser parser;
    bool complete;
    fault failure; // if it has a message
    buffer request, line;
    char input[READ_SIZE];
} http_attempt;

static void on_closed(uv_handle_t *handle) {
    http_attempt *self = handle->data;
    if (--self->open_handles > 0)
        return;
    buffer_free(&self->request);
    buffer_free(&self->line);
    free(self);
}

void http_call_cancel(http_call *self) {
    if (!self->attempt)
        return;
    uv_close((uv_handle_t *)&self->attempt->socket, on_closed);
    uv_close((uv_handle_t *)&self->attempt->deadline, on_closed);
    self->attempt->call = NULL;
    self->attempt = NULL;
}

// The first failure is the cause of any others.
static void note_failure(http_attempt *self, const char *reason) {
    if (!self->failure.message[0])
        fault_set(&self->failure, PB_ERROR_CODE_UNSPECIFIED, "", "%s", reason);
}

static void end(http_attempt *self, const char *reason) {
    http_call *call = self->call;
    if (!call)
        return;
    if (reason)
        note_failure(self, reason);
    http_call_cancel(call);
    call->on_end(call, reason ? &self->failure : NULL);
}

static int on_head(http_parser *parser) {
    if (parser->status_code / 100 == 2)
        return 0;
    fault_set(&CONTAINER_OF(parser, http_attempt, parser)->failure, PB_ERROR_CODE_UNSPECIFIED, "",
              "the status is %u", (unsigned)parser->status_code);
    return -1;
}

// Lines and chunks need not end in the same places.
static int on_body(http_parser *parser, const char *data, size_t size) {
    http_attempt *self = CONTAINER_OF(parser, http_attempt, parser);
    for (const char *stop = data + size; self->call->on_line && data < stop;) {
        const char *newline = memchr(data, '\n', (size_t)(stop - data)), *next = newline ? newline + 1 : stop;
        buffer_append(&self->line, data, (size_t)(next - data));
        data = next;
        if (self->line.size > HTTP_CALL_MAX_LINE) {
            note_failure(self, "a line of the response is too long");
            return -1;
        }
        if (!newline)
            break;
        uv_timer_stop(&self->deadline);
        if (!self->call->on_line(self->call, (char *)self->line.data, self->line.size - 1, &self->failure))
            return -1;
        self->line.size = 0;
    }
    return 0;
}

static int on_complete(http_parser *parser) {
    CONTAINER_OF(parser, http_attempt, parser)->complete = true;
    return -1; // Nothing more is to be parsed.
}

static void on_allocate(uv_handle_t *socket, size_t suggested, uv_buf_t *room) {
    (void)suggested;
    *room = uv_buf_init(CONTAINER_OF(socket, http_attempt, socket)->input, READ_SIZE);
}

static void on_read(uv_stream_t *socket, ssize_t size, const uv_buf_t *room) {
    static const http_parser_settings settings = {
        .on_headers_complete = on_head, .on_body = on_body, .on_message_complete = on_complete};
    http_attempt *self = CONTAINER_OF(socket, http_attempt, socket);
    if (size > 0 || size == UV_EOF) // To the parser, no bytes mean the end.
        http_parser_execute(&self->parser, &settings, room->base, size > 0 ? (size_t)size : 0);
    if (self->complete)
        end(self, NULL);
    else if (size < 0)
        end(self, size == UV_EOF ? "the connection closed early" : uv_strerror((int)size));
    else if (self->parser.http_errno != HPE_OK)
        end(self, "the response is not HTTP");
}

static void on_written(uv_write_t *writing, int error) {
    if (error)
        end(CONTAINER_OF(writing, http_attempt, writing), uv_strerror(error));
}

static void on_connected(uv_connect_t *connecting, int error) {
    http_attempt *self = CONTAINER_OF(connecting, http_attempt, connecting);
    uv_stream_t *socket = (uv_stream_t *)&self->socket;
    uv_buf_t request = uv_buf_init((char *)self->request.data, (unsigned)self->request.size);
    if (!error)
        error = uv_write(&self->writing, socket, &request, 1, on_written);
    if (!error)
        error = uv_read_start(socket, on_allocate, on_read);
    if (error)
        end(self, uv_strerror(error));
}

static void on_deadline(uv_timer_t *deadline) {
    end(CONTAINER_OF(deadline, http_attempt, deadline), "there was no answer in time");
}

void http_call_start(http_call *self, loop *home, const endpoint *peer, uint64_t timeout_ms) {
    http_attempt *attempt = self->attempt = alloc(sizeof *attempt);
    attempt->call = self;
    const char *body = self->json ? self->json : "";
    buffer_print(&attempt->request,
                 "%s %s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %zu\r\n"
                 "Connection: close\r\n\r\n%s",
                 self->method, self->path, endpoint_describe(peer).text, strlen(body), body);
    http_parser_init(&attempt->parser, HTTP_RESPONSE);
    uv_tcp_init(&home->uv, &attempt->socket);
    uv_timer_init(&home->uv, &attempt->deadline);
    attempt->socket.data = attempt->deadline.data = attempt;
    attempt->open_handles = 2;
    int error = uv_tcp_connect(&attempt->connecting, &attempt->socket, &peer->any, on_connected);
    if (error)
        note_failure(attempt, uv_strerror(error));
    uv_timer_start(&attempt->deadline, on_deadline, error ? 0 : timeout_ms, 0);
}
