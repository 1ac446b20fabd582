#include "quick_decode.h"

#include <math.h>
#include <string.h>

typedef struct {
    const uint8_t *next, *end;
} cursor;

static bool read_varint(cursor *in, unsigned most_bytes, uint64_t *value) {
    *value = 0;
    for (unsigned i = 0; i < most_bytes && in->next < in->end; i++) {
        uint8_t byte = *in->next++;
        *value |= (uint64_t)(byte & 0x7f) << 7 * i;
        if (byte < 0x80)
            return true;
    }
    return false;
}

static bool read_double(cursor *in, double *value) {
    if (in->end - in->next < 8)
        return false;
    uint64_t bits = 0;
    for (unsigned i = 0; i < 8; i++)
        bits |= (uint64_t)in->next[i] << 8 * i;
    in->next += 8;
    memcpy(value, &bits, sizeof bits);
    *value += 0.0; // -0 + 0 is 0.
    return isfinite(*value);
}

// A message that comes twice would have to be merged.
static bool read_message(cursor *in, const ProtobufCMessageDescriptor *type, void **message, arena *memory) {
    uint64_t size;
    if (*message || !read_varint(in, 2, &size) || size > (size_t)(in->end - in->next))
        return false;
    *message = quick_decode(type, in->next, (size_t)size, memory);
    in->next += size;
    return *message != NULL;
}

static bool read_value(cursor *in, const ProtobufCFieldDescriptor *field, uint64_t wire_type, void *value,
                       arena *memory) {
    if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        return wire_type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED &&
               read_message(in, field->descriptor, value, memory);
    if (field->type == PROTOBUF_C_TYPE_DOUBLE)
        return wire_type == PROTOBUF_C_WIRE_TYPE_64BIT && read_double(in, value);
    uint64_t number;
    if (wire_type != PROTOBUF_C_WIRE_TYPE_VARINT || !read_varint(in, 9, &number))
        return false;
    switch (field->type) {
    case PROTOBUF_C_TYPE_UINT64:
        *(uint64_t *)value = number;
        return true;
    case PROTOBUF_C_TYPE_UINT32:
        *(uint32_t *)value = (uint32_t)number;
        return true;
    case PROTOBUF_C_TYPE_BOOL:
        *(protobuf_c_boolean *)value = number != 0;
        return true;
    case PROTOBUF_C_TYPE_ENUM:
        *(int *)value = (int)number;
        return protobuf_c_enum_descriptor_get_value(field->descriptor, (int)number) != NULL;
    default:
        return false;
    }
}

// Fields are in the order of their numbers, which seldom have a gap.
static const ProtobufCFieldDescriptor *find_field(const ProtobufCMessageDescriptor *type, unsigned number) {
    return number - 1 < type->n_fields && type->fields[number - 1].id == number
               ? &type->fields[number - 1]
               : protobuf_c_message_descriptor_get_field(type, number);
}

static bool read_field(cursor *in, ProtobufCMessage *message, arena *memory) {
    uint64_t tag;
    const ProtobufCFieldDescriptor *field =
        read_varint(in, 2, &tag) ? find_field(message->descriptor, (unsigned)(tag >> 3)) : NULL;
    if (!field || field->label == PROTOBUF_C_LABEL_REPEATED)
        return false;
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
        uint32_t *chosen = (void *)((char *)message + field->quantifier_offset);
        if (*chosen)
            return false;
        *chosen = field->id;
    }
    return read_value(in, field, tag & 7, (char *)message + field->offset, memory);
}

void *quick_decode(const ProtobufCMessageDescriptor *type, const uint8_t *data, size_t size, arena *memory) {
    ProtobufCMessage *message = arena_alloc(memory, type->sizeof_message);
    type->message_init(message);
    for (cursor in = {data, data + size}; in.next < in.end;) {
        if (!read_field(&in, message, memory))
            return NULL;
    }
    return message;
}
