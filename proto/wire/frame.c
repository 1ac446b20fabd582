#include "frame.h"

enum { MAX_LENGTH_BYTES = 5 }; // enough for 32 bits

frame_status frame_parse(const uint8_t *data, size_t size, size_t max_payload, frame *found) {
    uint64_t length = 0;
    for (size_t i = 0; i < MAX_LENGTH_BYTES; i++) {
        if (i == size)
            return FRAME_INCOMPLETE;
        length |= (uint64_t)(data[i] & 0x7f) << (7 * i);
        if (data[i] & 0x80)
            continue;
        *found =
            (frame){.payload = data + i + 1, .payload_size = (size_t)length, .size = i + 1 + (size_t)length};
        if (length > max_payload)
            return FRAME_TOO_LARGE;
        return found->size <= size ? FRAME_COMPLETE : FRAME_INCOMPLETE;
    }
    return FRAME_MALFORMED;
}

void frame_append(buffer *out, const ProtobufCMessage *message) {
    size_t size = protobuf_c_message_get_packed_size(message);
    frame_append_varint(out, size);
    out->size += protobuf_c_message_pack(message, buffer_reserve(out, size));
}

void frame_append_varint(buffer *out, uint64_t value) {
    size_t size = frame_varint_size(value);
    uint8_t *bytes = buffer_reserve(out, size);
    for (size_t i = 0; i < size; i++, value >>= 7)
        bytes[i] = (uint8_t)((value & 0x7f) | (i + 1 < size ? 0x80 : 0));
    out->size += size;
}

static uint32_t tag_of(uint32_t field) {
    return field << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
}

void frame_begin_field(buffer *out, uint32_t field, size_t size) {
    frame_append_varint(out, tag_of(field));
    frame_append_varint(out, size);
}

void frame_append_field(buffer *out, uint32_t field, const uint8_t *bytes, size_t size) {
    frame_begin_field(out, field, size);
    buffer_append(out, bytes, size);
}

size_t frame_field_size(uint32_t field, size_t size) {
    return frame_varint_size(tag_of(field)) + frame_varint_size(size) + size;
}

size_t frame_varint_size(uint64_t value) {
    size_t size = 1;
    while (value >>= 7)
        size++;
    return size;
}
