// The small protobuf runtime of the WebAssembly build, against protobuf-c's own.

#include "alloc.h"
#include "check.h"
#include "message.h"
#include "prng.h"

#include <string.h>

// CMakeLists.txt gives it these names here.
size_t small_message_get_packed_size(const ProtobufCMessage *message);
size_t small_message_pack(const ProtobufCMessage *message, uint8_t *out);
ProtobufCMessage *small_message_unpack(const ProtobufCMessageDescriptor *type, ProtobufCAllocator *allocator,
                                       size_t size, const uint8_t *data);
void small_message_free_unpacked(ProtobufCMessage *message, ProtobufCAllocator *allocator);

static const ProtobufCMessageDescriptor *const types[] = {
    &pb_client_message_descriptor, &pb_server_message_descriptor, &pb_checkpoint_descriptor,
    &pb_scene_descriptor, &pb_snapshot_descriptor};

typedef struct {
    uint64_t seed;
    arena memory;
} maker;

static ProtobufCMessage *random_message(maker *self, const ProtobufCMessageDescriptor *type, int depth);

static void random_value(maker *self, const ProtobufCFieldDescriptor *field, void *value, int depth) {
    static char *const texts[] = {"", "a", "größer"};
    static const uint64_t numbers[] = {0, 1, 127, 128, 300, INT32_MAX, UINT32_MAX, UINT64_MAX - 1};
    char *text = texts[prng_below(&self->seed, 3)];
    double real = prng_below(&self->seed, 4) ? prng_uniform(&self->seed, -9, 9) : 0;
    if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        *(void **)value = random_message(self, field->descriptor, depth + 1);
    else if (field->type == PROTOBUF_C_TYPE_STRING)
        *(char **)value = text;
    else if (field->type == PROTOBUF_C_TYPE_BYTES)
        *(ProtobufCBinaryData *)value = (ProtobufCBinaryData){strlen(text), text[0] ? (uint8_t *)text : NULL};
    else if (field->type == PROTOBUF_C_TYPE_DOUBLE)
        *(double *)value = real;
    else if (field->type == PROTOBUF_C_TYPE_FLOAT)
        *(float *)value = (float)real;
    else
        memcpy(value, &numbers[prng_below(&self->seed, 8)], field_value_size(field));
}

static ProtobufCMessage *random_message(maker *self, const ProtobufCMessageDescriptor *type, int depth) {
    char *message = message_create(type, &self->memory);
    for (unsigned n = 0; depth < 5 && n < type->n_fields && n < 6; n++) {
        const ProtobufCFieldDescriptor *field = &type->fields[prng_below(&self->seed, type->n_fields)];
        char *values = message + field->offset;
        size_t count = 1, size = field_value_size(field);
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            count = *(size_t *)(message + field->quantifier_offset) =
                prng_below(&self->seed, 6 - (unsigned)depth);
            values = *(char **)values = arena_alloc(&self->memory, count * size);
        } else if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) {
            *(uint32_t *)(message + field->quantifier_offset) = field->id;
        }
        for (size_t i = 0; i < count; i++)
            random_value(self, field, values + i * size, depth);
    }
    return (ProtobufCMessage *)message;
}

static void assert_encodes_as(const ProtobufCMessage *message, const buffer *expected) {
    buffer bytes = {0};
    assert_int_equal(small_message_get_packed_size(message), expected->size);
    assert_int_equal(small_message_pack(message, buffer_reserve(&bytes, expected->size)), expected->size);
    assert_memory_equal(bytes.data, expected->data, expected->size);
    buffer_free(&bytes);
}

static void random_messages_are_encoded_and_decoded_alike(void **state) {
    (void)state;
    maker random = {.seed = 1};
    for (size_t i = 0; i < 3000; i++) {
        const ProtobufCMessage *message = random_message(&random, types[i % COUNT_OF(types)], 0);
        buffer bytes = {0};
        message_encode(&bytes, message);
        assert_encodes_as(message, &bytes);
        ProtobufCMessage *decoded = small_message_unpack(message->descriptor, NULL, bytes.size, bytes.data);
        assert_non_null(decoded);
        assert_encodes_as(decoded, &bytes);
        small_message_free_unpacked(decoded, NULL);
        buffer_free(&bytes);
        arena_reset(&random.memory);
    }
    arena_free(&random.memory);
}

static void a_message_that_is_cut_short_is_refused_alike_and_damage_does_no_harm(void **state) {
    (void)state;
    maker random = {.seed = 2};
    for (size_t i = 0; i < 3000; i++) {
        const ProtobufCMessageDescriptor *type = types[i % COUNT_OF(types)];
        buffer bytes = {0};
        message_encode(&bytes, random_message(&random, type, 0));
        size_t cut = prng_below(&random.seed, (unsigned)bytes.size + 1);
        ProtobufCMessage *decoded = small_message_unpack(type, NULL, cut, bytes.data);
        assert_int_equal(!decoded, !message_decode(type, bytes.data, cut, &random.memory));
        small_message_free_unpacked(decoded, NULL);
        if (cut < bytes.size)
            bytes.data[cut] = (uint8_t)prng_below(&random.seed, 256);
        small_message_free_unpacked(small_message_unpack(type, NULL, bytes.size, bytes.data), NULL);
        buffer_free(&bytes);
        arena_reset(&random.memory);
    }
    arena_free(&random.memory);
}

static void unknown_fields_are_skipped_and_the_last_value_counts(void **state) {
    (void)state;
    // name: "a", field 100 as a varint and as bytes, id: 7
    const uint8_t bytes[] = {0x12, 1, 'a', 0xa0, 6, 1, 0xa2, 6, 1, 0, 0x08, 7};
    pb_ref *ref = (pb_ref *)small_message_unpack(&pb_ref_descriptor, NULL, sizeof bytes, bytes);
    assert_int_equal(ref->by_case, PB_REF_BY_ID);
    assert_int_equal(ref->id, 7);
    small_message_free_unpacked(&ref->base, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_messages_are_encoded_and_decoded_alike),
        cmocka_unit_test(a_message_that_is_cut_short_is_refused_alike_and_damage_does_no_harm),
        cmocka_unit_test(unknown_fields_are_skipped_and_the_last_value_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
