// A description is a BodyInfo that this server encoded, so it is well formed and its shapes are adjacent.

#include "excerpt.h"

#include "frame.h"

enum { INFO_BODY = 2, BODY_SHAPES = 7 }; // field numbers

// A field's offsets: of its tag, its length, its content and what follows.
typedef struct {
    uint64_t number;
    size_t start, length, content, end;
} field;

static uint64_t read_varint(const uint8_t *bytes, size_t *at) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = bytes[(*at)++];
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
}

static field field_at(const uint8_t *bytes, size_t start) {
    size_t at = start;
    uint64_t tag = read_varint(bytes, &at), type = tag & 7, size = 0;
    size_t length = at;
    if (type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
        size = read_varint(bytes, &at);
    else if (type == PROTOBUF_C_WIRE_TYPE_VARINT)
        read_varint(bytes, &at);
    else
        size = type == PROTOBUF_C_WIRE_TYPE_64BIT ? 8 : 4;
    return (field){tag >> 3, start, length, at, at + (size_t)size};
}

static field find_body(const buffer *description) {
    field found = field_at(description->data, 0);
    while (found.number != INFO_BODY)
        found = field_at(description->data, found.end);
    return found;
}

excerpt_place excerpt_find(const buffer *description, size_t shape) {
    excerpt_place place = {0};
    field body = find_body(description);
    for (size_t at = body.content; at < body.end;) {
        field each = field_at(description->data, at);
        at = each.end;
        if (each.number != BODY_SHAPES)
            continue;
        if (place.count == 0)
            place.first = place.start = place.end = each.start;
        if (place.count++ == shape) {
            place.start = each.start;
            place.end = each.end;
        }
        place.last = each.end;
    }
    return place;
}

static void append_part(buffer *out, const buffer *from, size_t start, size_t end) {
    buffer_append(out, from->data + start, end - start);
}

// Copies a description up to its shapes, for new ones of that size to follow.
static buffer begin_copy(const buffer *from, excerpt_place place, size_t shapes_size) {
    buffer out = {0};
    field body = find_body(from);
    append_part(&out, from, 0, body.length);
    frame_append_varint(&out, body.end - body.content - (place.last - place.first) + shapes_size);
    append_part(&out, from, body.content, place.first);
    return out;
}

buffer excerpt_cut(const buffer *description, excerpt_place place) {
    buffer out = begin_copy(description, place, place.end - place.start);
    append_part(&out, description, place.start, place.end);
    append_part(&out, description, place.last, description->size);
    return out;
}

buffer excerpt_paste(const buffer *excerpt, const buffer *description, excerpt_place place) {
    excerpt_place own = excerpt_find(excerpt, 0);
    size_t others = (place.start - place.first) + (place.last - place.end);
    buffer out = begin_copy(excerpt, own, others + (own.end - own.start));
    append_part(&out, description, place.first, place.start);
    append_part(&out, excerpt, own.start, own.end);
    append_part(&out, description, place.end, place.last);
    append_part(&out, excerpt, own.last, excerpt->size);
    return out;
}
