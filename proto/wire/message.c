#include "message.h"

#include "spelling.h"
#include "text.h"

#include <math.h>

void *message_create(const ProtobufCMessageDescriptor *type, arena *memory) {
    void *message = arena_alloc(memory, type->sizeof_message);
    protobuf_c_message_init(type, message);
    return message;
}

uint32_t message_field_number(const ProtobufCMessage *message, const char *name) {
    return protobuf_c_message_descriptor_get_field_by_name(message->descriptor, name)->id;
}

void message_encode(buffer *out, const ProtobufCMessage *message) {
    uint8_t *room = buffer_reserve(out, protobuf_c_message_get_packed_size(message));
    out->size += protobuf_c_message_pack(message, room);
}

void *message_clone(const ProtobufCMessage *message) {
    buffer bytes = {0};
    message_encode(&bytes, message);
    void *clone = protobuf_c_message_unpack(message->descriptor, NULL, bytes.size, bytes.data);
    buffer_free(&bytes);
    return clone;
}

void message_free(void *clone) {
    protobuf_c_message_free_unpacked(clone, NULL);
}

static void *allocate(void *memory, size_t size) {
    return arena_alloc(memory, size);
}

static void keep(void *memory, void *pointer) {
    (void)memory, (void)pointer;
}

void *message_decode(const ProtobufCMessageDescriptor *type, const uint8_t *data, size_t size,
                     arena *memory) {
    ProtobufCAllocator allocator = {.alloc = allocate, .free = keep, .allocator_data = memory};
    return protobuf_c_message_unpack(type, &allocator, size, data);
}

void *message_decode_stored(const ProtobufCMessageDescriptor *type, const uint8_t *data, size_t size,
                            arena *memory, fault *why) {
    const size_t base = 32 << 20, growth = 12;
    memory->limit = memory->used + base + growth * size;
    void *message = message_decode(type, data, size, memory);
    memory->limit = 0;
    if (!message)
        fault_invalid(why, "", "is not a valid %s", type->short_name);
    return message;
}

size_t field_value_size(const ProtobufCFieldDescriptor *field) {
    switch (field->type) {
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_DOUBLE:
        return sizeof(uint64_t);
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_MESSAGE:
        return sizeof(void *);
    case PROTOBUF_C_TYPE_BYTES:
        return sizeof(ProtobufCBinaryData);
    default: // The schema's other types all take 32 bits, as a test checks.
        return sizeof(uint32_t);
    }
}

field_values field_values_of(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field) {
    void *value = (char *)message + field->offset;
    const void *quantifier = (const char *)message + field->quantifier_offset;
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return (field_values){*(char **)value, *(const size_t *)quantifier};
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF && *(const uint32_t *)quantifier != field->id)
        return (field_values){value, 0};
    return (field_values){value, field->type != PROTOBUF_C_TYPE_MESSAGE || *(void **)value};
}

static bool sanitize_value(const ProtobufCFieldDescriptor *field, void *value, fault *why) {
    switch (field->type) {
    case PROTOBUF_C_TYPE_DOUBLE:
        *(double *)value += 0.0; // -0 + 0 is 0.
        return isfinite(*(double *)value) ||
               fault_invalid(why, "", "must be a finite number, got %g", *(double *)value);
    case PROTOBUF_C_TYPE_ENUM:
        return protobuf_c_enum_descriptor_get_value(field->descriptor, *(int *)value) ||
               fault_set(why, PB_ERROR_CODE_UNSUPPORTED, "", "unknown value %d", *(int *)value);
    case PROTOBUF_C_TYPE_STRING:
        return text_is_utf8(*(char **)value) || fault_invalid(why, "", "must be UTF-8 text");
    case PROTOBUF_C_TYPE_MESSAGE:
        return message_sanitize(*(ProtobufCMessage **)value, why);
    default:
        return true;
    }
}

bool message_sanitize(ProtobufCMessage *message, fault *why) {
    const ProtobufCMessageDescriptor *type = message->descriptor;
    if (message->n_unknown_fields > 0)
        return fault_set(why, PB_ERROR_CODE_UNSUPPORTED, "", "this server knows no field %u of %s",
                         message->unknown_fields[0].tag, type->short_name);

    for (unsigned index = 0; index < type->n_fields; index++) {
        const ProtobufCFieldDescriptor *field = &type->fields[index];
        field_values values = field_values_of(message, field);
        for (size_t i = 0; i < values.count; i++) {
            if (sanitize_value(field, values.first + i * field_value_size(field), why))
                continue;
            if (field->label == PROTOBUF_C_LABEL_REPEATED)
                fault_within(why, "[%zu]", i);
            return fault_within(why, "%s", spelling_of_field(field).text);
        }
    }
    return true;
}

void message_forget_unknown(ProtobufCMessage *message) {
    message->n_unknown_fields = 0;
    for (unsigned index = 0; index < message->descriptor->n_fields; index++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[index];
        field_values values = field_values_of(message, field);
        for (size_t i = 0; field->type == PROTOBUF_C_TYPE_MESSAGE && i < values.count; i++)
            message_forget_unknown(((ProtobufCMessage **)values.first)[i]);
    }
}

const ProtobufCFieldDescriptor *message_request_field(const ProtobufCMessageDescriptor *type) {
    const ProtobufCFieldDescriptor *field = pb_client_message_descriptor.fields;
    while (field->descriptor != type)
        field++;
    return field;
}

bool message_blame_request(const pb_client_message *message, fault *why) {
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(&pb_client_message_descriptor, message->request_case);
    return fault_within(why, "%s", spelling_of_field(field).text);
}

bool field_is_map(const ProtobufCFieldDescriptor *field) {
    return field->descriptor == &pb_property_value_entry_descriptor ||
           field->descriptor == &pb_body_entry_descriptor;
}
