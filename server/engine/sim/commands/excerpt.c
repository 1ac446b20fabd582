// A description is a BodyInfo that this server encoded, so it is well formed and its shapes are adjacent.

#include "excerpt.h"

#include "encoded.h"
#include "frame.h"

enum { BODY_SHAPES = 7 }; // a field's number

excerpt_place excerpt_find(const buffer *description, size_t shape) {
    excerpt_place place = {0};
    encoded_field body = encoded_body_in(description);
    for (size_t at = body.content; at < body.end;) {
        encoded_field each = encoded_field_at(description, at, body.end);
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
    encoded_field body = encoded_body_in(from);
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
