// The part of protobuf-c's runtime that the predictor calls, as Debian has no build of it for WebAssembly.
//
// It handles the field types that the schema has, and skips unknown fields. It takes memory to be
// little-endian.

#include "message.h"

#include <stdlib.h>
#include <string.h>

typedef ProtobufCFieldDescriptor field_type;

enum { VARINT = 0, FIXED64 = 1, DELIMITED = 2, FIXED32 = 5 };
enum { MAX_DEPTH = 100 };

const char protobuf_c_empty_string[] = "";

static unsigned wire_type_of(const field_type *field) {
    switch (field->type) {
    case PROTOBUF_C_TYPE_DOUBLE:
        return FIXED64;
    case PROTOBUF_C_TYPE_FLOAT:
    case PROTOBUF_C_TYPE_FIXED32:
        return FIXED32;
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_BYTES:
    case PROTOBUF_C_TYPE_MESSAGE:
        return DELIMITED;
    default:
        return VARINT;
    }
}

// Descriptors

void protobuf_c_message_init(const ProtobufCMessageDescriptor *descriptor, void *message) {
    descriptor->message_init(message);
}

const field_type *protobuf_c_message_descriptor_get_field(const ProtobufCMessageDescriptor *desc,
                                                          unsigned value) {
    for (unsigned i = 0; i < desc->n_fields; i++) {
        if (desc->fields[i].id == value)
            return &desc->fields[i];
    }
    return NULL;
}

const field_type *protobuf_c_message_descriptor_get_field_by_name(const ProtobufCMessageDescriptor *desc,
                                                                  const char *name) {
    for (unsigned i = 0; i < desc->n_fields; i++) {
        if (strcmp(desc->fields[i].name, name) == 0)
            return &desc->fields[i];
    }
    return NULL;
}

const ProtobufCEnumValue *protobuf_c_enum_descriptor_get_value(const ProtobufCEnumDescriptor *desc,
                                                               int value) {
    for (unsigned i = 0; i < desc->n_values; i++) {
        if (desc->values[i].value == value)
            return &desc->values[i];
    }
    return NULL;
}

// Encoding

typedef struct {
    uint8_t *bytes; // null to count them only
    size_t size;
} writer;

static void put(writer *out, const void *data, size_t size) {
    if (out->bytes && size > 0)
        memcpy(out->bytes + out->size, data, size);
    out->size += size;
}

static void put_varint(writer *out, uint64_t number) {
    do {
        if (out->bytes)
            out->bytes[out->size] = (uint8_t)(number < 0x80 ? number : number | 0x80);
        out->size++;
    } while (number >>= 7);
}

static uint64_t varint_of(const field_type *field, const void *value) {
    if (field->type == PROTOBUF_C_TYPE_UINT64)
        return *(const uint64_t *)value;
    uint32_t bits = *(const uint32_t *)value;
    switch (field->type) {
    case PROTOBUF_C_TYPE_SINT32:
        return bits << 1 ^ -(bits >> 31);
    case PROTOBUF_C_TYPE_ENUM:
        return (uint64_t)(int32_t)bits;
    case PROTOBUF_C_TYPE_BOOL:
        return bits != 0;
    default:
        return bits;
    }
}

static ProtobufCBinaryData bytes_of(const field_type *field, const void *value) {
    if (field->type == PROTOBUF_C_TYPE_BYTES)
        return *(const ProtobufCBinaryData *)value;
    char *text = *(char *const *)value;
    return (ProtobufCBinaryData){text ? strlen(text) : 0, (uint8_t *)text};
}

static void put_value(writer *out, const field_type *field, const void *value) {
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        const ProtobufCMessage *message = *(ProtobufCMessage *const *)value;
        size_t size = message ? protobuf_c_message_get_packed_size(message) : 0;
        put_varint(out, size);
        if (out->bytes && size > 0)
            protobuf_c_message_pack(message, out->bytes + out->size);
        out->size += size;
    } else if (wire_type_of(field) == DELIMITED) {
        ProtobufCBinaryData bytes = bytes_of(field, value);
        put_varint(out, bytes.len);
        put(out, bytes.data, bytes.len);
    } else if (wire_type_of(field) == VARINT) {
        put_varint(out, varint_of(field, value));
    } else {
        put(out, value, field_value_size(field));
    }
}

static void put_values(writer *out, const field_type *field, field_values values) {
    for (size_t i = 0; i < values.count; i++)
        put_value(out, field, values.first + i * field_value_size(field));
}

// Whether a field that has a value goes unwritten.
static bool is_left_out(const field_type *field, const void *value) {
    bool chosen = field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF;
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return false;
    if (field->type == PROTOBUF_C_TYPE_MESSAGE || (chosen && field->type == PROTOBUF_C_TYPE_STRING))
        return !*(void *const *)value || *(void *const *)value == field->default_value;
    if (chosen)
        return false;
    if (wire_type_of(field) == DELIMITED)
        return bytes_of(field, value).len == 0;
    if (field->type == PROTOBUF_C_TYPE_DOUBLE)
        return *(const double *)value == 0;
    return field->type == PROTOBUF_C_TYPE_FLOAT ? *(const float *)value == 0 : varint_of(field, value) == 0;
}

static void put_field(writer *out, const field_type *field, field_values values) {
    if (field->flags & PROTOBUF_C_FIELD_FLAG_PACKED) {
        writer counter = {0};
        put_values(&counter, field, values);
        put_varint(out, field->id << 3 | DELIMITED);
        put_varint(out, counter.size);
        put_values(out, field, values);
        return;
    }
    for (size_t i = 0; i < values.count; i++) {
        put_varint(out, field->id << 3 | wire_type_of(field));
        put_value(out, field, values.first + i * field_value_size(field));
    }
}

size_t protobuf_c_message_pack(const ProtobufCMessage *message, uint8_t *out) {
    writer bytes = {out, 0};
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const field_type *field = &message->descriptor->fields[i];
        field_values values = field_values_of(message, field);
        if (values.count > 0 && !is_left_out(field, values.first))
            put_field(&bytes, field, values);
    }
    return bytes.size;
}

size_t protobuf_c_message_get_packed_size(const ProtobufCMessage *message) {
    return protobuf_c_message_pack(message, NULL);
}

// Memory

static void *allocate(ProtobufCAllocator *allocator, size_t size) {
    return allocator ? allocator->alloc(allocator->allocator_data, size) : malloc(size);
}

static void release(ProtobufCAllocator *allocator, void *memory) {
    if (!allocator)
        free(memory);
    else if (memory)
        allocator->free(allocator->allocator_data, memory);
}

static void release_values(ProtobufCAllocator *allocator, const field_type *field, field_values values) {
    for (size_t i = 0; i < values.count; i++) {
        void *value = values.first + i * field_value_size(field);
        if (field->type == PROTOBUF_C_TYPE_MESSAGE)
            protobuf_c_message_free_unpacked(*(ProtobufCMessage **)value, allocator);
        else if (field->type == PROTOBUF_C_TYPE_BYTES)
            release(allocator, ((ProtobufCBinaryData *)value)->data);
        else if (field->type == PROTOBUF_C_TYPE_STRING && *(char **)value != field->default_value)
            release(allocator, *(char **)value);
    }
}

void protobuf_c_message_free_unpacked(ProtobufCMessage *message, ProtobufCAllocator *allocator) {
    for (unsigned i = 0; message && i < message->descriptor->n_fields; i++) {
        const field_type *field = &message->descriptor->fields[i];
        field_values values = field_values_of(message, field);
        release_values(allocator, field, values);
        if (field->label == PROTOBUF_C_LABEL_REPEATED)
            release(allocator, values.first);
    }
    release(allocator, message);
}

// Decoding

typedef struct {
    const uint8_t *next;
    size_t left;
} reader;

typedef struct {
    uint64_t number; // unless it is delimited
    reader bytes;
} wire_value;

static bool take(reader *in, uint64_t size, reader *part) {
    if (size > in->left)
        return false;
    *part = (reader){in->next, (size_t)size};
    *in = (reader){in->next + size, in->left - part->left};
    return true;
}

static bool take_varint(reader *in, uint64_t *number) {
    *number = 0;
    reader byte;
    for (unsigned shift = 0; shift < 64 && take(in, 1, &byte); shift += 7) {
        *number |= (uint64_t)(*byte.next & 0x7f) << shift;
        if (*byte.next < 0x80)
            return true;
    }
    return false;
}

static bool take_value(reader *in, unsigned wire_type, wire_value *value) {
    *value = (wire_value){0};
    if (wire_type == VARINT)
        return take_varint(in, &value->number);
    if (wire_type == DELIMITED)
        return take_varint(in, &value->number) && take(in, value->number, &value->bytes);
    if ((wire_type != FIXED32 && wire_type != FIXED64) ||
        !take(in, wire_type == FIXED32 ? 4 : 8, &value->bytes))
        return false;
    memcpy(&value->number, value->bytes.next, value->bytes.left);
    return true;
}

typedef struct {
    ProtobufCAllocator *allocator;
    ProtobufCMessage *message;
    unsigned depth;
} decoder;

static ProtobufCMessage *decode(decoder self, const ProtobufCMessageDescriptor *type, reader in);

// Puts the value in a place that holds nothing, and on failure leaves it so.
static bool convert(const decoder *self, const field_type *field, wire_value value, void *place) {
    size_t size = value.bytes.left;
    if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        return (*(void **)place = decode(*self, field->descriptor, value.bytes));
    if (wire_type_of(field) == DELIMITED) {
        uint8_t *copy = allocate(self->allocator, size + 1);
        if (!copy)
            return false;
        memcpy(copy, value.bytes.next, size);
        copy[size] = '\0';
        if (field->type == PROTOBUF_C_TYPE_STRING)
            *(char **)place = (char *)copy;
        else
            *(ProtobufCBinaryData *)place = (ProtobufCBinaryData){size, copy};
        return true;
    }
    if (field->type == PROTOBUF_C_TYPE_SINT32)
        value.number = (uint32_t)value.number >> 1 ^ -(value.number & 1);
    else if (field->type == PROTOBUF_C_TYPE_BOOL)
        value.number = value.number != 0;
    memcpy(place, &value.number, field_value_size(field));
    return true;
}

// A list has room up to the next power of two.
static bool append(const decoder *self, const field_type *field, wire_value value) {
    char **items = (char **)((char *)self->message + field->offset);
    size_t *count = (size_t *)((char *)self->message + field->quantifier_offset),
           size = field_value_size(field);
    if ((*count & (*count - 1)) == 0) {
        char *larger = allocate(self->allocator, (*count ? 2 * *count : 1) * size);
        if (!larger)
            return false;
        if (*count > 0)
            memcpy(larger, *items, *count * size);
        release(self->allocator, *items);
        *items = larger;
    }
    bool converted = convert(self, field, value, *items + *count * size);
    *count += converted;
    return converted;
}

// Takes the place of any earlier value, even a message, which no encoder of ours writes in parts.
static bool replace(const decoder *self, const field_type *field, wire_value value) {
    char *base = (char *)self->message;
    uint32_t *choice =
        field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF ? (uint32_t *)(base + field->quantifier_offset) : NULL;
    const field_type *earlier =
        !choice   ? field
        : *choice ? protobuf_c_message_descriptor_get_field(self->message->descriptor, *choice)
                  : NULL;
    if (earlier)
        release_values(self->allocator, earlier, field_values_of(self->message, earlier));
    memset(base + field->offset, 0, field_value_size(field));
    if (choice)
        *choice = field->id;
    return convert(self, field, value, base + field->offset);
}

static bool decode_field(const decoder *self, reader *in) {
    uint64_t key;
    wire_value value;
    if (!take_varint(in, &key) || key >> 3 == 0 || key > UINT32_MAX || !take_value(in, key & 7, &value))
        return false;
    const field_type *field =
        protobuf_c_message_descriptor_get_field(self->message->descriptor, (unsigned)(key >> 3));
    if (!field)
        return true;
    bool repeated = field->label == PROTOBUF_C_LABEL_REPEATED;
    if ((key & 7) == wire_type_of(field))
        return repeated ? append(self, field, value) : replace(self, field, value);
    if (!repeated || (key & 7) != DELIMITED)
        return false;
    for (reader packed = value.bytes; packed.left > 0;) {
        if (!take_value(&packed, wire_type_of(field), &value) || !append(self, field, value))
            return false;
    }
    return true;
}

static ProtobufCMessage *decode(decoder self, const ProtobufCMessageDescriptor *type, reader in) {
    self.message = self.depth++ < MAX_DEPTH ? allocate(self.allocator, type->sizeof_message) : NULL;
    if (!self.message)
        return NULL;
    protobuf_c_message_init(type, self.message);
    while (in.left > 0) {
        if (!decode_field(&self, &in)) {
            protobuf_c_message_free_unpacked(self.message, self.allocator);
            return NULL;
        }
    }
    return self.message;
}

ProtobufCMessage *protobuf_c_message_unpack(const ProtobufCMessageDescriptor *descriptor,
                                            ProtobufCAllocator *allocator, size_t len, const uint8_t *data) {
    return decode((decoder){.allocator = allocator}, descriptor, (reader){data, len});
}
