// A WebSocket client's frames, written out by hand from RFC 6455.

#pragma once

#include "buffer.h"

#include <stdbool.h>

// With the key and the answer of the RFC's own example.
#define WS_HEADERS                                                                                           \
    "Upgrade: websocket\r\nConnection: keep-alive, Upgrade\r\nSec-WebSocket-Version: 13\r\n"                 \
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
#define WS_REQUEST "GET /ws HTTP/1.1\r\nHost: localhost\r\n" WS_HEADERS "\r\n"
#define WS_ACCEPT "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"

// Of a frame's first byte.
enum { WS_MORE = 0, WS_BINARY = 2, WS_CLOSE = 8, WS_PING = 9, WS_PONG = 10, WS_FINAL = 0x80 };

// Appends a masked frame.
void ws_append(buffer *out, uint8_t first_byte, const void *payload, size_t size);

typedef struct {
    uint8_t first_byte;
    const uint8_t *payload;
    size_t payload_size, size;
} ws_frame;

// Returns false unless there is a whole frame from a server at the start.
bool ws_parse(const uint8_t *data, size_t size, ws_frame *found);
