#include "sidecar.h"

#include "pattern.h"

#include <errno.h>
#include <http_parser.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

static const struct {
    enum http_method method;
    const char *path, *body, *next_state;
} routes[ROUTE_COUNT] = {
    [ROUTE_WATCH] = {HTTP_GET, "/watch/gameserver", "", NULL},
    [ROUTE_READY] = {HTTP_POST, "/ready", "{}", "RequestReady"},
    [ROUTE_HEALTH] = {HTTP_POST, "/health", "{}", NULL},
    [ROUTE_RESERVE] = {HTTP_POST, "/reserve", "{\"seconds\":\"0\"}", "Reserved"},
    [ROUTE_SHUTDOWN] = {HTTP_POST, "/shutdown", "{}", "Shutdown"},
};

void sidecar_open(sidecar *self) {
    *self = (sidecar){.listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), .stream = -1};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    require(bind(self->listener, (struct sockaddr *)&address, sizeof address) == 0 &&
                getsockname(self->listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0,
            "%s", strerror(errno));
    self->port = ntohs(address.sin_port);
    char port[8];
    snprintf(port, sizeof port, "%u", self->port);
    setenv("AGONES_SDK_HTTP_PORT", port, true);
    self->resource = pattern_parse(
        "'object_meta': {'name': 'detent-x7k2p', 'namespace': 'default', 'generation': '1',"
        "  'annotations': {'agones.dev/sdk-version': '1.56.0'}, 'labels': {'agones.dev/fleet': 'detent'}},"
        "'status': {'state': 'Scheduled', 'address': '127.0.0.1', 'players': null,"
        "  'ports': [{'name': 'default', 'port': 7777}]}");
}

void sidecar_listen(sidecar *self) {
    assert_int_equal(listen(self->listener, SOMAXCONN), 0);
}

static void close_stream(sidecar *self) {
    if (self->stream >= 0)
        close(self->stream);
    self->stream = -1;
}

void sidecar_close(sidecar *self) {
    unsetenv("AGONES_SDK_HTTP_PORT");
    close_stream(self);
    close(self->listener);
    json_decref(self->resource);
}

// The server may have hung up, and that is no failure.
static void say(int fd, const char *data, size_t size) {
    send(fd, data, size, MSG_NOSIGNAL);
}

void sidecar_send_chunk(const sidecar *self, const char *data, size_t size) {
    char head[32];
    say(self->stream, head, (size_t)snprintf(head, sizeof head, "%zx\r\n", size));
    say(self->stream, data, size);
    say(self->stream, "\r\n", 2);
}

// In pieces, as nothing promises a chunk for each line.
static void publish(const sidecar *self) {
    if (self->stream < 0)
        return;
    json_t *message = json_pack("{sO}", "result", self->resource);
    char *line = json_dumps(message, JSON_COMPACT);
    size_t size = strlen(line);
    sidecar_send_chunk(self, line, size / 2);
    sidecar_send_chunk(self, line + size / 2, size - size / 2);
    sidecar_send_chunk(self, "\n", 1);
    free(line);
    json_decref(message);
}

void sidecar_set_state(sidecar *self, const char *state) {
    json_object_set_new(json_object_get(self->resource, "status"), "state", json_string(state));
    publish(self);
}

void sidecar_allocate(sidecar *self, const char *annotations, ...) {
    char *members;
    va_list arguments;
    va_start(arguments, annotations);
    require(vasprintf(&members, annotations, arguments) >= 0, "out of memory");
    va_end(arguments);
    json_t *all = json_object_get(json_object_get(self->resource, "object_meta"), "annotations");
    json_object_update_new(all, pattern_parse(members));
    json_object_set_new(all, "agones.dev/last-allocated",
                        json_sprintf("2026-01-01T00:00:00.%09uZ", ++self->allocations));
    free(members);
    sidecar_set_state(self, "Allocated");
}

typedef struct {
    char path[64], body[64];
    bool complete;
} request;

static void append(char text[64], const char *more, size_t size) {
    size_t length = strlen(text);
    snprintf(text + length, 64 - length, "%.*s", (int)size, more);
}

static int on_url(http_parser *parser, const char *text, size_t size) {
    append(((request *)parser->data)->path, text, size);
    return 0;
}

static int on_body(http_parser *parser, const char *text, size_t size) {
    append(((request *)parser->data)->body, text, size);
    return 0;
}

static int on_complete(http_parser *parser) {
    ((request *)parser->data)->complete = true;
    return 0;
}

static bool is_readable(int fd, int timeout_ms) {
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, timeout_ms) == 1;
}

// Returns ROUTE_COUNT if the server hung up first.
static route read_request(int fd) {
    static const http_parser_settings settings = {
        .on_url = on_url, .on_body = on_body, .on_message_complete = on_complete};
    request got = {0};
    http_parser parser = {.data = &got};
    http_parser_init(&parser, HTTP_REQUEST);
    while (!got.complete) {
        char bytes[1024];
        require(is_readable(fd, PATIENCE_MS), "the request for \"%s\" has no end", got.path);
        ssize_t size = read(fd, bytes, sizeof bytes);
        if (size <= 0)
            return ROUTE_COUNT;
        http_parser_execute(&parser, &settings, bytes, (size_t)size);
        require(parser.http_errno == HPE_OK, "not HTTP: %.*s", (int)size, bytes);
    }
    route found = 0;
    while (found < ROUTE_COUNT && strcmp(routes[found].path, got.path) != 0)
        found++;
    require(found < ROUTE_COUNT, "there is no route %s", got.path);
    assert_int_equal(parser.method, routes[found].method);
    assert_string_equal(got.body, routes[found].body);
    return found;
}

static void begin_stream(sidecar *self, int fd) {
    static const char head[] =
        "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nTransfer-Encoding: chunked\r\n\r\n";
    close_stream(self);
    self->stream = fd;
    say(fd, head, strlen(head));
    publish(self);
}

static void answer(sidecar *self, int fd, route asked) {
    const char *text = "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: 2\r\n\r\n{}";
    text = self->answers[asked] ? self->answers[asked] : text;
    say(fd, text, strlen(text));
    close(fd);
    if (self->answers[asked] || self->forgetful || !routes[asked].next_state)
        return;
    sidecar_set_state(self, routes[asked].next_state);
    if (asked == ROUTE_READY) // Agones's controller takes this step.
        sidecar_set_state(self, "Ready");
}

static void serve_one(sidecar *self) {
    int fd = accept4(self->listener, NULL, NULL, SOCK_CLOEXEC);
    require(fd >= 0, "accept: %s", strerror(errno));
    route asked = read_request(fd);
    if (asked == ROUTE_COUNT) {
        close(fd);
        return;
    }
    self->requests[asked]++;
    if (asked == ROUTE_WATCH && !self->answers[asked])
        begin_stream(self, fd);
    else
        answer(self, fd, asked);
}

void sidecar_await(sidecar *self, route wanted) {
    time_t began = time(NULL);
    for (unsigned before = self->requests[wanted]; self->requests[wanted] == before; serve_one(self))
        require(time(NULL) - began < PATIENCE_MS / 1000 && is_readable(self->listener, PATIENCE_MS),
                "no request for %s came", routes[wanted].path);
}

void sidecar_catch_up(sidecar *self) {
    while (is_readable(self->listener, 0))
        serve_one(self);
}

void sidecar_drop_stream(sidecar *self) {
    close_stream(self);
    sidecar_await(self, ROUTE_WATCH);
}
