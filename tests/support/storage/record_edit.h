// Takes checkpoints and recordings apart and forges them, with none of the server's code.

#pragma once

#include "arena.h"
#include "schema.h"

#include <stdbool.h>

// Offsets in a file.
typedef struct {
    size_t start, payload, checksum, end;
} record_place;

// Returns false unless the file has the whole of that record. The header is record 0.
bool record_edit_locate(ProtobufCBinaryData file, size_t index, record_place *place);

// These return what lives in `memory`.
void *record_edit_decode(ProtobufCBinaryData file, size_t index, const ProtobufCMessageDescriptor *type,
                         arena *memory);

// A copy of the file in which the record is this message, with a checksum to match.
ProtobufCBinaryData record_edit_replace(ProtobufCBinaryData file, size_t index, const void *message,
                                        arena *memory);

// A copy with one bit flipped.
ProtobufCBinaryData record_edit_flip(ProtobufCBinaryData file, size_t offset, arena *memory);
