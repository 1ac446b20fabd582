// Framing: a varint length, then that many bytes of one message.

#pragma once

#include "buffer.h"

#include <protobuf-c/protobuf-c.h>

enum {
    FRAME_MAX_REQUEST = 4 << 20,   // bytes of one ClientMessage
    FRAME_MAX_LOAD = 64 << 20,     // bytes of one that carries a checkpoint, if --max-frame is at its highest
    FRAME_MAX_RESPONSE = 64 << 20, // bytes of one ServerMessage
};

typedef enum { FRAME_COMPLETE, FRAME_INCOMPLETE, FRAME_TOO_LARGE, FRAME_MALFORMED } frame_status;

typedef struct {
    const uint8_t *payload;
    size_t payload_size; // also set for FRAME_TOO_LARGE
    size_t size;         // with the length in front
} frame;

// Looks for a frame at the start of `data`. An oversized one is known from its length alone.
frame_status frame_parse(const uint8_t *data, size_t size, size_t max_payload, frame *found);

void frame_append(buffer *out, const ProtobufCMessage *message);

// For building a message from parts that are already encoded.
void frame_append_varint(buffer *out, uint64_t value);
void frame_append_field(buffer *out, uint32_t field, const uint8_t *bytes, size_t size);
void frame_begin_field(buffer *out, uint32_t field, size_t size); // Append that many bytes next.
size_t frame_field_size(uint32_t field, size_t size);             // with its tag and length
size_t frame_varint_size(uint64_t value);
