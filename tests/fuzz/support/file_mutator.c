// Mutates one record of a checkpoint or a recording, and mends its checksum. Changes to the bare bytes would
// never get past that, so only a few are of that kind.

#include "fuzz.h"
#include "message.h"
#include "mutation.h"
#include "records.h"
#include "test_world.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

enum { SIGNATURE = 8, HEAD = 8, CHECKSUM = 8, MOST_RECORDS = 256, ROOM_TO_GROW = 64 };

static bool one_in(mutation *source, unsigned odds) {
    return prng_below(&source->random, odds) == 0;
}

// A checkpoint holds some messages as bytes. Returns those of one of them, and its type.
static ProtobufCBinaryData *any_inner(mutation *source, const pb_saved_world *world,
                                      const ProtobufCMessageDescriptor **type) {
    size_t count = world ? world->n_bodies + world->n_joints + world->n_scheduled : 0;
    if (count == 0)
        return NULL;
    size_t index = prng_below(&source->random, (unsigned)count);
    *type = &pb_body_info_descriptor;
    if (index < world->n_bodies)
        return &world->bodies[index]->info;
    *type = &pb_joint_info_descriptor;
    if ((index -= world->n_bodies) < world->n_joints)
        return &world->joints[index]->info;
    *type = &pb_client_message_descriptor;
    return &world->scheduled[index - world->n_joints];
}

static ProtobufCBinaryData keep(mutation *source, const ProtobufCMessage *message) {
    uint8_t *bytes = arena_alloc(source->memory, protobuf_c_message_get_packed_size(message));
    return (ProtobufCBinaryData){protobuf_c_message_pack(message, bytes), bytes};
}

static ProtobufCBinaryData vary(mutation *source, const ProtobufCMessageDescriptor *type,
                                ProtobufCBinaryData old) {
    ProtobufCMessage *message = message_decode(type, old.data, old.len, source->memory);
    if (!message || one_in(source, 10)) {
        uint8_t *bytes = arena_alloc(source->memory, old.len + ROOM_TO_GROW);
        if (old.len > 0)
            memcpy(bytes, old.data, old.len);
        return (ProtobufCBinaryData){LLVMFuzzerMutate(bytes, old.len, old.len + ROOM_TO_GROW), bytes};
    }
    pb_saved_world *world = type == &pb_checkpoint_descriptor ? ((pb_checkpoint *)message)->world : NULL;
    const ProtobufCMessageDescriptor *inner_type;
    ProtobufCBinaryData *inner = one_in(source, 4) ? any_inner(source, world, &inner_type) : NULL;
    if (inner)
        *inner = vary(source, inner_type, *inner);
    else if (world && world->n_bodies > 0 && one_in(source, 3))
        mutation_tweak(source, &world->bodies[prng_below(&source->random, (unsigned)world->n_bodies)]->base);
    else
        mutation_tweak(source, world && !one_in(source, 6) ? &world->base : message);
    return keep(source, message);
}

static size_t split(uint8_t *data, size_t size, ProtobufCBinaryData *records) {
    size_t count = 0;
    for (size_t at = SIGNATURE; count < MOST_RECORDS && at + HEAD + CHECKSUM <= size; count++) {
        uint32_t length;
        memcpy(&length, data + at, sizeof length);
        if (length > size - at - HEAD - CHECKSUM)
            break;
        records[count] = (ProtobufCBinaryData){length, data + at + HEAD};
        at += HEAD + length + CHECKSUM;
    }
    return count;
}

static const ProtobufCMessageDescriptor *type_of(const uint8_t *file, size_t record) {
    if (record == 0)
        return &pb_file_header_descriptor;
    if (memcmp(file, checkpoint_file.signature, SIGNATURE) == 0)
        return &pb_checkpoint_descriptor;
    return record == 1 ? &pb_recording_start_descriptor : &pb_stretch_descriptor;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    arena memory = {0};
    mutation source = {.random = seed, .memory = &memory};
    ProtobufCBinaryData records[MOST_RECORDS];
    size_t count = split(data, size, records);
    if (count < 2 || one_in(&source, 12))
        return LLVMFuzzerMutate(data, size, max_size);

    for (unsigned edits = 1 + prng_below(&source.random, 3); edits > 0; edits--) {
        size_t chosen = one_in(&source, 30) ? 0 : 1 + prng_below(&source.random, (unsigned)count - 1);
        records[chosen] = vary(&source, type_of(data, chosen), records[chosen]);
    }
    buffer file = {0};
    buffer_append(&file, data, SIGNATURE);
    for (size_t i = 0; i < count; i++)
        records_append(&file, records[i].data, records[i].len);
    size = file.size < max_size ? file.size : max_size;
    memcpy(data, file.data, size);
    buffer_free(&file);
    arena_free(&memory);
    return size;
}
