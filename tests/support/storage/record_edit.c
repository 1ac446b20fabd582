#include "record_edit.h"

#include "check.h"
#include "message.h"

#include <endian.h>
#include <openssl/sha.h>

enum { SIGNATURE_SIZE = 8, HEAD_SIZE = 8, CHECKSUM_SIZE = 8 };

bool record_edit_locate(ProtobufCBinaryData file, size_t index, record_place *place) {
    *place = (record_place){.end = SIGNATURE_SIZE};
    for (size_t i = 0; i <= index; i++) {
        uint32_t size;
        if (place->end + HEAD_SIZE > file.len)
            return false;
        memcpy(&size, file.data + place->end, sizeof size);
        place->start = place->end;
        place->payload = place->start + HEAD_SIZE;
        place->checksum = place->payload + le32toh(size);
        place->end = place->checksum + CHECKSUM_SIZE;
    }
    return place->end <= file.len;
}

void *record_edit_decode(ProtobufCBinaryData file, size_t index, const ProtobufCMessageDescriptor *type,
                         arena *memory) {
    record_place place;
    require(record_edit_locate(file, index, &place), "the file has no record %zu", index);
    void *message = message_decode(type, file.data + place.payload, place.checksum - place.payload, memory);
    require(message, "record %zu is not a %s", index, type->short_name);
    return message;
}

ProtobufCBinaryData record_edit_replace(ProtobufCBinaryData file, size_t index, const void *message,
                                        arena *memory) {
    record_place place;
    require(record_edit_locate(file, index, &place), "the file has no record %zu", index);
    uint32_t size = (uint32_t)protobuf_c_message_get_packed_size(message);
    uint8_t sum[SHA256_DIGEST_LENGTH];
    buffer forged = {0};
    buffer_append(&forged, file.data, place.start);
    buffer_append(&forged, (uint32_t[]){htole32(size), htole32(~size)}, HEAD_SIZE);
    message_encode(&forged, message);
    buffer_append(&forged, SHA256(forged.data + place.payload, size, sum), CHECKSUM_SIZE);
    buffer_append(&forged, file.data + place.end, file.len - place.end);
    ProtobufCBinaryData copy = {forged.size, arena_copy(memory, forged.data, forged.size)};
    buffer_free(&forged);
    return copy;
}

ProtobufCBinaryData record_edit_flip(ProtobufCBinaryData file, size_t offset, arena *memory) {
    file.data = arena_copy(memory, file.data, file.len);
    file.data[offset] ^= 0x10;
    return file;
}
