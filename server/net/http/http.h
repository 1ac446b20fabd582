// As much HTTP as it takes to serve a page and to start a WebSocket: one request, with no body.

#pragma once

#include "buffer.h"

#include <stdbool.h>

enum { HTTP_MAX_HEAD = 16 << 10, HTTP_MAX_VALUE = 1024 }; // bytes

// A header that is absent is empty.
typedef struct {
    enum { HTTP_METHOD_GET, HTTP_METHOD_HEAD, HTTP_METHOD_OTHER } method;
    char path[HTTP_MAX_VALUE]; // without the query
    char host[HTTP_MAX_VALUE], origin[HTTP_MAX_VALUE];
    char upgrade[HTTP_MAX_VALUE], websocket_key[HTTP_MAX_VALUE], websocket_version[HTTP_MAX_VALUE];
    char authorization[HTTP_MAX_HEAD]; // A proxy may add a long one of its own.
    bool wants_upgrade;
    size_t size; // of the head; what follows belongs to the next protocol
} http_request;

typedef enum { HTTP_COMPLETE, HTTP_INCOMPLETE, HTTP_TOO_LARGE, HTTP_MALFORMED } http_status;

http_status http_parse(const uint8_t *data, size_t size, http_request *request);

// Appends the head of a response that will be followed by `size` bytes and the end of the connection.
// `status` is as in "200 OK", and each of `more_headers` ends in CR LF.
void http_write_head(buffer *out, const char *status, const char *type, size_t size,
                     const char *more_headers);

// Appends the response that starts a WebSocket, or returns false if the request does not ask for one
// properly.
bool http_write_upgrade(buffer *out, const http_request *request);
