#include "http.h"

#include "alloc.h"
#include "base64.h"

#include <http_parser.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define FIELD(name) offsetof(http_request, name), sizeof((http_request *)0)->name

static const struct header {
    const char *name;
    size_t offset, capacity;
} headers[] = {
    {"Host", FIELD(host)},
    {"Origin", FIELD(origin)},
    {"Authorization", FIELD(authorization)},
    {"Upgrade", FIELD(upgrade)},
    {"Sec-WebSocket-Key", FIELD(websocket_key)},
    {"Sec-WebSocket-Version", FIELD(websocket_version)},
};

// The parser is given a whole head at once, so each name and value comes in one piece.
typedef struct {
    http_request *request;
    const struct header *wanted; // that the next value belongs to, or null if nobody wants it
    bool complete;
} reading;

// A header that comes twice could be read two ways, and is refused.
static int store(char *out, size_t capacity, const char *text, size_t size) {
    while (size > 0 && (text[size - 1] == ' ' || text[size - 1] == '\t'))
        size--;
    if (out[0] || size >= capacity || memchr(text, '\0', size))
        return 1;
    memcpy(out, text, size);
    return 0;
}

static int on_url(http_parser *parser, const char *text, size_t size) {
    const char *query = memchr(text, '?', size);
    return store(((reading *)parser->data)->request->path, HTTP_MAX_VALUE, text,
                 query ? (size_t)(query - text) : size);
}

static int on_header_field(http_parser *parser, const char *text, size_t size) {
    reading *self = parser->data;
    self->wanted = NULL;
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        if (size == strlen(headers[i].name) && strncasecmp(text, headers[i].name, size) == 0)
            self->wanted = &headers[i];
    }
    return 0;
}

static int on_header_value(http_parser *parser, const char *text, size_t size) {
    const reading *self = parser->data;
    return self->wanted
               ? store((char *)self->request + self->wanted->offset, self->wanted->capacity, text, size)
               : 0;
}

static int on_headers_complete(http_parser *parser) {
    reading *self = parser->data;
    self->complete = true;
    self->request->wants_upgrade = parser->upgrade && parser->http_major == 1 && parser->http_minor >= 1;
    self->request->method = parser->method == HTTP_GET    ? HTTP_METHOD_GET
                            : parser->method == HTTP_HEAD ? HTTP_METHOD_HEAD
                                                          : HTTP_METHOD_OTHER;
    return 2; // Nothing more is to be parsed.
}

// Returns the size of the head, or 0 if its end has not come. People who type a request leave out the CRs.
static size_t measure_head(const uint8_t *data, size_t size) {
    const uint8_t *proper = memmem(data, size, "\n\r\n", 3), *bare = memmem(data, size, "\n\n", 2);
    return bare && (!proper || bare < proper) ? (size_t)(bare - data) + 2
           : proper                           ? (size_t)(proper - data) + 3
                                              : 0;
}

http_status http_parse(const uint8_t *data, size_t size, http_request *request) {
    size_t head = measure_head(data, size < HTTP_MAX_HEAD ? size : HTTP_MAX_HEAD);
    if (head == 0)
        return size < HTTP_MAX_HEAD ? HTTP_INCOMPLETE : HTTP_TOO_LARGE;

    static const http_parser_settings settings = {.on_url = on_url,
                                                  .on_header_field = on_header_field,
                                                  .on_header_value = on_header_value,
                                                  .on_headers_complete = on_headers_complete};
    *request = (http_request){.size = head};
    reading state = {.request = request};
    http_parser parser;
    http_parser_init(&parser, HTTP_REQUEST);
    parser.data = &state;
    http_parser_execute(&parser, &settings, (const char *)data, head);
    return state.complete && parser.http_errno == HPE_OK ? HTTP_COMPLETE : HTTP_MALFORMED;
}

void http_write_head(buffer *out, const char *status, const char *type, size_t size,
                     const char *more_headers) {
    buffer_print(
        out,
        "HTTP/1.1 %s\r\nContent-Type: %s; charset=utf-8\r\nContent-Length: %zu\r\nConnection: close\r\n"
        "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n%s\r\n",
        status, type, size, more_headers);
}

bool http_write_upgrade(buffer *out, const http_request *request) {
    const size_t nonce_size = 16;
    uint8_t nonce[HTTP_MAX_VALUE], digest[SHA_DIGEST_LENGTH];
    size_t size;
    if (request->method != HTTP_METHOD_GET || !request->wants_upgrade ||
        strcasecmp(request->upgrade, "websocket") != 0 || strcmp(request->websocket_version, "13") != 0 ||
        !base64_decode(request->websocket_key, nonce, &size) || size != nonce_size)
        return false;
    char proof[HTTP_MAX_VALUE + 64]; // RFC 6455 gives the suffix.
    snprintf(proof, sizeof proof, "%s258EAFA5-E914-47DA-95CA-C5AB0DC85B11", request->websocket_key);
    SHA1((const uint8_t *)proof, strlen(proof), digest);
    buffer_append_text(out,
                       "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                       "Sec-WebSocket-Accept: ");
    base64_encode(out, digest, sizeof digest);
    buffer_append_text(out, "\r\n\r\n");
    return true;
}
