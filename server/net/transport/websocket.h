// WebSocket as a filter of bytes: messages on the outside, and Detent's own frames on the inside.

#pragma once

#include "buffer.h"

#include <stdbool.h>

typedef struct websocket websocket;

websocket *websocket_accept(void);
void websocket_free(websocket *self); // which may be null

// Takes bytes from the peer, and appends a frame for each message that they complete. Returns false once the
// peer has closed or broken the rules; the answer to that is then waiting to be sent.
bool websocket_receive(websocket *self, const uint8_t *bytes, size_t size, buffer *frames);

// The least that the message on its way in will come to. Nothing is set aside for it until it comes.
uint64_t websocket_incoming_size(const websocket *self);
bool websocket_is_mid_message(const websocket *self);

// Counts the pings and fragments since the last call, which cost as much to read as messages do.
unsigned websocket_take_extras(websocket *self);

// Takes frames, cut anywhere, and appends messages. Pongs and the closing go between them, so call it even
// with no bytes while there are answers. After the closing, it drops what it is given.
void websocket_send(websocket *self, const uint8_t *frames, size_t size, buffer *out);
size_t websocket_answers_size(const websocket *self);

// The codes are those of RFC 6455.
enum {
    WEBSOCKET_NORMAL = 1000,
    WEBSOCKET_GOING_AWAY = 1001,
    WEBSOCKET_POLICY = 1008,
    WEBSOCKET_TOO_BIG = 1009
};
void websocket_close(websocket *self, uint16_t code);
