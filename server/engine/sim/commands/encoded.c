#include "encoded.h"

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

enum { INFO_BODY = 2 }; // a field's number

static bool read_varint(const buffer *bytes, size_t *at, size_t end, uint64_t *value) {
    *value = 0;
    for (unsigned shift = 0; shift < 64 && *at < end; shift += 7) {
        uint8_t byte = bytes->data[(*at)++];
        *value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

encoded_field encoded_field_at(const buffer *bytes, size_t start, size_t end) {
    size_t at = start;
    uint64_t tag, size = 0;
    bool sound = read_varint(bytes, &at, end, &tag);
    size_t length = at;
    if ((tag & 7) == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
        sound &= read_varint(bytes, &at, end, &size);
    else if ((tag & 7) == PROTOBUF_C_WIRE_TYPE_VARINT)
        sound &= read_varint(bytes, &at, end, &(uint64_t){0});
    else
        size = (tag & 7) == PROTOBUF_C_WIRE_TYPE_64BIT ? 8 : 4;
    return sound && size <= end - at ? (encoded_field){tag >> 3, start, length, at, at + (size_t)size}
                                     : (encoded_field){0, start, start, start, end};
}

encoded_field encoded_body_in(const buffer *description) {
    encoded_field found = {0};
    while (found.number != INFO_BODY && found.end < description->size)
        found = encoded_field_at(description, found.end, description->size);
    return found;
}
