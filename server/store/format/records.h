// The framing that checkpoints and recordings share: a signature, and then records that each have a length
// and a checksum. The first record is a FileHeader. docs/formats.md gives the bytes.

#pragma once

#include "arena.h"
#include "buffer.h"
#include "fault.h"

#include <stdio.h>

typedef struct {
    char signature[8];
    const char *noun; // for messages
    uint32_t version; // that is written. Every earlier one must stay readable.
} file_kind;

extern const file_kind checkpoint_file, recording_file;

// Appends the signature and the header.
void records_begin(buffer *out, const file_kind *kind, const char *world);

void records_append(buffer *out, const void *payload, size_t size);
void records_append_message(buffer *out, const ProtobufCMessage *message);

// Zero, but for the stream.
typedef struct {
    FILE *stream;
    uint64_t offset; // of the next record
    buffer record;   // the last that was read, with its checksum
} record_reader;

typedef enum {
    RECORD_READ,
    RECORD_NONE,      // the file ends here
    RECORD_CUT_SHORT, // it ends within the record
    RECORD_BAD,       // the record is damaged, or cannot be read or understood
} record_status;

// Returns the header, which lives in `memory`, or NULL and the fault. Its code is UNSUPPORTED if the file
// is sound but from a later release.
pb_file_header *records_open(record_reader *self, const file_kind *kind, arena *memory, fault *why);

// Gives a sanitized message that lives in `memory`. Any other status comes with a fault.
record_status records_next(record_reader *self, const ProtobufCMessageDescriptor *type, arena *memory,
                           void **message, fault *why);

// Fails if anything follows the last record that was read.
bool records_expect_end(record_reader *self, fault *why);

// Also closes the stream.
void records_close(record_reader *self);
